#include "integrators/guided/lobes.h"

#include <vector>

namespace nacre {

void LobeMixture::set(uint32_t lobe, const Vec3& mean, float sharpness) {
    x_[lobe] = mean.x;
    y_[lobe] = mean.y;
    z_[lobe] = mean.z;
    sharpness_[lobe] = std::clamp(sharpness, 0.5f, 5e3f);
}

void LobeMixture::weigh(const Lanes& weights) {
    chances_ = SmallDistribution(weights);
    for (uint32_t i = 0; i < lane_count; ++i)
        peak_[i] = chances_.probability(i) * sharpness_[i] / (pi * within_sphere(sharpness_[i]));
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
        set(i, start, 6);
        for (size_t j = 0; j < gaps.size(); ++j)
            gaps[j] = std::min(gaps[j], length_squared(directions[j].direction - start));
    }
    weigh(for_lanes([&](uint32_t i) { return i < lobes ? 1.f : 0.f; }));

    for (int iteration = 0; iteration < 8; ++iteration) {
        Lanes mass{};
        Lanes scatter{};
        std::array<Lanes, 3> pull{};
        for (const Weighted& sample : directions) {
            const Vec3 w = sample.direction;
            const Lanes parts = terms(w);
            const float scale = sample.weight / (sum_of(parts) + 1e-20f);
            // As for Student's t distribution, a distant sample pulls less.
            const Lanes grip =
                for_lanes([&](uint32_t i) { return 3 * parts[i] * scale / (1 + sharpness_[i] * drop(i, w)); });
            mass = for_lanes([&](uint32_t i) { return mass[i] + parts[i] * scale; });
            scatter = for_lanes([&](uint32_t i) { return scatter[i] + grip[i] * drop(i, w); });
            pull[0] = for_lanes([&](uint32_t i) { return pull[0][i] + grip[i] * w.x; });
            pull[1] = for_lanes([&](uint32_t i) { return pull[1][i] + grip[i] * w.y; });
            pull[2] = for_lanes([&](uint32_t i) { return pull[2][i] + grip[i] * w.z; });
        }
        const float total = sum_of(mass);
        if (!(total > 0)) return;
        for (uint32_t i = 0; i < lobes; ++i) {
            const Vec3 sum{pull[0][i], pull[1][i], pull[2][i]};
            // With a broad prior that is worth a fraction of a sample. The BSDF's samples cover the tails,
            // so a lobe does best when it is sharper than the likeliest one.
            constexpr float sharpening = 1.5f;
            const float prior = 0.1f * total / evidence;
            set(i, normalize_or(sum, {0, 0, 1}), sharpening * (mass[i] + prior) / (scatter[i] + prior));
        }
        weigh(for_lanes([&](uint32_t i) { return i < lobes ? mass[i] + total / evidence : 0.f; }));
    }
}

}  // namespace nacre
