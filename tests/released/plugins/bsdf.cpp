// Outside BSDFs: one from its formula alone, and two from the library's parts.

#include "bsdf/brdf/microfacet_brdf.h"
#include "bsdf/btdf/rough_dielectric.h"
#include "bsdf/mitsuba/facet_settings.h"
#include "bsdf/registration.h"

namespace {

using namespace nacre;

class Chalk final : public Brdf {
public:
    struct Settings {
        Spectrum reflectance = 0.5f;

        void declare(Parameters& parameters) { parameters.add(reflectance, "reflectance", "the albedo", unit_range); }
        auto standard_form(const Preparation& preparation) const { return preparation.with_matte({}, &reflectance); }
    };

    explicit Chalk(const Settings& settings) : Brdf(Lobe::diffuse_reflection), reflectance_(settings.reflectance) {}

    Spectrum eval(const Vec3& /*wo*/, const Vec3& /*wi*/) const override { return reflectance_ * inv_pi; }

private:
    Spectrum reflectance_;
};

struct Varnish {
    FacetSettings facets;

    void declare(Parameters& parameters) { facets.declare_isotropic(parameters); }

    const Bsdf& build(Arena& arena) const {
        return arena.make<MicrofacetBrdf>(&facets.build_isotropic(arena), Spectrum(1), Fresnel::dielectric(1.5f));
    }
};

struct Frost : Varnish {
    const Bsdf& build(Arena& arena) const {
        return arena.make<RoughDielectric>(&facets.build_isotropic(arena), Btdf::Indices{1.5f, 1}, Btdf::Tints{});
    }
};

const BsdfRegistration<Chalk> chalk("chalk", "a matte surface");
const BsdfRegistration<Varnish> varnish("varnish", "the highlight of a clear coat");
const BsdfRegistration<Frost> frost("frost", "rough glass");

}  // namespace
