#include "bsdf/brdf/diffuse_brdf.h"
#include "bsdf/packed_material.h"

namespace nacre {
namespace {

template <class Real>
generic::Value<Real> lambert(const generic::Color<Real>& reflectance, const Vector3<Real>& wi) {
    return {reflectance * inv_pi, generic::cosine_hemisphere_pdf(wi)};
}

class LambertPack final : public BsdfPack {
public:
    LambertPack(const Vec3Pack& to_viewer, const SpectrumPack& reflectance)
        : BsdfPack(to_viewer), reflectance_(reflectance) {}

    BsdfValuePack evaluate(const Vec3Pack& wi) const override {
        return lambert(reflectance_, wi).where(is_reflection(wi));
    }
    DirectionPack sample(const Vec2Pack& u, Floats /*lobe*/) const override {
        return DirectionPack::reflected(generic::sample_cosine_hemisphere<Floats>(u), Lobe::diffuse_reflection)
            .where(generic::is_above(wo));
    }
    Floats albedo_estimate() const override { return select(wo.z > 0, reflectance_.mean(), 0); }

    bool is_lambertian() const override { return true; }

private:
    SpectrumPack reflectance_;
};

class Lambert final : public DiffuseBrdf {
public:
    struct Settings {
        Spectrum reflectance = 0.5f;

        void declare(Parameters& parameters) { parameters.add(reflectance, "reflectance", "the albedo", unit_range); }
        const BsdfPack& pack(const PackInputs& at) const { return at.make<LambertPack>(at(reflectance)); }
    };

    explicit Lambert(const Settings& settings) : DiffuseBrdf(settings.reflectance) {}

    Spectrum eval(const Vec3& /*wo*/, const Vec3& wi) const override { return lambert(reflectance_, wi).f; }

    // Most hits land here, so these two skip the base class's further virtual calls.
    BsdfValue evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& /*context*/) const override {
        return is_above(wo) && is_above(wi) ? generic::to_scalar(lambert(reflectance_, wi)) : BsdfValue{};
    }

    std::optional<BsdfSample> sample(const Vec3& wo, BsdfRandom u, const BsdfContext& /*context*/) const override {
        if (!is_above(wo)) return std::nullopt;
        const Vec3 wi = sample_direction(wo, u);
        return BsdfSample{wi, pdf(wo, wi), reflectance_, Lobe::diffuse_reflection};
    }
};

const PackedBsdfRegistration<Lambert> registration("diffuse", "Lambert's ideal matte surface", {.lossless = true});

}  // namespace
}  // namespace nacre
