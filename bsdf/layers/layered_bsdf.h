#pragma once

#include <span>

#include "bsdf/bsdf.h"
#include "core/scene/arena.h"

namespace nacre {

/// A stack of interfaces with media between them, so thin that light leaves where it came in. Transport is a
/// random walk over depth and direction alone (Guo, Hašan and Zhao 2018), which roulette ends: it has no bias.
class LayeredBsdf final : public Bsdf {
public:
    struct Level {
        const Bsdf* interface;
        /// This is measured straight across the medium under it.
        Spectrum optical_depth;
        /// This is that medium's index, or 0 where it is the one above the stack. The constructor fills it in.
        float index = 0;
        LayerScattering scattering{{}, 0};
    };

    /// Refers to the levels, which run from the top down. An `outer_ior` of 0 is that of the surroundings.
    LayeredBsdf(std::span<Level> levels, float outer_ior);

    BsdfValue evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& context) const override;
    std::optional<BsdfSample> sample(const Vec3& wo, BsdfRandom u, const BsdfContext& context) const override;
    /// Weak branches are ended by roulette, so the weights are random.
    void for_each_delta(const Vec3& wo, const BsdfContext& context, DeltaVisitor visit) const override;
    Spectrum emitted(const Vec3& wo, const BsdfContext& context) const override;
    void anticipate(const BsdfContext& context) const override;
    float inner_ior() const override { return has(lobes(), Lobe::transmission) ? levels_.back().index : 0; }

private:
    friend class LayerStack;

    std::span<const Level> levels_;
    float outer_ior_;
    /// The last level that refracts.
    int last_refracting_ = 0;
};

}  // namespace nacre
