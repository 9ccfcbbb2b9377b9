#pragma once

#include <string_view>

#include "core/math/vector.h"
#include "core/scene/scene_object.h"

namespace nacre {

/// A pixel filter, the product of one function of x and the same of y. It is importance-sampled (Ernst et al. 2006),
/// so a camera sample counts for one pixel alone.
class Filter : public SceneObject {
public:
    static constexpr std::string_view kind = "rfilter";

    struct Sample {
        /// The offset is from the pixel's centre, in pixels.
        Vec2 offset;
        /// Has a mean of 1, and is exactly 1 unless the filter has negative lobes.
        float weight = 1;
    };

    virtual Sample sample(Vec2 u) const = 0;

    struct Share {
        int pixel;
        float weight;
    };

    /// Along one axis, one of the pixels that light at this position counts for. For each of them, the weight times the
    /// chance is the filter's value.
    virtual Share pick_pixel(float position, float u) const = 0;
    /// Whether a pixel's first sample goes through its centre instead.
    virtual bool centres_first_sample() const { return false; }
};

}  // namespace nacre
