#include "bsdf/brdf/specular_pack.h"
#include "bsdf/btdf/dielectric_settings.h"
#include "bsdf/mitsuba/coat_quadrature.h"
#include "bsdf/mitsuba/coated_diffuse.h"

namespace nacre {
namespace {

/// Gives the mean Fresnel reflectance from inside, by the two fits that Mitsuba uses: Egan and Hilgeman's (1973) for a
/// denser coat, and d'Eon and Irving's (2011) otherwise.
template <class Real>
Real smooth_internal_reflectance(Real eta) {
    using namespace generic;
    const Real denser = 0.0636f * eta + polynomial(1 / eta, 0.6681f, 0.7099f, -1.4399f);
    const Real thinner = polynomial(eta, 0.919317f, -3.4793f, 6.75335f, -7.80989f, 4.98554f, -1.36881f);
    return clamp(select(eta > 1, denser, thinner), 0, 0.999f);
}

template <class Real>
struct SmoothTransmittance {
    Real eta;

    Real operator()(Real cosine) const { return 1 - generic::fresnel_dielectric(cosine, eta); }
};

/// Each lane has a table of its own, where the coat is textured.
struct CoatTransmittancePack {
    std::array<Floats, CoatTransmittance::nodes> by_cosine;
    Floats internal_reflectance = 0;
};

/// Reads a table that the lanes share, or else one of those.
struct RoughTransmittancePack {
    const CoatTransmittance* shared;
    const CoatTransmittancePack* own;

    Floats operator()(Floats cosine) const {
        return generic::interpolate_by_cosine<CoatTransmittance::nodes>(cosine, [&](Uints node) {
            if (shared != nullptr) return look_up(node, [&](uint32_t index) { return shared->by_cosine[index]; });
            return Floats::generate([&](uint32_t lane) { return own->by_cosine[node[lane]][lane]; });
        });
    }
};

struct Plastic {
    Spectrum diffuse_reflectance = 0.5f;
    Spectrum specular_reflectance = 1;
    Btdf::Indices indices{1.49f, index_of_air};
    bool nonlinear = false;

    void declare(Parameters& parameters) {
        parameters.add(diffuse_reflectance, "diffuse_reflectance", "of the base", unit_range);
        parameters.add(specular_reflectance, "specular_reflectance", "multiplies the coat's reflection", unit_range);
        declare_indices(parameters, indices);
        parameters.add(nonlinear, "nonlinear", "lets bounces under the coat deepen the colour, as they really do");
    }

    float eta() const { return indices.inner / indices.outer; }

    Floats eta(const PackInputs& at) const { return at(indices.inner) / at(indices.outer); }

    template <class Real>
    generic::Color<Real> base(const generic::Color<Real>& colour, Real index, Real internal_reflectance) const {
        if (!nonlinear) return colour / (sqr(index) * (1 - internal_reflectance));
        return colour / (sqr(index) * (1 - min(colour, 1) * internal_reflectance));
    }

    const Bsdf& build(Arena& arena) const {
        return arena.make<CoatedDiffuse<IdealMirror, SmoothTransmittance<float>>>(
            base(diffuse_reflectance, eta(), smooth_internal_reflectance(eta())), SmoothTransmittance<float>{eta()},
            specular_reflectance.mean(), specular_reflectance, Fresnel::dielectric(eta()));
    }

    const BsdfPack& pack(const PackInputs& at) const {
        const Floats index = eta(at);
        const SpectrumPack tint = at(specular_reflectance);
        return at.make<CoatedDiffusePack<SmoothTransmittance<Floats>>>(
            base(at(diffuse_reflectance), index, smooth_internal_reflectance(index)),
            SmoothTransmittance<Floats>{index}, tint.mean(),
            at.make<MirrorPack<DielectricFresnelPack>>(tint, DielectricFresnelPack{index}));
    }
};

struct RoughPlastic {
    /// A textured coat is tabulated at each hit, on a grid this coarse.
    static constexpr int resolution_at_hit = 6;

    Plastic plastic;
    FacetSettings facets;
    const CoatTransmittance* table = nullptr;

    void declare(Parameters& parameters) {
        plastic.declare(parameters);
        facets.declare_isotropic(parameters);
    }

