#pragma once

#include "bsdf/layers/layer_stack.h"
#include "bsdf/phase_bsdf.h"
#include "core/medium/free_flight.h"
#include "core/medium/henyey_greenstein.h"

namespace nacre::media {

/// A straight stretch of a walk through a layer's medium.
struct LayerFlight {
    const LayeredBsdf::Level* medium;
    /// It starts this far down, as a share of the thickness.
    float depth;
    Vec3 direction;
};

/// Does what LayerStack::advance does, and lets the walker scatter on its way. It calls `on_flight(flight)` as each
/// stretch in a scattering medium begins, and `on_turn(direction, pdf)` with each new direction there.
template <class OnFlight, class OnTurn>
bool walk_on(const LayerStack& stack, Walker& walker, const BsdfSample& sample, Transport transport, Rng& rng,
             OnFlight on_flight, OnTurn on_turn) {
    LayerFlight flight{stack.scatterer(walker.level, sample.wi), sample.wi.z > 0 ? 1.f : 0.f, sample.wi};
    if (flight.medium == nullptr) return stack.advance(walker, sample, transport, walk_threshold, rng);

    const int upper_level = sample.wi.z > 0 ? walker.level - 1 : walker.level;
    const HenyeyGreenstein phase(flight.medium->scattering.g);
    walker.weight *= sample.weight;
    walker.eta *= sample.eta;
    while (true) {
        on_flight(flight);
        const float rise = flight.direction.z;
        const float room = (rise > 0 ? flight.depth : 1 - flight.depth) / std::max(std::abs(rise), 1e-7f);
        const FreeFlight<float> free(flight.medium->optical_depth, flight.medium->scattering.optical_depth,
                                     walker.weight);
        const Vec2 u = rng.uniform_2d();
        const float distance = std::min(free.sample(u.x, u.y), room);
        walker.weight *= free.weight(distance, distance < room);
        // A thick, white layer holds a few walks for very long, and they are thinned out as trapped ones are.
        const float cap = walker.collisions < 4096 ? 1 : 1 - 2 / static_cast<float>(walker.collisions);
        if (!LayerStack::survives(walker, transport, walk_threshold, cap, rng)) return false;
        if (!(distance < room)) break;

        ++walker.collisions;
        const Vec2 turn = rng.uniform_2d();
        const float cosine = phase.sample_cosine(turn.x);
        flight.depth = std::clamp(flight.depth - distance * rise, 0.f, 1.f);
        flight.direction = normalize(Frame::around(flight.direction).to_world(turned_by(cosine, turn.y)));
        on_turn(flight.direction, phase.pdf(cosine));
    }
    walker.level = flight.direction.z > 0 ? upper_level : upper_level + 1;
    walker.wo = -flight.direction;
    return true;
}

inline bool walk_on(const LayerStack& stack, Walker& walker, const BsdfSample& sample, Transport transport, Rng& rng) {
    return walk_on(stack, walker, sample, transport, rng, [](const LayerFlight&) {}, [](const Vec3&, float) {});
}

}  // namespace nacre::media
