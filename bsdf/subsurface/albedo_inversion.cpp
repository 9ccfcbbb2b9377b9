#include "bsdf/subsurface/albedo_inversion.h"

#include <tbb/parallel_for.h>

#include "bsdf/phase_bsdf.h"
#include "core/scene/input_error.h"

namespace nacre::media {
namespace {

constexpr int steps = 256;
constexpr uint32_t batches = 64;
constexpr uint32_t walks_in_batch = 4096;
/// A walk that is still inside after this many collisions is taken to leave then.
constexpr uint32_t longest_walk = 1 << 14;

struct Tally {
    double entered = 0;
    /// This is the light that leaves after each number of collisions.
    std::vector<float> left = std::vector<float>(longest_walk + 1);
};

void walk(const Bsdf& boundary, const PhaseFunction& phase, Rng& rng, Tally& tally) {
    const auto meet_boundary = [&](const Vec3& wo) {
        const Vec2 direction = rng.uniform_2d();
        return boundary.sample(wo, {direction, rng.uniform()}, {.transport = Transport::importance, .rng = &rng});
    };
    const auto entry = meet_boundary({0, 0, 1});
    if (!entry || entry->wi.z >= 0) return;
    float weight = entry->weight.mean();
    tally.entered += weight;
    Vec3 direction = entry->wi;
    float depth = 0;
    uint32_t collisions = 0;
    while (collisions < longest_walk) {
        depth += direction.z * std::log(1 - rng.uniform());
        if (depth < 0) {
            const auto exit = meet_boundary(-direction);
            if (!exit) return;
            weight *= exit->weight.mean();
            if (exit->wi.z > 0) break;
            direction = exit->wi;
            depth = 0;
            continue;
        }
        const Vec2 u = rng.uniform_2d();
        direction = normalize(Frame::around(direction).to_world(turned_by(phase.sample_cosine(u.x), u.y)));
        ++collisions;
        // The share of walks that last falls only as the root of their length, so roulette halves them at each
        // fourfold.
        if (collisions >= 32 && std::has_single_bit(collisions) && std::countr_zero(collisions) % 2 == 1) {
            if (rng.uniform() < 0.5f) return;
            weight *= 2;
        }
    }
    tally.left[collisions] += weight;
}

}  // namespace

AlbedoInversion::AlbedoInversion(const Bsdf& boundary, const PhaseFunction& phase) : colours_(steps + 1) {
    std::vector<Tally> tallies(batches);
    tbb::parallel_for(0u, batches, [&](uint32_t batch) {
        Rng rng(Rng(batch).bits());
        for (uint32_t i = 0; i < walks_in_batch; ++i) walk(boundary, phase, rng, tallies[batch]);
    });
    Tally sum;
    for (const Tally& tally : tallies) {
        sum.entered += tally.entered;
        std::ranges::transform(sum.left, tally.left, sum.left.begin(), std::plus());
    }
    if (!(sum.entered > 0)) throw InputError("its boundary lets no light in");
    for (int step = 0; step <= steps; ++step) {
        const double albedo = 1 - sqr(1 - static_cast<double>(step) / steps);
        double light = 0;
        for (auto share = sum.left.rbegin(); share != sum.left.rend(); ++share) light = light * albedo + *share;
        colours_[step] = static_cast<float>(light / sum.entered);
    }
}

float AlbedoInversion::albedo_for(float colour) const {
    const auto above = std::ranges::upper_bound(colours_, colour);
    if (above == colours_.begin()) return 0;
    if (above == colours_.end() || colour >= 1) return 1;
    const float step = static_cast<float>(above - colours_.begin()) - (*above - colour) / (*above - above[-1]);
    return 1 - sqr(1 - step / steps);
}

}  // namespace nacre::media
