#include "bsdf/wrappers/tilted_bsdf.h"

#include "core/geometry/normal_repair.h"
#include "core/sampling/warp.h"

namespace nacre {

TiltedBsdf TiltedBsdf::repaired_for(const Vec3& viewer) const {
    return {inner_, bend_for_reflection(tilt_.normal, facing(Vec3{0, 0, 1}, viewer), viewer), {false, false}};
}

float TiltedBsdf::chance_of(bool flipped) const {
    const float chance =
        tilt_.flips_invalid_normals ? std::min(safe_sqrt(1 - sqr(tilt_.normal.z)) / 2 + 1e-3f, 0.5f) : 0;
    return flipped ? chance : 1 - chance;
}

BsdfValue TiltedBsdf::evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& context) const {
    if (repairs_) return repaired_for(wo).evaluate(wo, wi, context);
    const bool from_viewer = context.transport == Transport::radiance;
    const bool flipped = tilt_.flips_for(from_viewer ? wo : wi);
    const Frame frame = tilt_.frame_of(flipped);
    const Vec3& light = from_viewer ? wi : wo;
    const Vec3 tilted = frame.to_local(light);
    if (!same_side(light, tilted)) return {};
    const auto [f, pdf] = inner_.evaluate(frame.to_local(wo), frame.to_local(wi), context);
    return {f * tilt_.scale(light, tilted), from_viewer ? pdf : pdf * chance_of(flipped)};
}

std::optional<BsdfSample> TiltedBsdf::untilt(BsdfSample sample, const Vec3& wo, bool flipped,
                                             Transport transport) const {
    const Frame frame = tilt_.frame_of(flipped);
    const Vec3 tilted = sample.wi;
    sample.wi = frame.to_world(tilted);
    if (transport == Transport::importance && tilt_.flips_for(sample.wi) != flipped) return std::nullopt;
    if (sample.lobe == Lobe::pass_through) return sample;
    if (transport == Transport::radiance) {
        if (!same_side(sample.wi, tilted)) return std::nullopt;
        sample.weight *= tilt_.shadowing(sample.wi);
        return sample;
    }
    const Vec3 light = frame.to_local(wo);
    if (!same_side(wo, light) || tilted.z == 0) return std::nullopt;
    sample.weight *= tilt_.shadowing(wo) * light.z / wo.z * std::abs(sample.wi.z / tilted.z);
    return sample;
}

std::optional<BsdfSample> TiltedBsdf::sample(const Vec3& wo, BsdfRandom u, const BsdfContext& context) const {
    if (repairs_) return repaired_for(wo).sample(wo, u, context);
    bool flipped = tilt_.flips_for(wo);
    float chance = 1;
    if (context.transport == Transport::importance) {
        flipped = u.lobe < chance_of(true);
        chance = chance_of(flipped);
        u.lobe = reuse_sample(u.lobe, flipped ? 0 : chance_of(true), chance);
    }
    auto sample = inner_.sample(tilt_.frame_of(flipped).to_local(wo), u, context);
    if (!sample) return sample;
    sample->pdf *= chance;
    sample->weight /= chance;
    return untilt(*sample, wo, flipped, context.transport);
}

void TiltedBsdf::for_each_delta(const Vec3& wo, const BsdfContext& context, DeltaVisitor visit) const {
    if (repairs_) return repaired_for(wo).for_each_delta(wo, context, visit);
    for (const bool flipped : {false, true}) {
        if (context.transport == Transport::radiance && flipped != tilt_.flips_for(wo)) continue;
        inner_.for_each_delta(tilt_.frame_of(flipped).to_local(wo), context, [&](const BsdfSample& tilted) {
            if (const auto lobe = untilt(tilted, wo, flipped, context.transport)) visit(*lobe);
        });
    }
}

}  // namespace nacre
