#pragma once

#include "bsdf/layers/layered_bsdf.h"

namespace nacre {

/// Light on its way to one of a stack's interfaces, or out of the stack.
struct Walker {
    /// The interface that it arrives at: -1 above the stack, and the count of them below it.
    int level;
    /// Back to where it came from.
    Vec3 wo;
    Spectrum weight = 1;
    /// The index here over that at the start.
    float eta = 1;
    int steps = 0;
    /// This counts the times that a medium has turned it.
    int collisions = 0;
};

/// A LayeredBsdf among the indices that a context gives it.
class LayerStack {
public:
    LayerStack(const LayeredBsdf& bsdf, const BsdfContext& context)
        : levels_(bsdf.levels_),
          last_refracting_(bsdf.last_refracting_),
          context_(context),
          outer_(context.outer_ior > 0 ? context.outer_ior
                 : bsdf.outer_ior_ > 0 ? bsdf.outer_ior_
                                       : context.ambient_ior) {}

    int size() const { return static_cast<int>(levels_.size()); }
    bool holds(const Walker& walker) const { return walker.level >= 0 && walker.level < size(); }
    Walker enter(const Vec3& wo) const { return {wo.z > 0 ? 0 : size() - 1, wo}; }
    const Bsdf& interface(int level) const { return *levels_[level].interface; }

    /// Gives the index of the medium on the side of an interface that `w` points to.
    float index(int level, const Vec3& w) const { return index_under(w.z > 0 ? level - 1 : level); }

    BsdfContext context(int level, Transport transport) const {
        return {transport, index_under(level - 1), index_under(level), context_.rng, index_under(level - 1)};
    }

    /// The share that crosses the medium on the side of an interface that `w` points to.
    Spectrum transmittance(int level, const Vec3& w) const {
        const int medium = w.z > 0 ? level - 1 : level;
        if (medium < 0 || medium == size() - 1 || levels_[medium].optical_depth.is_black()) return 1;
        return exp(levels_[medium].optical_depth / -std::max(std::abs(w.z), 1e-7f));
    }

    /// Gives the level over the medium on the side of an interface that `w` points to, or null if none scatters there.
    const LayeredBsdf::Level* scatterer(int level, const Vec3& w) const {
        const int medium = w.z > 0 ? level - 1 : level;
        const bool scatters =
            medium >= 0 && medium < size() - 1 && !levels_[medium].scattering.optical_depth.is_black();
        return scatters ? &levels_[medium] : nullptr;
    }

    /// Takes a walker along a direction that its interface gave, straight to the next one. Roulette then ends it if its
    /// weight is below `threshold`; returns whether it goes on.
    bool advance(Walker& walker, const BsdfSample& sample, Transport transport, float threshold, Rng& rng) const {
        walker.weight *= sample.weight * transmittance(walker.level, sample.wi);
        walker.eta *= sample.eta;
        walker.level += sample.wi.z > 0 ? -1 : 1;
        walker.wo = -sample.wi;
        if (!holds(walker)) return true;
        // Light that is trapped never dims, so very long walks are thinned out too.
        const float cap = ++walker.steps < 64 * size() ? 1 : 1 - 4 / static_cast<float>(walker.steps);
        return survives(walker, transport, threshold, cap, rng);
    }

    /// Plays roulette, with a chance of at most `cap`.
    static bool survives(Walker& walker, Transport transport, float threshold, float cap, Rng& rng) {
        const float flux = walker.weight.largest() * (transport == Transport::radiance ? sqr(walker.eta) : 1);
        const float chance = std::min(flux / threshold, cap);
        if (chance >= 1) return true;
        walker.weight /= chance;
        return rng.uniform() < chance;
    }

private:
    float index_under(int level) const {
        if (level >= last_refracting_ && context_.inner_ior > 0) return context_.inner_ior;
        return level >= 0 && levels_[level].index > 0 ? levels_[level].index : outer_;
    }

    std::span<const LayeredBsdf::Level> levels_;
    int last_refracting_;
    const BsdfContext& context_;
    float outer_;
};

/// An unbiased estimate of the stack's f.
Spectrum estimate_value(const LayerStack& stack, const Vec3& wo, const Vec3& wi, const BsdfContext& context);

/// A guess at the density with which a walk from wo leaves along wi. It is positive, and has no noise.
float approximate_pdf(const LayerStack& stack, const Vec3& wo, const Vec3& wi, Transport transport);

/// Roulette has this threshold in a walk that follows one branch.
inline constexpr float walk_threshold = 0.25f;

inline BsdfRandom random_for_walk(Rng& rng) {
    const Vec2 direction = rng.uniform_2d();
    return {direction, rng.uniform()};
}

}  // namespace nacre
