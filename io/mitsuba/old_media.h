#pragma once

#include "core/scene/description.h"

namespace nacre::mitsuba {

/// Turns a medium, a volume or a phase function of Mitsuba 0.6 into Nacre's.
void upgrade_old_medium(Node& node);

}  // namespace nacre::mitsuba
