#include "bsdf/btdf/diffuse_btdf.h"
#include "bsdf/mitsuba/principled_lobes.h"
#include "bsdf/registration.h"
#include "bsdf/wrappers/composite_bsdf.h"

namespace nacre::principled {
namespace {

/// Blurred transmission through a sheet: a GGX reflection, mirrored to the far side. It is only seen from the front.
class ThinGlass final : public Btdf {
public:
    ThinGlass(const CommonSettings& settings, float eta)
        : Btdf(Lobe::glossy_transmission, {}, {0, settings.base_color}),
          facets_(settings.alpha(0.65f * eta - 0.35f)),
          eta_(eta) {}

private:
    BsdfValue flux(const Vec3& wo, const Vec3& wi, const Boundary& boundary) const override {
        const Vec3 h = normalize_or(wo + flip_z(wi), {0, 0, 1});
        // Mitsuba drops a light that lies in front of the facet. That is not reciprocal, so it matters which one the
        // light is.
        const Vec3 light = boundary.transport() == Transport::radiance ? wi : flip_z(wo);
        if (wi.z > 0 || dot(light, h) >= 0) return {};
        const auto [visible_density, normal_pdf] = facets_.terms(wo, flip_z(wi), h);
        if (normal_pdf == 0) return {};
        return {(1 - fresnel_dielectric(dot(wo, h), eta_)) * visible_density / (-4 * wo.z * wi.z),
                normal_pdf / (4 * dot(wo, h))};
    }

    std::optional<BsdfSample> sample_flux(const Vec3& wo, BsdfRandom u, const Boundary& boundary) const override {
        return weigh_flux(wo, flip_z(reflect(wo, facets_.sample_normal(wo, u.direction))), Lobe::glossy_transmission,
                          boundary);
    }

    GgxFacets facets_;
    float eta_;
};

/// Shows a BSDF's front to both sides.
class Reversible final : public Bsdf {
public:
    explicit Reversible(const Bsdf& front) : Bsdf(front.lobes()), front_(front) {}

    BsdfValue evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& context) const override {
        return front_.evaluate(wo * side(wo), wi * side(wo), context);
    }

    std::optional<BsdfSample> sample(const Vec3& wo, BsdfRandom u, const BsdfContext& context) const override {
        auto sample = front_.sample(wo * side(wo), u, context);
        if (sample) sample->wi = sample->wi * side(wo);
        return sample;
    }

    float albedo_estimate(const Vec3& wo) const override { return front_.albedo_estimate(wo * side(wo)); }

private:
    static float side(const Vec3& wo) { return std::copysign(1.f, wo.z); }

    const Bsdf& front_;
};

struct PrincipledThin : CommonSettings {
    float eta = 1.5f;
    float diff_trans = 0;

    void declare(Parameters& parameters) {
        CommonSettings::declare(parameters);
        parameters.add(eta, "eta", "the index", {0.1, 10});
        parameters.add(diff_trans, "diff_trans", "twice the share of diffuse light that gets through", {0, 2});
        for (const auto* name : {"specular_reflectance_sampling_rate", "specular_transmittance_sampling_rate",
                                 "diffuse_transmittance_sampling_rate"})
            parameters.ignore(name);
    }

    void prepare(const Preparation& preparation) { follow_luminance(preparation); }

    const Bsdf& build(Arena& arena) const {
        const float through = diff_trans / 2;
        return arena.make<Reversible>(
            CompositeBsdf::sum({{&arena.make<Base>(*this, 1.f, 1.f), (1 - spec_trans) * (1 - through)},
                                {&arena.make<DiffuseBtdf>(base_color), (1 - spec_trans) * through},
                                {&arena.make<Highlight>(*this, 0.f, eta), spec_trans},
                                {&arena.make<ThinGlass>(*this, eta), spec_trans}},
                               arena));
    }
};

const BsdfRegistration<PrincipledThin> registration("principledthin", "the same for a leaf or a sheet of paper",
                                                    {.reciprocal = false, .conserving = false, .isotropic = false});

}  // namespace
}  // namespace nacre::principled
