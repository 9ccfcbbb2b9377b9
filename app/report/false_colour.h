// Colours that stand for numbers. They run from 0 to 1, and are encoded for the display.
#pragma once

#include "core/texture/image.h"

namespace nacre::figures {

/// Runs from black through purple and orange to cream as the share goes from 0 to 1, growing steadily lighter.
Spectrum heat_colour(float share);

/// Runs from blue through white, at a half, to red.
Spectrum diverging_colour(float share);

/// Shows each pixel's mean from 0 to 1.
Picture heat_picture(Picture shares);

/// Shows the relative error, logarithmically from 1% to 100%.
Picture error_picture(Picture picture, const Picture& reference);

}  // namespace nacre::figures
