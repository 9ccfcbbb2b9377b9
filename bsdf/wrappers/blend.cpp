// Weighted sums of BSDFs, and the hole that one of them blends with.
#include "bsdf/btdf/null_btdf.h"
#include "bsdf/registration.h"
#include "bsdf/wrappers/composite_bsdf.h"

namespace nacre {
namespace {

struct Null {
    void declare(Parameters&) {}
    static const Bsdf& build(Arena& arena) { return arena.make<NullBtdf>(); }
};

struct Blend {
    float weight = 0.5f;
    NestedBsdfs nested;

    void declare(Parameters& parameters) {
        parameters.add(weight, "weight", "the share of the second, clamped between 0 and 1").required();
        nested.declare(parameters, "the two to blend", {2, 2});
    }

    const Bsdf& build(Arena& arena) const { return CompositeBsdf::blend(nested[0], nested[1], weight, arena); }
};

struct Mask {
    float opacity = 0.5f;
    NestedBsdfs nested;

    void declare(Parameters& parameters) {
        parameters.add(opacity, "opacity", "the share that is not a hole, clamped between 0 and 1");
        nested.declare(parameters, "the solid part", {1, 1});
    }

    const Bsdf& build(Arena& arena) const {
        return CompositeBsdf::blend(Null::build(arena), nested[0], opacity, arena);
    }
};

struct Composite {
    std::span<const float> weights;
    NestedBsdfs nested;

    void declare(Parameters& parameters) {
        parameters.add(weights, "weights", "one for each BSDF; equal shares of 1 if left out", at_least(0));
        nested.declare(parameters, "the parts", at_least(1));
    }

    void prepare(const Preparation&) const {
        if (weights.empty() || weights.size() == nested.size()) return;
        throw InputError("'weights' has " + std::to_string(weights.size()) + " numbers for " +
                         std::to_string(nested.size()) + " BSDFs");
    }

    const Bsdf& build(Arena& arena) const {
        const auto parts = arena.make_array<CompositeBsdf::Part>(nested.size());
        for (size_t i = 0; i < parts.size(); ++i)
            parts[i] = {&nested[i], weights.empty() ? 1 / static_cast<float>(parts.size()) : weights[i]};
        return arena.make<CompositeBsdf>(parts);
    }
};

const BsdfRegistration<Composite> composite("composite", "a weighted sum of BSDFs");
const BsdfRegistration<Null> null("null", "lets all light straight through", {.delta = true});
const BsdfRegistration<Blend> blend("blendbsdf", "a mix of two BSDFs");
const BsdfRegistration<Mask> mask("mask", "a BSDF with holes in it", {.delta = true});

}  // namespace
}  // namespace nacre
