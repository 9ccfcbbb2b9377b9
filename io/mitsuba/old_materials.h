#pragma once

#include "core/scene/description.h"
#include "core/scene/diagnostics.h"

namespace nacre::mitsuba {

/// Rebuilds Mitsuba 0.6's compound BSDFs from Nacre's own. `phong` and `ward` are meant so only in an old file. The
/// node's children may still be references.
void rebuild_old_material(Node& node, bool is_old_file, Diagnostics& diagnostics);

}  // namespace nacre::mitsuba
