// Mitsuba's blends, and the hole that one of them blends with.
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

const BsdfRegistration<Null> null("null", "lets all light straight through", {.delta = true});
const BsdfRegistration<Blend> blend("blendbsdf", "a mix of two BSDFs");
const BsdfRegistration<Mask> mask("mask", "a BSDF with holes in it", {.delta = true});

}  // namespace
}  // namespace nacre
