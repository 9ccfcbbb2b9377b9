#pragma once

#include "core/scene/description.h"

namespace nacre::mitsuba {

/// Turns a medium, a volume or a phase function of Mitsuba 0.6 into Nacre's.
void upgrade_old_medium(Node& node);

/// In Mitsuba 0.6, a shape with a medium and no BSDF is invisible. The shape's references must have been resolved.
void upgrade_old_boundary(Node& shape);

}  // namespace nacre::mitsuba
