#include "integrators/guided/lobes.h"

#include <vector>

namespace nacre {

void LobeMixture::set(uint32_t lobe, const Vec3& mean, float sharpness) {
    x_[lobe] = mean.x;
    y_[lobe] = mean.y;
    z_[lobe] = mean.z;
    sharpness_[lobe] = std::clamp(sharpness, 0.5f, 2e4f);
}

void LobeMixture::weigh(const Lanes& weights) {
    chances_ = SmallDistribution(weights);
    for (uint32_t i = 0; i < lane_count; ++i)
        peak_[i] = chances_.probability(i) * sharpness_[i] / (2 * pi * (1 - exp_of_negative(-2 * sharpness_[i])));
}

LobeMixture::LobeMixture(std::span<const Weighted> directions, uint32_t lobes, float evidence) {
    // Each lobe starts where the earlier ones leave the most weight far away.
    std::vector<float> gaps(directions.size(), 1);
    for (uint32_t i = 0; i < lane_count; ++i) {
        float total = 0;
        for (size_t j = 0; j < gaps.size(); ++j) total += gaps[j] * directions[j].weight;
        size_t chosen = 0;
        for (float left = total / 2;
             chosen + 1 < gaps.size() && (left -= gaps[chosen] * directions[chosen].weight) > 0;)
            ++chosen;
        const Vec3 start = directions[chosen].direction;
        set(i, start, 10);
        for (size_t j = 0; j < gaps.size(); ++j)
            gaps[j] = std::min(gaps[j], length_squared(directions[j].direction - start));
    }
    weigh(for_lanes([&](uint32_t i) { return i < lobes ? 1.f : 0.f; }));

    for (int iteration = 0; iteration < 8; ++iteration) {
        Lanes mass{};
        std::array<Lanes, 3> pull{};
        for (const Weighted& sample : directions) {
            const Lanes parts = terms(sample.direction);
            const float scale = sample.weight / (sum_of(parts) + 1e-20f);
            const Vec3 w = sample.direction * scale;
            mass = for_lanes([&](uint32_t i) { return mass[i] + parts[i] * scale; });
            pull[0] = for_lanes([&](uint32_t i) { return pull[0][i] + parts[i] * w.x; });
            pull[1] = for_lanes([&](uint32_t i) { return pull[1][i] + parts[i] * w.y; });
            pull[2] = for_lanes([&](uint32_t i) { return pull[2][i] + parts[i] * w.z; });
        }
        const float total = sum_of(mass);
        if (!(total > 0)) return;
        for (uint32_t i = 0; i < lobes; ++i) {
            const Vec3 sum{pull[0][i], pull[1][i], pull[2][i]};
            // Banerjee et al. 2005, with a prior that is worth a fraction of a sample.
            const float cosine = std::min(length(sum) / (mass[i] + 0.1f * total / evidence), 0.99999f);
            set(i, normalize_or(sum, {0, 0, 1}), cosine * (3 - sqr(cosine)) / (1 - sqr(cosine)));
        }
        weigh(for_lanes([&](uint32_t i) { return i < lobes ? mass[i] + total / evidence : 0.f; }));
    }
}

}  // namespace nacre
