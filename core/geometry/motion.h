#pragma once

#include <optional>
#include <vector>

#include "core/math/transform.h"
#include "core/scene/parameters.h"

namespace nacre {

class Builder;

/// The scene's times at which a ray's time is 0 and 1.
struct Shutter {
    float open = 0;
    float close = 0;
};

/// Lets a plugin with a `to_world` hold keyframes. The scene moves it, so the plugin itself does nothing with them.
void declare_keyframes(Parameters& parameters, Nodes& keyframes);

/// How an object moves while the shutter is open: a map of world space, which acts after its `to_world`.
class Motion {
public:
    /// Empty for a node with no keyframes. Between two, the origin moves along a line, the stretch changes linearly and
    /// the rotation takes the shorter way. Before the first and after the last, it rests.
    static std::optional<Motion> of(const Node& node, Shutter shutter, Builder& builder);

    /// The steps lie at even times from 0 to 1. Between them the matrix is interpolated, as Embree does it.
    const std::vector<Affine<float>>& steps() const { return steps_; }
    Affine<float> at(float time) const;

    /// The motion of something that `first` places.
    Motion after(const Affine<float>& first) const;
    /// Whether it only moves and turns.
    bool is_rigid() const;

private:
    std::vector<Affine<float>> steps_;
};

}  // namespace nacre
