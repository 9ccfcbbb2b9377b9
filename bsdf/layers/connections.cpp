// The value of a stack. One walk starts from each of the two directions. Wherever both reach the same interface, its f
// joins them, and wherever both cross the same depth of a medium, its phase function does. A path with k smooth bounces
// can be made in k ways, which the power heuristic weighs. Densities are compared per unit of étendue, which refraction
// and reflection leave unchanged.

#include "bsdf/layers/medium_walk.h"

namespace nacre {
namespace {

Transport reversed(Transport transport) {
    return transport == Transport::radiance ? Transport::importance : Transport::radiance;
}

/// A walker that has arrived at an interface with a smooth lobe, or that sets out across a scattering medium.
struct Arrival {
    /// In a medium, this is the level of the interface above.
    int level;
    Vec3 wo;
    Spectrum weight;
    /// The squared densities of the ways that join earlier on its walk, over that of joining here. They still lack
    /// the density of leaving this place along wo.
    double earlier_ways;
    /// It is null at an interface.
    const LayeredBsdf::Level* medium;
    float depth;
};

double squared_density(float index, const Vec3& direction, float pdf) {
    return sqr(pdf / (std::max(std::abs(double{direction.z}), 1e-9) * sqr(index)));
}

/// Calls `visit` with each Arrival.
template <class Visit>
void walk(const LayerStack& stack, const Vec3& start, Transport transport, Rng rng, Visit visit) {
    double earlier_ways = 0;
    const auto bounce = [&](double backwards, double forwards) {
        earlier_ways = std::min((1 + earlier_ways * backwards) / forwards, 1e200);
    };
    for (Walker walker = stack.enter(start); stack.holds(walker);) {
        const int level = walker.level;
        const Bsdf& interface = stack.interface(level);
        if (has(interface.lobes(), Lobe::smooth))
            visit(Arrival{level, walker.wo, walker.weight, earlier_ways, nullptr, 0});

        BsdfContext context = stack.context(level, transport);
        context.rng = &rng;
        const auto sample = interface.sample(walker.wo, random_for_walk(rng), context);
        if (!sample) return;
        const float index = stack.index(level, sample->wi);
        const int medium_level = sample->wi.z > 0 ? level - 1 : level;
        if (medium_level < 0 || medium_level == stack.size() - 1) return;
        if (!sample->is_delta()) {
            context.transport = reversed(transport);
            const float backwards = earlier_ways > 0 ? interface.evaluate(sample->wi, walker.wo, context).pdf : 0;
            bounce(squared_density(stack.index(level, walker.wo), walker.wo, backwards),
                   squared_density(index, sample->wi, sample->pdf));
        }

        Vec3 heading;
        const auto on_flight = [&](const media::LayerFlight& flight) {
            heading = flight.direction;
            visit(Arrival{medium_level, -heading, walker.weight, earlier_ways, flight.medium, flight.depth});
        };
        const auto on_turn = [&](const Vec3& direction, float pdf) {
            bounce(squared_density(index, heading, pdf), squared_density(index, direction, pdf));
        };
        if (!media::walk_on(stack, walker, *sample, transport, rng, on_flight, on_turn)) return;
    }
}

Spectrum join_at_interface(const LayerStack& stack, const Arrival& out, const Arrival& in, Transport transport) {
    const int level = out.level;
    const Bsdf& interface = stack.interface(level);
    const auto [f, pdf] = interface.evaluate(out.wo, in.wo, stack.context(level, transport));
    if (f.is_black()) return 0;
    double ways = 1;
    if (in.earlier_ways > 0) ways += in.earlier_ways * squared_density(stack.index(level, in.wo), in.wo, pdf);
    if (out.earlier_ways > 0) {
        ways += out.earlier_ways *
                squared_density(stack.index(level, out.wo), out.wo,
                                interface.evaluate(in.wo, out.wo, stack.context(level, reversed(transport))).pdf);
    }
    return out.weight * f * in.weight * static_cast<float>(1 / ways);
}

/// The depth of the collision that joins them is integrated in closed form (Bitterli and d'Eon 2022).
Spectrum join_in_medium(const LayerStack& stack, const Arrival& out, const Arrival& in) {
    const auto highest = [](const Arrival& one) { return one.wo.z > 0 ? one.depth : 0.f; };
    const auto lowest = [](const Arrival& one) { return one.wo.z > 0 ? 1.f : one.depth; };
    const float top = std::max(highest(out), highest(in));
    const float bottom = std::min(lowest(out), lowest(in));
    if (!(top < bottom)) return 0;

    const auto secant = [](const Arrival& one) { return 1 / std::max(std::abs(one.wo.z), 1e-7f); };
    const auto length_via = [&](float depth) {
        return std::abs(depth - out.depth) * secant(out) + std::abs(depth - in.depth) * secant(in);
    };
    const float shortest = std::min(length_via(top), length_via(bottom));
    const float spread = std::abs(length_via(top) - length_via(bottom));
    const Spectrum mean_transmittance = out.medium->optical_depth.map([&](float sigma) {
        const float fall = sigma * spread;
        return std::exp(-sigma * shortest) * (fall > 1e-4f ? -std::expm1(-fall) / fall : 1);
    });

    const float phase = media::HenyeyGreenstein(out.medium->scattering.g).evaluate(-dot(out.wo, in.wo));
    const float index = stack.index(out.level, {0, 0, -1});
    const double ways = 1 + in.earlier_ways * squared_density(index, in.wo, phase) +
                        out.earlier_ways * squared_density(index, out.wo, phase);
    return out.weight * in.weight * out.medium->scattering.optical_depth * mean_transmittance *
           static_cast<float>(phase * (bottom - top) * secant(out) * secant(in) / ways);
}

}  // namespace

Spectrum estimate_value(const LayerStack& stack, const Vec3& wo, const Vec3& wi, const BsdfContext& context) {
    const Rng for_wo(context.rng->bits());
    const Rng for_wi(context.rng->bits());
    Spectrum sum;

    // The walk from wi has no bound on its length. It is stored a part at a time, and the other is replayed for each.
    std::array<Arrival, 24> stored;
    size_t count = 0;
    const auto join_stored = [&] {
        walk(stack, wo, context.transport, for_wo, [&](const Arrival& out) {
            for (const Arrival& in : std::span(stored).first(count)) {
                if (in.level != out.level || in.medium != out.medium) continue;
                sum += out.medium != nullptr ? join_in_medium(stack, out, in)
                                             : join_at_interface(stack, out, in, context.transport);
            }
        });
        count = 0;
    };
    walk(stack, wi, reversed(context.transport), for_wi, [&](const Arrival& in) {
        stored[count++] = in;
        if (count == stored.size()) join_stored();
    });
    if (count > 0) join_stored();
    return sum;
}

}  // namespace nacre
