#pragma once

#include "io/pbrt/context.h"

namespace nacre::pbrt {

class Media {
public:
    explicit Media(Context& context) : context_(context) {}

    // These are null for a vacuum, and under an integrator of pbrt's that ignores media.
    NodePtr inside(const GraphicsState& state) {
        return state.media == nullptr ? nullptr : named(state.media->strings.front(), *state.media);
    }
    NodePtr outside(const GraphicsState& state) {
        return state.media == nullptr ? nullptr : named(state.media->strings.back(), *state.media);
    }

private:
    NodePtr named(const std::string& name, const Directive& use);

    Context& context_;
    std::map<const Entity*, NodePtr> known_;
};

/// Reads `sigma_a`, `sigma_s`, `scale` and `g`. A preset replaces the first two, which are otherwise by default those
/// of milk or else 1.
Draft homogeneous_medium(const Directive& directive, const std::string& preset, bool is_milk, const Context& context);

}  // namespace nacre::pbrt
