#pragma once

#include <string>

#include "integrators/guided/guide.h"
#include "integrators/session.h"

namespace nacre {

/// All that a checkpoint keeps of what `guided` has learned.
struct GuideState {
    /// This rises with any change to the layout of a Cell. What has another is learned again.
    static constexpr uint32_t layout = 3;

    /// How many rounds it has been prepared for.
    uint32_t rounds = 0;
    Guide guide;
    Allotment allotment;
    /// This is what the training has chosen. Bytes that end before it mean 1.
    uint32_t pixels_in_group = 1;

    std::string bytes() const;
    /// Gives nothing, unless the bytes have this layout and suit the crop.
    static GuideState from(std::string_view bytes, const Window& crop);
};

}  // namespace nacre
