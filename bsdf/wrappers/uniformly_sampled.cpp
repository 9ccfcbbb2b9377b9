#include "bsdf/wrappers/uniformly_sampled.h"

#include "core/sampling/warp.h"

namespace nacre {

float UniformlySampled::delta_chance(const Vec3& wo, const BsdfContext& context) const {
    if (!has(lobes(), Lobe::smooth)) return 1;
    if (has(lobes(), Lobe::delta | Lobe::stochastic)) return 0.5f;
    // A rough boundary between equal indices is a delta lobe, which only the context reveals.
    bool has_delta = false;
    inner_.for_each_delta(wo, context, [&](const BsdfSample&) { has_delta = true; });
    return has_delta ? 0.5f : 0;
}

BsdfValue UniformlySampled::evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& context) const {
    const float hemisphere_pdf = same_side(wo, wi) ? 2 * sphere_pdf : 0;
    return {inner_.evaluate(wo, wi, context).f,
            (1 - delta_chance(wo, context)) * (transmits() ? sphere_pdf : hemisphere_pdf)};
}

std::optional<BsdfSample> UniformlySampled::sample(const Vec3& wo, BsdfRandom u, const BsdfContext& context) const {
    const float chance = delta_chance(wo, context);
    if (u.lobe < chance) {
        auto lobe = sample_delta(wo, reuse_sample(u.lobe, 0, chance), context);
        if (!lobe) return std::nullopt;
        lobe->weight /= chance;
        lobe->pdf *= chance;
        return lobe;
    }
    const Vec3 wi = sample_cap(u.direction, transmits() ? 2 : 1) * std::copysign(1.f, wo.z);
    return weigh(wo, wi, lobes() & Lobe::smooth & (same_side(wo, wi) ? Lobe::reflection : Lobe::transmission), context);
}

std::optional<BsdfSample> UniformlySampled::sample_delta(const Vec3& wo, float u, const BsdfContext& context) const {
    // Reservoir sampling, in proportion to the flux that each lobe carries.
    std::optional<BsdfSample> chosen;
    float total = 0;
    inner_.for_each_delta(wo, context, [&](const BsdfSample& lobe) {
        const float flux = lobe.weight.mean() * (context.transport == Transport::radiance ? sqr(lobe.eta) : 1);
        if (flux <= 0) return;
        total += flux;
        const float share = flux / total;
        if (u < share) {
            chosen = lobe;
            chosen->pdf = flux;
        }
        u = u < share ? reuse_sample(u, 0, share) : reuse_sample(u, share, 1 - share);
    });
    if (!chosen) return std::nullopt;
    chosen->pdf /= total;
    chosen->weight /= chosen->pdf;
    return chosen;
}

}  // namespace nacre
