#pragma once

#include "bsdf/brdf/specular_brdf.h"

namespace nacre {

class IdealMirror final : public SpecularBrdf {
public:
    IdealMirror(Spectrum tint, const Fresnel& fresnel) : SpecularBrdf(tint, fresnel, Lobe::delta_reflection) {}

    std::optional<BsdfSample> sample(const Vec3& wo, BsdfRandom /*u*/, const BsdfContext& context) const override {
        if (!is_above(wo)) return std::nullopt;
        return BsdfSample{mirror_direction(wo), 1, reflectance(wo.z, context), Lobe::delta_reflection};
    }

    void for_each_delta(const Vec3& wo, const BsdfContext& context, DeltaVisitor visit) const override {
        if (const auto lobe = sample(wo, {}, context)) visit(*lobe);
    }

    BsdfValue evaluate(const Vec3&, const Vec3&, const BsdfContext&) const override { return {}; }

private:
    BsdfValue shape(const Vec3&, const Vec3&, const Vec3&) const override { return {}; }
};

}  // namespace nacre