    void prepare(const Preparation& preparation) {
        if (preparation.varies(facets.alpha, plastic.indices.inner, plastic.indices.outer)) return;
        // A fit makes thousands of these, so each lane takes a node.
        CoatTransmittance& made = preparation.builder().keep<CoatTransmittance>();
        const FacetsPack coat{facets.distribution, {facets.alpha, facets.alpha}};
        for (uint32_t first = 0; first < CoatTransmittance::nodes; first += pack_size) {
            const auto [entering, returning] =
                generic::coat_at_node(coat, Floats(plastic.eta()), to_real(lane_numbers() + first), 24);
            for (uint32_t lane = 0; lane < pack_size; ++lane) {
                made.by_cosine[first + lane] = entering[lane];
                made.internal_reflectance += returning[lane];
            }
        }
        table = &made;
    }

    const Bsdf& build(Arena& arena) const {
        const Facets& coat = facets.build_isotropic(arena);
        const CoatTransmittance& here =
            table != nullptr ? *table : arena.make<CoatTransmittance>(coat, plastic.eta(), resolution_at_hit);
        return arena.make<CoatedDiffuse<MicrofacetBrdf, const CoatTransmittance&>>(
            plastic.base(plastic.diffuse_reflectance, plastic.eta(), here.internal_reflectance), here,
            plastic.specular_reflectance.mean(), &coat, plastic.specular_reflectance,
            Fresnel::dielectric(plastic.eta()));
    }

    const BsdfPack& pack(const PackInputs& at) const {
        const Floats eta = plastic.eta(at);
        const Floats alpha = at(facets.alpha);
        const FacetsPack coat{facets.distribution, {alpha, alpha}};
        CoatTransmittancePack* own = table != nullptr ? nullptr : &at.points.make<CoatTransmittancePack>();
        if (own != nullptr) generic::tabulate_coat(coat, eta, resolution_at_hit, *own);
        const Floats internal_reflectance = own != nullptr ? own->internal_reflectance : table->internal_reflectance;
        const SpectrumPack tint = at(plastic.specular_reflectance);
        return at.make<CoatedDiffusePack<RoughTransmittancePack>>(
            plastic.base(at(plastic.diffuse_reflectance), eta, internal_reflectance),
            RoughTransmittancePack{table, own}, tint.mean(),
            at.make<MicrofacetPack<DielectricFresnelPack>>(tint, DielectricFresnelPack{eta}, coat));
    }
};

/// Baek et al. 2018, "Simultaneous Acquisition of Polarimetric SVBRDF and Normals", for unpolarised light.
struct PolarimetricPlastic {
    Spectrum diffuse_reflectance = 0.5f;
    Spectrum specular_reflectance = 1;
    Btdf::Indices indices{1.49f, index_of_air};
    FacetSettings facets;

    void declare(Parameters& parameters) {
        parameters.add(diffuse_reflectance, "diffuse_reflectance", "of the base", unit_range);
        parameters.add(specular_reflectance, "specular_reflectance", "multiplies the coat's reflection", unit_range);
        declare_indices(parameters, indices);
        facets.declare(parameters);
    }

    const Bsdf& build(Arena& arena) const {
        const float eta = indices.inner / indices.outer;
        return arena.make<CoatedDiffuse<MicrofacetBrdf, SmoothTransmittance<float>>>(
            diffuse_reflectance, SmoothTransmittance<float>{eta}, specular_reflectance.mean(), &facets.build(arena),
            specular_reflectance, Fresnel::dielectric(eta));
    }

    const BsdfPack& pack(const PackInputs& at) const {
        const Floats eta = at(indices.inner) / at(indices.outer);
        const SpectrumPack tint = at(specular_reflectance);
        return at.make<CoatedDiffusePack<SmoothTransmittance<Floats>>>(
            at(diffuse_reflectance), SmoothTransmittance<Floats>{eta}, tint.mean(),
            at.make<MicrofacetPack<DielectricFresnelPack>>(tint, DielectricFresnelPack{eta},
                                                           FacetsPack::of(facets, at)));
    }
};

const PackedBsdfRegistration<PolarimetricPlastic> polarimetric(
    "pplastic", "a highlight, and a matte base seen through a smooth coat; unpolarised",
    {.conserving = false, .isotropic = false});

// Mitsuba's fits and sums for the internal reflectance make a white base gain or lose a percent or so.
const PackedBsdfRegistration<Plastic> plastic("plastic", "a smooth clear coat on a matte base",
                                              {.conserving = false, .delta = true});
const PackedBsdfRegistration<RoughPlastic> rough_plastic("roughplastic", "a rough clear coat on a matte base",
                                                         {.conserving = false});

}  // namespace
}  // namespace nacre
