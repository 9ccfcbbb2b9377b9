#include "bsdf/brdf/diffuse_brdf.h"
#include "bsdf/registration.h"

namespace nacre {
namespace {

class Lambert final : public DiffuseBrdf {
public:
    struct Settings {
        Spectrum reflectance = 0.5f;

        void declare(Parameters& parameters) { parameters.add(reflectance, "reflectance", "the albedo", unit_range); }
        auto standard_form(const Preparation& preparation) const { return preparation.with_matte({}, &reflectance); }
    };

    explicit Lambert(const Settings& settings) : DiffuseBrdf(settings.reflectance) {}

    Spectrum eval(const Vec3& /*wo*/, const Vec3& /*wi*/) const override { return reflectance_ * inv_pi; }

    // Most hits land here, so these two skip the base class's further virtual calls.
    BsdfValue evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& /*context*/) const override {
        return is_above(wo) && is_above(wi) ? BsdfValue{eval(wo, wi), pdf(wo, wi)} : BsdfValue{};
    }

    std::optional<BsdfSample> sample(const Vec3& wo, BsdfRandom u, const BsdfContext& /*context*/) const override {
        if (!is_above(wo)) return std::nullopt;
        const Vec3 wi = sample_direction(wo, u);
        return BsdfSample{wi, pdf(wo, wi), reflectance_, Lobe::diffuse_reflection};
    }
};

const BsdfRegistration<Lambert> registration("diffuse", "Lambert's ideal matte surface");

}  // namespace
}  // namespace nacre
