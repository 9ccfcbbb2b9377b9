#pragma once

#include "bsdf/bsdf.h"
#include "core/math/frame.h"

namespace nacre {
namespace generic {

/// One Newton step keeps a direction's length at 1, which a long chain of mirrors would let drift.
template <class Real>
Vector3<Real> renormalize(const Vector3<Real>& direction) {
    return direction * (1.5f - 0.5f * length_squared(direction));
}

}  // namespace generic

/// A BSDF placed in the world and seen from one direction. Its directions are in world space, and its values include
/// the cosine.
class Scattering {
public:
    Scattering(const Bsdf& bsdf, const Frame& frame, const Vec3& to_viewer, const BsdfContext& context)
        : bsdf_(&bsdf), frame_(frame), wo_(frame.to_local(to_viewer)), context_(context) {}

    Lobe lobes() const { return bsdf_->lobes(); }

    BsdfValue evaluate(const Vec3& direction) const {
        const Vec3 wi = frame_.to_local(direction);
        const auto [f, pdf] = bsdf_->evaluate(wo_, wi, context_);
        return {f * std::abs(wi.z), pdf};
    }

    std::optional<BsdfSample> sample(BsdfRandom u) const {
        auto sample = bsdf_->sample(wo_, u, context_);
        if (sample) sample->wi = to_world(sample->wi);
        return sample;
    }

    template <class Visit>
    void for_each_delta(Visit visit) const {
        bsdf_->for_each_delta(wo_, context_, [&](BsdfSample lobe) {
            lobe.wi = to_world(lobe.wi);
            visit(lobe);
        });
    }

    std::optional<Spectrum> ambient_reflectance() const { return bsdf_->ambient_reflectance(wo_); }

    /// The share of light that goes straight on.
    Spectrum transparency() const {
        Spectrum sum;
        bsdf_->for_each_delta(wo_, context_, [&](const BsdfSample& lobe) {
            if (lobe.lobe == Lobe::pass_through) sum += lobe.weight;
        });
        return sum;
    }

private:
    Vec3 to_world(const Vec3& local) const { return generic::renormalize(frame_.to_world(local)); }

    const Bsdf* bsdf_;
    Frame frame_;
    Vec3 wo_;
    BsdfContext context_;
};

}  // namespace nacre
