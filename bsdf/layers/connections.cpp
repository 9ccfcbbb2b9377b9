// The value of a stack. One walk starts from each of the two directions, and wherever both reach the same interface,
// that interface's f joins them. A path with k smooth bounces can be made in k ways, which the power heuristic weighs.
// Densities are compared per unit of étendue, which refraction and reflection leave unchanged.

#include "bsdf/layers/layer_stack.h"

namespace nacre {
namespace {

Transport reversed(Transport transport) {
    return transport == Transport::radiance ? Transport::importance : Transport::radiance;
}

/// A walker that has arrived at an interface with a smooth lobe.
struct Arrival {
    int level;
    Vec3 wo;
    Spectrum weight;
    /// The squared densities of the ways that join earlier on its walk, over that of joining here. They still lack
    /// the density of leaving this interface along wo.
    double earlier_ways;
};

double squared_density(const LayerStack& stack, int level, const Vec3& direction, float pdf) {
    return sqr(pdf / (double{direction.z} * sqr(stack.index(level, direction))));
}

/// Calls `visit` with each Arrival.
template <class Visit>
void walk(const LayerStack& stack, const Vec3& start, Transport transport, Rng rng, Visit visit) {
    double earlier_ways = 0;
    for (Walker walker = stack.enter(start); stack.holds(walker);) {
        const int level = walker.level;
        const Bsdf& interface = stack.interface(level);
        if (has(interface.lobes(), Lobe::smooth)) visit(Arrival{level, walker.wo, walker.weight, earlier_ways});
        BsdfContext context = stack.context(level, transport);
        context.rng = &rng;
        const auto sample = interface.sample(walker.wo, random_for_walk(rng), context);
        const Vec3 from = walker.wo;
        if (!sample || !stack.advance(walker, *sample, transport, walk_threshold, rng) || !stack.holds(walker)) return;
        if (sample->is_delta()) continue;
        context.transport = reversed(transport);
        if (earlier_ways > 0)
            earlier_ways *= squared_density(stack, level, from, interface.evaluate(sample->wi, from, context).pdf);
        earlier_ways = std::min((1 + earlier_ways) / squared_density(stack, level, sample->wi, sample->pdf), 1e200);
    }
}

Spectrum join(const LayerStack& stack, const Arrival& out, const Arrival& in, Transport transport) {
    const int level = out.level;
    const Bsdf& interface = stack.interface(level);
    const auto [f, pdf] = interface.evaluate(out.wo, in.wo, stack.context(level, transport));
    if (f.is_black()) return 0;
    double ways = 1;
    if (in.earlier_ways > 0) ways += in.earlier_ways * squared_density(stack, level, in.wo, pdf);
    if (out.earlier_ways > 0) {
        ways += out.earlier_ways *
                squared_density(stack, level, out.wo,
                                interface.evaluate(in.wo, out.wo, stack.context(level, reversed(transport))).pdf);
    }
    return out.weight * f * in.weight * static_cast<float>(1 / ways);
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
                if (in.level == out.level) sum += join(stack, out, in, context.transport);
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
