#pragma once

#include "bsdf/bsdf.h"
#include "core/math/frame.h"
#include "core/medium/phase_function.h"
#include "core/sampling/warp.h"

namespace nacre::media {

/// A phase function has no cosine, so it is divided by the one that whoever uses a BSDF multiplies by.
template <class Real>
Real over_cosine(Real value, const Vector3<Real>& wi) {
    using namespace generic;
    return value / max(abs(wi.z), 1e-20f);
}

/// Gives the direction that has this cosine with +z. A NaN stays, to be reported.
template <class Real>
Vector3<Real> turned_by(Real cosine, Real azimuth_turns) {
    return generic::spherical_direction(safe_sqrt(1 - sqr(cosine)), cosine, azimuth_turns);
}

/// Lets a point in a medium be treated as a surface is, in any frame.
class PhaseBsdf final : public Bsdf {
public:
    explicit PhaseBsdf(const PhaseFunction& phase)
        : Bsdf(Lobe::glossy_reflection | Lobe::glossy_transmission), phase_(phase) {}

    BsdfValue evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& /*context*/) const override {
        const float cosine = std::clamp(-dot(wo, wi), -1.f, 1.f);
        return {over_cosine(phase_.evaluate(cosine), wi), phase_.pdf(cosine)};
    }

    std::optional<BsdfSample> sample(const Vec3& wo, BsdfRandom u, const BsdfContext& context) const override {
        const Vec3 wi = Frame::around(-wo).to_world(turned_by(phase_.sample_cosine(u.direction.x), u.direction.y));
        return weigh(wo, wi, same_side(wo, wi) ? Lobe::glossy_reflection : Lobe::glossy_transmission, context);
    }

private:
    const PhaseFunction& phase_;
};

}  // namespace nacre::media
