#include "bsdf/wrappers/tilted_bsdf.h"

namespace nacre {
namespace {

float tan_squared(const Vec3& w) { return (sqr(w.x) + sqr(w.y)) / std::max(sqr(w.z), 1e-20f); }

}  // namespace

Frame TiltedBsdf::frame_for(const Vec3& wo) const {
    const bool is_invalid = options_.flip_invalid_normals && wo.z * dot(wo, normal_) <= 0;
    return Frame::along(is_invalid ? mirror_direction(normal_) : normal_, {1, 0, 0});
}

float TiltedBsdf::shadowing(const Vec3& wi) const {
    if (!options_.use_shadowing_function) return 1;
    return 2 / (1 + std::sqrt(1 + std::min(1.f, tan_squared(normal_) / 8) * tan_squared(wi)));
}

BsdfValue TiltedBsdf::evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& context) const {
    const Frame frame = frame_for(wo);
    const Vec3 tilted = frame.to_local(wi);
    if (!same_side(wi, tilted)) return {};
    const auto [f, pdf] = inner_.evaluate(frame.to_local(wo), tilted, context);
    // The caller multiplies by the untilted cosine, where the tilted one belongs.
    return {f * (shadowing(wi) * tilted.z / wi.z), pdf};
}

std::optional<BsdfSample> TiltedBsdf::untilt(BsdfSample sample, const Frame& frame) const {
    const Vec3 tilted = sample.wi;
    sample.wi = frame.to_world(tilted);
    if (sample.lobe == Lobe::pass_through) return sample;
    if (!same_side(sample.wi, tilted)) return std::nullopt;
    sample.weight *= shadowing(sample.wi);
    return sample;
}

std::optional<BsdfSample> TiltedBsdf::sample(const Vec3& wo, BsdfRandom u, const BsdfContext& context) const {
    const Frame frame = frame_for(wo);
    const auto sample = inner_.sample(frame.to_local(wo), u, context);
    return sample ? untilt(*sample, frame) : std::nullopt;
}

void TiltedBsdf::for_each_delta(const Vec3& wo, const BsdfContext& context, DeltaVisitor visit) const {
    const Frame frame = frame_for(wo);
    inner_.for_each_delta(frame.to_local(wo), context, [&](const BsdfSample& tilted) {
        if (const auto lobe = untilt(tilted, frame)) visit(*lobe);
    });
}

}  // namespace nacre
