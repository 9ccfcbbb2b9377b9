#include "bsdf/brdf/htsg_tables.h"
#include "bsdf/brdf/specular_brdf.h"
#include "bsdf/brdf/specular_settings.h"
#include "bsdf/microfacet/gaussian_slopes.h"
#include "bsdf/registration.h"

namespace nacre {
namespace {

/// He, Torrance, Sillion and Greenberg 1991, "A Comprehensive Physical Model for Light Reflection": a mirror lobe, and
/// the light that the roughness diffracts out of it.
class Htsg final : public SpecularBrdf {
public:
    struct Settings : SpecularSettings {
        float sigma0 = 0.18f;
        float tau = 3;
        float wavelength = 0;
        spectral::Wavelengths wavelengths;

        void declare(Parameters& parameters) {
            parameters.add(sigma0, "sigma0", "the deviation of the heights, in micrometres", {0.001, 20});
            parameters.add(tau, "tau", "their correlation length, in micrometres", {0.2, 200});
            parameters.add(
                wavelength, "wavelength",
                "in nanometres, for all channels; below 100, the path's own, which in RGB are 610, 550 and 465",
                {0, 2000});
            SpecularSettings::declare(parameters);
        }
    };

    explicit Htsg(const Settings& settings)
        : SpecularBrdf(settings.reflectance, settings.fresnel(), Lobe::glossy_reflection | Lobe::delta_reflection),
          sigma0_(settings.sigma0),
          tau_(settings.tau),
          wavenumber_squared_(
              sqr(2000 * pi / (settings.wavelength >= 100 ? settings.wavelength : settings.wavelengths.nanometres()))),
          log_wavenumber_squared_(wavenumber_squared_.map([](float k) { return std::log(k); })) {}

    std::optional<BsdfSample> sample(const Vec3& wo, BsdfRandom u, const BsdfContext& context) const override {
        if (!is_above(wo)) return std::nullopt;
        const Strategy strategy = strategy_for(wo, side(wo));
        const float mirror = strategy.mirror_chance;
        if (u.lobe < mirror)
            return BsdfSample{mirror_direction(wo), mirror, mirror_weight(wo, context) / mirror,
                              Lobe::delta_reflection};
        return weigh(wo, draw(wo, strategy, {u.direction, reuse_sample(u.lobe, mirror, 1 - mirror)}),
                     Lobe::glossy_reflection, context);
    }

    void for_each_delta(const Vec3& wo, const BsdfContext& context, DeltaVisitor visit) const override {
        if (is_above(wo)) visit({mirror_direction(wo), 1, mirror_weight(wo, context), Lobe::delta_reflection});
    }

private:
    /// The paper's S and K for one direction.
    struct Side {
        float lit;
        float k;
    };

    /// The m-th term of the series is a Gaussian in the offset from the mirror direction, projected on the surface.
    /// Samples come from the typical term, from the facets that the model tends to when it is rough, and from a cosine.
    struct Strategy {
        float mirror_chance;
        float offset_variance;
    };
    static constexpr float offset_share = 0.55f;
    static constexpr float facet_share = 0.35f;

    Side side(const Vec3& w) const {
        const float tangent = std::sqrt(sqr(w.x) + sqr(w.y) + 1e-20f) / w.z;
        const auto [lit, erfc] = tables_.shadowing(tau_ / (2 * sigma0_ * tangent));
        return {lit, tangent * erfc};
    }

    /// g over the squared wavenumber.
    float phase_variance(float vz, Side out, Side in) const {
        return sqr(sigma0_ * vz) * tables_.visible_variance((out.k + in.k) / std::sqrt(8 * pi));
    }

    Spectrum mirror_weight(const Vec3& wo, const BsdfContext& context) const {
        const Side out = side(wo);
        return reflectance(wo.z, context) * exp(-wavenumber_squared_ * phase_variance(2 * wo.z, out, out)) *
               sqr(out.lit);
    }

    Strategy strategy_for(const Vec3& wo, Side out) const {
        const float longest = wavenumber_squared_[0];
        const float g = longest * phase_variance(2 * wo.z, out, out);
        return {0.9f * std::exp(-g), 4 * (g + 1 / (1 + g)) / (longest * sqr(tau_))};
    }

    Roughness slopes() const { return {2 * sigma0_ / tau_, 2 * sigma0_ / tau_}; }

    Vec3 draw(const Vec3& wo, const Strategy& strategy, BsdfRandom u) const {
        if (u.lobe >= offset_share + facet_share) return sample_cosine_hemisphere(u.direction);
        if (u.lobe >= offset_share) return reflect(wo, sample_gaussian_slope(slopes(), u.direction));
        const float radius = safe_sqrt(-strategy.offset_variance * std::log(1 - u.direction.x));
        const Vec3 flat = spherical_direction(radius, 0, u.direction.y) - wo;
        return {flat.x, flat.y, safe_sqrt(1 - sqr(flat.x) - sqr(flat.y))};
    }

    BsdfValue shape(const Vec3& wo, const Vec3& wi, const Vec3& h) const override {
        const Vec3 v = wo + wi;
        const float offset_squared = sqr(v.x) + sqr(v.y);
        const Side out = side(wo);
        const Side in = side(wi);
        const float phase = phase_variance(v.z, out, in);
        const float log_phase = std::log(phase);
        const Spectrum series = Spectrum::generate([&](int channel) {
            const float k2 = wavenumber_squared_[channel];
            return tables_.series(k2 * phase, log_wavenumber_squared_[channel] + log_phase,
                                  k2 * sqr(tau_) * offset_squared / 4);
        });
        const float geometry = out.lit / wo.z * in.lit / wi.z * sqr(length_squared(v) / v.z);

        const auto [mirror_chance, variance] = strategy_for(wo, out);
        const float pdf = offset_share * wi.z * std::exp(-offset_squared / variance) / (pi * variance) +
                          facet_share * reflected_pdf(gaussian_slope_density(slopes(), h) * h.z, wo, h) +
                          (1 - offset_share - facet_share) * cosine_hemisphere_pdf(wi);
        return {series * wavenumber_squared_ * (geometry * sqr(tau_) / (16 * pi)), (1 - mirror_chance) * pdf};
    }

    const HtsgTables& tables_ = HtsgTables::get();
    float sigma0_;
    float tau_;
    /// (2 pi / lambda)^2, in micrometres.
    Spectrum wavenumber_squared_;
    Spectrum log_wavenumber_squared_;
};

const BsdfRegistration<Htsg> registration("htsg", "wave optics on a Gaussian surface; it may gain 5%",
                                          {.conserving = false, .delta = true});

}  // namespace
}  // namespace nacre
