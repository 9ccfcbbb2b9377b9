#include "integrators/wavefront/equiangular.h"

namespace nacre::wavefront {

EquiangularSampler::EquiangularSampler(const LightTree& tree, const RayPack& rays, Floats length, Floats sigma_t,
                                       Floats effort) {
    const Floats free_path = 1 / max(sigma_t, 1e-12f);
    // Nothing is seen from further off than this.
    length_ = min(length, 80 * free_path);
    const Floats seen = min(length, free_path);
    Floats total = 0;
    for (; count_ < lane_count && tree.power_of(count_) > 0; ++count_) {
        const auto [centre, radius] = tree.sphere_of(count_);
        const Vec3Pack offset = Vec3Pack(centre) - rays.origin;
        Passage& passage = passages_[count_];
        passage.nearest = dot(offset, rays.direction);
        // The last two terms keep the angles apart in single precision, where the line runs through a point light.
        passage.gap = sqrt(length_squared(offset - rays.direction * passage.nearest) + sqr(radius) +
                           sqr(0.003f * passage.nearest) + sqr(1e-5f * seen) + 1e-30f);
        passage.first_angle = generic::angle_of(-passage.nearest, passage.gap);
        passage.angle = max(generic::angle_of(length_ - passage.nearest, passage.gap) - passage.first_angle, 0);
        passage.strength = effort * tree.power_of(count_) * seen * exp(-sigma_t * clamp(passage.nearest, 0, length_));
        total += passage.chance();
    }
    for (uint32_t i = 0; i < count_; ++i) passages_[i].strength *= 1 / max(total, 1);
}

Floats EquiangularSampler::density(Floats distance) const {
    Floats sum = 0;
    for (const Passage& passage : std::span(passages_).first(count_))
        sum += passage.strength / (sqr(passage.gap) + sqr(distance - passage.nearest));
    return select(distance <= length_, sum, 0);
}

Floats EquiangularSampler::sample(Floats choice, Floats u, Mask& wanted) const {
    Floats start = 0;
    Floats nearest = 0;
    Floats gap = 0;
    Floats angle = 0;
    for (const Passage& passage : std::span(passages_).first(count_)) {
        const Mask is_reached = choice >= start;
        nearest = select(is_reached, passage.nearest, nearest);
        gap = select(is_reached, passage.gap, gap);
        angle = select(is_reached, passage.first_angle + u * passage.angle, angle);
        start += passage.chance();
    }
    wanted = wanted && choice < start;
    const auto [sin, cos] = generic::sin_cos_turns(angle * (inv_pi / 2));
    return clamp(nearest + gap * sin / max(cos, 1e-9f), 0, length_);
}

}  // namespace nacre::wavefront
