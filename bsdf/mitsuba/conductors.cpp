#include "bsdf/brdf/ideal_mirror.h"
#include "bsdf/brdf/microfacet_brdf.h"
#include "bsdf/brdf/specular_pack.h"
#include "bsdf/btdf/dielectric_settings.h"
#include "bsdf/mitsuba/facet_settings.h"
#include "bsdf/mitsuba/metal_spectra.h"

namespace nacre {
namespace {

struct Conductor {
    std::string_view material = "none";
    Spectrum eta = 0;
    Spectrum k = 1;
    float ext_eta = 1;
    Spectrum specular_reflectance = 1;

    void declare(Parameters& parameters) {
        parameters.add(material, "material",
                       "a metal such as Au, Ag, Al or Cu, instead of eta and k; none is a perfect mirror");
        parameters.add(eta, "eta", "the real part of the index", {0, 1000});
        parameters.add(k, "k", "the imaginary part", {0, 1000});
        parameters.add(ext_eta, "ext_eta", "divides both: the index in front", index_range).named(named_indices());
        parameters.add(specular_reflectance, "specular_reflectance", "multiplies the reflection", unit_range);
    }

    void prepare(const Preparation& preparation) {
        const Metal& metal = find_metal(material);
        if (metal.name == "none") return;
        if (eta != 0 || k != 1) throw InputError("give either a material or eta and k, not both");
        eta = metal.eta;
        k = metal.k;
        preparation.follow_curve(&eta, [&] { return spectral::index_of(metal).eta; });
        preparation.follow_curve(&k, [&] { return spectral::index_of(metal).k; });
    }

    Fresnel fresnel() const { return Fresnel::conductor(eta / ext_eta, k / ext_eta); }
    const Bsdf& build(Arena& arena) const { return arena.make<IdealMirror>(specular_reflectance, fresnel()); }

    ConductorFresnelPack fresnel(const PackInputs& at) const {
        const Floats outer = at(ext_eta);
        return {at(eta) / outer, at(k) / outer};
    }

    const BsdfPack& pack(const PackInputs& at) const {
        return at.make<MirrorPack<ConductorFresnelPack>>(at(specular_reflectance), fresnel(at));
    }
};

struct RoughConductor {
    Conductor metal;
    FacetSettings facets;

    void declare(Parameters& parameters) {
        metal.declare(parameters);
        facets.declare(parameters);
    }

    void prepare(const Preparation& preparation) { metal.prepare(preparation); }

    const Bsdf& build(Arena& arena) const {
        return arena.make<MicrofacetBrdf>(&facets.build(arena), metal.specular_reflectance, metal.fresnel());
    }

    const BsdfPack& pack(const PackInputs& at) const {
        return at.make<MicrofacetPack<ConductorFresnelPack>>(at(metal.specular_reflectance), metal.fresnel(at),
                                                             FacetsPack::of(facets, at));
    }
};

const PackedBsdfRegistration<Conductor> conductor("conductor", "polished metal", {.delta = true});
const PackedBsdfRegistration<RoughConductor> rough_conductor("roughconductor", "rough metal", {.isotropic = false});

}  // namespace
}  // namespace nacre
