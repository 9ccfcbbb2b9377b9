#pragma once

#include "bsdf/bsdf.h"

namespace nacre {

/// Another BSDF with its importance sampling taken away, to show what that is worth and to check it. Directions are
/// uniform over the viewer's hemisphere, or over the sphere if light can get through. Delta lobes, which no such
/// direction would find, get half of the samples.
class UniformlySampled final : public Bsdf {
public:
    explicit UniformlySampled(const Bsdf& inner) : Bsdf(inner.lobes()), inner_(inner) {}

    BsdfValue evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& context) const override;
    std::optional<BsdfSample> sample(const Vec3& wo, BsdfRandom u, const BsdfContext& context) const override;

    void for_each_delta(const Vec3& wo, const BsdfContext& context, DeltaVisitor visit) const override {
        inner_.for_each_delta(wo, context, visit);
    }

    bool vanishes(const BsdfContext& context) const override { return inner_.vanishes(context); }

private:
    bool transmits() const { return has(lobes(), Lobe::smooth & Lobe::transmission); }
    float delta_chance(const Vec3& wo, const BsdfContext& context) const;
    std::optional<BsdfSample> sample_delta(const Vec3& wo, float u, const BsdfContext& context) const;

    const Bsdf& inner_;
};

}  // namespace nacre
