// Weighted sums of BSDFs, and the hole that one of them blends with.
#include "bsdf/btdf/null_btdf.h"
#include "bsdf/wrappers/composite_bsdf.h"
#include "bsdf/wrappers/composite_pack.h"

namespace nacre {
namespace {

class NullPack final : public BsdfPack {
public:
    using BsdfPack::BsdfPack;

    BsdfValuePack evaluate(const Vec3Pack& /*wi*/) const override { return {}; }
    DirectionPack sample(const Vec2Pack& /*u*/, Floats /*lobe*/) const override {
        return DirectionPack{-wo, lobe_pack(Lobe::pass_through), 1, {1, 1}}.where(!generic::is_grazing(wo));
    }
};

/// Takes `share` of the last nested BSDF, and the rest from what `make_first` gives.
template <class MakeFirst>
const BsdfPack& blend_pack(const PackInputs& at, Floats share, MakeFirst make_first) {
    share = clamp(share, 0, 1);
    auto& sum = at.points.make<CompositePack>(at);
    sum.add(1 - share, make_first);
    sum.add(share, [&]() -> auto& { return at.nested_at(at.nested.size() - 1); });
    return sum;
}

struct Null {
    void declare(Parameters&) {}
    static const Bsdf& build(Arena& arena) { return arena.make<NullBtdf>(); }
    static const BsdfPack& pack(const PackInputs& at) { return at.make<NullPack>(); }
};

struct Blend {
    float weight = 0.5f;
    NestedBsdfs nested;

    void declare(Parameters& parameters) {
        parameters.add(weight, "weight", "the share of the second, clamped between 0 and 1").required();
        nested.declare(parameters, "the two to blend", {2, 2});
    }

    const Bsdf& build(Arena& arena) const { return CompositeBsdf::blend(nested[0], nested[1], weight, arena); }
    const BsdfPack& pack(const PackInputs& at) const {
        return blend_pack(at, at(weight), [&]() -> auto& { return at.nested_at(0); });
    }
};

struct OpacityMask {
    float opacity = 0.5f;
    NestedBsdfs nested;

    void declare(Parameters& parameters) {
        parameters.add(opacity, "opacity", "the share that is not a hole, clamped between 0 and 1");
        nested.declare(parameters, "the solid part", {1, 1});
    }

    const Bsdf& build(Arena& arena) const {
        return CompositeBsdf::blend(Null::build(arena), nested[0], opacity, arena);
    }
    const BsdfPack& pack(const PackInputs& at) const {
        return blend_pack(at, at(opacity), [&]() -> auto& { return Null::pack(at); });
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

    float weight(size_t part) const { return weights.empty() ? 1 / static_cast<float>(nested.size()) : weights[part]; }

    const Bsdf& build(Arena& arena) const {
        const auto parts = arena.make_array<CompositeBsdf::Part>(nested.size());
        for (size_t i = 0; i < parts.size(); ++i) parts[i] = {&nested[i], weight(i)};
        return arena.make<CompositeBsdf>(parts);
    }

    const BsdfPack& pack(const PackInputs& at) const {
        auto& sum = at.points.make<CompositePack>(at);
        for (size_t i = 0; i < nested.size(); ++i) sum.add(weight(i), [&]() -> auto& { return at.nested_at(i); });
        return sum;
    }
};

const PackedBsdfRegistration<Composite> composite("composite", "a weighted sum of BSDFs");
const PackedBsdfRegistration<Null> null("null", "lets all light straight through", {.delta = true, .lossless = true});
const PackedBsdfRegistration<Blend> blend("blendbsdf", "a mix of two BSDFs", {.lossless = true});
const PackedBsdfRegistration<OpacityMask> mask("mask", "a BSDF with holes in it", {.delta = true, .lossless = true});

}  // namespace
}  // namespace nacre
