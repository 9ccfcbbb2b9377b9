#include "bsdf/layers/layered_bsdf.h"

#include "bsdf/layers/medium_walk.h"

namespace nacre {
namespace {

Lobe lobes_of(std::span<const LayeredBsdf::Level> levels) {
    Lobe any = Lobe::none;
    bool transmits = true;
    for (const auto& level : levels) {
        any = any | level.interface->lobes();
        if (&level != &levels.back() && !level.scattering.optical_depth.is_black()) any = any | Lobe::glossy_reflection;
        transmits = transmits && has(level.interface->lobes(), Lobe::transmission);
    }
    const bool bends =
        std::ranges::any_of(levels, [](const auto& level) { return level.interface->inner_ior() > 0; }) ||
        has(any, Lobe::delta_transmission);
    // Even rough interfaces are delta lobes between equal indices, which only a context reveals.
    const Lobe lobes = Lobe::delta_reflection | (bends ? Lobe::delta_transmission : Lobe::pass_through) |
                       (has(any, Lobe::smooth) ? Lobe::glossy_reflection | Lobe::glossy_transmission : Lobe::none);
    return Lobe::stochastic | (transmits ? lobes : lobes & Lobe::reflection);
}

/// The sample that a walker has become by leaving the stack.
BsdfSample exit_of(const Vec3& wo, const Walker& walker, Lobe kinds) {
    return {-walker.wo, 1, walker.weight, kinds & (same_side(wo, -walker.wo) ? Lobe::reflection : Lobe::transmission),
            walker.eta};
}

}  // namespace

LayeredBsdf::LayeredBsdf(std::span<Level> levels, float outer_ior)
    : Bsdf(lobes_of(levels)), levels_(levels), outer_ior_(outer_ior) {
    float index = 0;
    for (size_t level = 0; level < levels.size(); ++level) {
        if (const float own = levels[level].interface->inner_ior(); own > 0) {
            index = own;
            last_refracting_ = static_cast<int>(level);
        }
        levels[level].index = index;
    }
    if (index == 0) last_refracting_ = static_cast<int>(levels.size());
}

BsdfValue LayeredBsdf::evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& context) const {
    if (!has(lobes(), Lobe::smooth) || (!has(lobes(), Lobe::transmission) && !same_side(wo, wi))) return {};
    const LayerStack stack(*this, context);
    return {estimate_value(stack, wo, wi, context), approximate_pdf(stack, wo, wi, context.transport)};
}

std::optional<BsdfSample> LayeredBsdf::sample(const Vec3& wo, BsdfRandom u, const BsdfContext& context) const {
    const LayerStack stack(*this, context);
    Rng& rng = *context.rng;
    Walker walker = stack.enter(wo);
    bool is_delta = true;
    while (stack.holds(walker)) {
        const Bsdf& interface = stack.interface(walker.level);
        const auto sample = interface.sample(walker.wo, u, stack.context(walker.level, context.transport));
        if (!sample || !media::walk_on(stack, walker, *sample, context.transport, rng)) return std::nullopt;
        is_delta = is_delta && sample->is_delta() && walker.collisions == 0;
        // The stratified pair is kept for the first interface that has a use for it.
        if (has(interface.lobes(), Lobe::smooth)) u.direction = rng.uniform_2d();
        u.lobe = rng.uniform();
    }
    BsdfSample sample = exit_of(wo, walker, lobes() & (is_delta ? Lobe::delta : Lobe::smooth));
    if (!is_delta) sample.pdf = approximate_pdf(stack, wo, sample.wi, context.transport);
    return sample;
}

void LayeredBsdf::for_each_delta(const Vec3& wo, const BsdfContext& context, DeltaVisitor visit) const {
    const LayerStack stack(*this, context);
    // Parallel interfaces send all branches out along one of two directions, which are summed here.
    std::array<std::optional<BsdfSample>, 2> sums;
    const auto leave = [&](const BsdfSample& lobe) {
        auto& sum = sums[lobe.wi.z > 0 ? 0 : 1];
        if (sum && length_squared(sum->wi - lobe.wi) > 1e-8f) return visit(lobe);
        if (sum) sum->weight += lobe.weight;
        if (!sum) sum = lobe;
    };
    const auto follow = [&](const auto& self, const Walker& walker) -> void {
        if (!stack.holds(walker)) return leave(exit_of(wo, walker, lobes() & Lobe::delta));
        stack.interface(walker.level)
            .for_each_delta(walker.wo, stack.context(walker.level, context.transport), [&](const BsdfSample& lobe) {
                Walker branch = walker;
                if (stack.advance(branch, lobe, context.transport, 0.01f, *context.rng)) self(self, branch);
            });
    };
    follow(follow, stack.enter(wo));
    for (const auto& sum : sums) {
        if (sum) visit(*sum);
    }
}

void LayeredBsdf::anticipate(const BsdfContext& context) const {
    const LayerStack stack(*this, context);
    for (int level = 0; level < stack.size(); ++level)
        stack.interface(level).anticipate(stack.context(level, context.transport));
}

Spectrum LayeredBsdf::emitted(const Vec3& wo, const BsdfContext& context) const {
    const LayerStack stack(*this, context);
    Spectrum sum;
    for (Walker walker = stack.enter(wo); stack.holds(walker);) {
        const Bsdf& interface = stack.interface(walker.level);
        const BsdfContext here = stack.context(walker.level, Transport::radiance);
        sum += walker.weight * interface.emitted(walker.wo, here);
        const auto sample = interface.sample(walker.wo, random_for_walk(*context.rng), here);
        if (!sample || !media::walk_on(stack, walker, *sample, Transport::radiance, *context.rng)) break;
    }
    return sum;
}

}  // namespace nacre
