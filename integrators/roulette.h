#pragma once

#include <string_view>

#include "core/colour/spectrum.h"
#include "core/math/bounds.h"

namespace nacre {

/// Russian roulette: ends paths at random, and the survivors make up for them.
class Roulette {
public:
    /// A path that has lost no light in this many bounces may be trapped, as between perfect mirrors.
    static constexpr uint32_t long_path = 128;

    /// Ends only paths whose weight is below `threshold`, in proportion. For the first two bounces it is lower.
    static Roulette adaptive(float threshold) { return {1 / threshold, 1}; }
    /// "adaptive", "off", or a fixed chance of survival. Throws an InputError.
    static Roulette parse(std::string_view text, float adaptive_threshold);

    bool is_off() const { return per_threshold_ == 0 && fixed_chance_ == 1; }

    bool is_adaptive() const { return per_threshold_ != 0; }

    /// `weight` leaves out the squeezing of radiance inside glass, which is undone on the way out. `lossless_bounces`
    /// is what `count_lossless` has given.
    template <class Real>
    Real survival_chance(const generic::Color<Real>& weight, generic::Index<Real> segments,
                         generic::Index<Real> lossless_bounces) const {
        using namespace generic;
        if (!is_adaptive()) return fixed_chance_;
        // The first bounces are stratified, and thinning them out would spoil that.
        const Real leniency = select(segments <= 2, 10, select(segments == 3, 3, Real(1)));
        const Real chance = min(weight.largest() * per_threshold_ * leniency, 1);
        // Trapped light never dims, so it is thinned out too: the share that is left falls as length^-4. Any other path
        // survives at least as its albedo says, since a cap below that would give a bright room an infinite variance.
        const Bool<Real> is_trapped = lossless_bounces >= long_path;
        return any(is_trapped) ? select(is_trapped, min(chance, 1 - 4 / to_real(lossless_bounces)), chance) : chance;
    }

    /// This form takes all of the path's bounces to have been lossless.
    float survival_chance(Spectrum weight, uint32_t segments) const {
        return survival_chance<float>(weight, segments, segments);
    }

    /// Counts the bounces in a row that have lost no light. `weight` and `eta` are those of the BSDF's sample.
    template <class Real>
    static generic::Index<Real> count_lossless(generic::Index<Real> so_far, const generic::Color<Real>& weight,
                                               Real eta) {
        using generic::select;
        return select(weight.largest() * sqr(eta) > 1 - 1e-5f, so_far + 1, 0u);
    }

    /// Does the same for a path that scatters in a medium, where a hundred bounces are few. It counts one in 1024, or
    /// one in 16 once the path has strayed out of the scene, as through a hole in a mesh, and may never come back.
    template <class Real>
    static generic::Index<Real> count_in_medium(generic::Index<Real> so_far, generic::Index<Real> segments,
                                                const Vector3<Real>& position, const Bounds& scene) {
        using generic::select;
        const auto is_astray = length_squared(position - Vector3<Real>(scene.centre())) > sqr(scene.radius());
        return select((segments & select(is_astray, generic::Index<Real>(15), 1023u)) == 0, so_far + 1, so_far);
    }

private:
    Roulette(float per_threshold, float fixed_chance) : per_threshold_(per_threshold), fixed_chance_(fixed_chance) {}

    float per_threshold_;
    float fixed_chance_;
};

}  // namespace nacre
