#pragma once

#include <string_view>

#include "core/scene/scene_object.h"

namespace nacre::media {

/// How a medium shares out the light that it scatters, by the cosine of the angle through which the light turns. The
/// cosine is 1 for light that goes straight on. Values and densities are per unit solid angle.
class PhaseFunction : public SceneObject {
public:
    static constexpr std::string_view kind = "phase";

    /// It integrates to 1 over the sphere.
    virtual float evaluate(float cosine) const = 0;

    /// Turns a number in [0, 1) into a cosine. The azimuth is drawn evenly.
    virtual float sample_cosine(float u) const = 0;

    /// A function whose samples do not follow its value exactly says here what they follow.
    virtual float pdf(float cosine) const { return evaluate(cosine); }
};

}  // namespace nacre::media
