#pragma once

#include "bsdf/bsdf.h"
#include "core/sampling/warp.h"

namespace nacre {

/// Reflection from the front of a surface; the back is black. A new model writes `eval`, and is then sampled from a
/// table. It may instead write `sample_direction` and `pdf` too, which must agree with each other.
class Brdf : public Bsdf {
public:
    explicit Brdf(Lobe lobes = Lobe::glossy_reflection) : Bsdf(lobes) {}

    // These three are only given directions above the surface.
    virtual Spectrum eval(const Vec3& wo, const Vec3& wi) const = 0;
    /// A direction below the surface is a failed sample.
    virtual Vec3 sample_direction(const Vec3& /*wo*/, BsdfRandom u) const {
        return sample_cosine_hemisphere(u.direction);
    }
    virtual float pdf(const Vec3& /*wo*/, const Vec3& wi) const { return cosine_hemisphere_pdf(wi); }

    BsdfValue evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& context) const override {
        if (!is_above(wo) || !is_above(wi)) return {};
        return {context.transport == Transport::radiance ? eval(wo, wi) : eval(wi, wo), pdf(wo, wi)};
    }

    std::optional<BsdfSample> sample(const Vec3& wo, BsdfRandom u, const BsdfContext& context) const override {
        if (!is_above(wo)) return std::nullopt;
        return weigh(wo, sample_direction(wo, u), lobes() & Lobe::smooth, context);
    }

protected:
    static bool is_above(const Vec3& w) { return generic::is_above(w); }
};

}  // namespace nacre
