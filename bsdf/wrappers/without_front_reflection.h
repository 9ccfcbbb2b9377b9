#pragma once

#include "bsdf/bsdf.h"

namespace nacre {

/// A BTDF that leaves the reflection from its front to some BRDF.
class WithoutFrontReflection final : public Bsdf {
public:
    explicit WithoutFrontReflection(const Bsdf& inner) : Bsdf(inner.lobes()), inner_(inner) {}

    BsdfValue evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& context) const override {
        return is_kept(wo, wi) ? inner_.evaluate(wo, wi, context) : BsdfValue{};
    }

    std::optional<BsdfSample> sample(const Vec3& wo, BsdfRandom u, const BsdfContext& context) const override {
        const auto sample = inner_.sample(wo, u, context);
        return sample && is_kept(wo, sample->wi) ? sample : std::nullopt;
    }

    void for_each_delta(const Vec3& wo, const BsdfContext& context, DeltaVisitor visit) const override {
        inner_.for_each_delta(wo, context, [&](const BsdfSample& lobe) {
            if (is_kept(wo, lobe.wi)) visit(lobe);
        });
    }

    float albedo_estimate(const Vec3& wo) const override { return inner_.albedo_estimate(wo); }
    float inner_ior() const override { return inner_.inner_ior(); }
    void anticipate(const BsdfContext& context) const override { inner_.anticipate(context); }
    Spectrum emitted(const Vec3& wo, const BsdfContext& context) const override { return inner_.emitted(wo, context); }

private:
    static bool is_kept(const Vec3& wo, const Vec3& wi) { return wo.z < 0 || wi.z < 0; }

    const Bsdf& inner_;
};

}  // namespace nacre
