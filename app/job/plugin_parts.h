// The parts of a fingerprint that stand for outside plugins.
#pragma once

#include "core/scene/fingerprint.h"

namespace nacre {

/// Adds a part for each outside plugin that the scene names. It holds the file's hash and the interface's number.
void add_plugin_parts(const SceneDescription& scene, Fingerprint& parts);

/// A plugin must be built again for each new interface, so its file cannot be held to its hash then. This gives `parts`
/// the values that `others` has for such plugins, or for any plugin if `even_if_changed`, and returns a warning for
/// each.
std::vector<std::string> accept_rebuilt_plugins(Fingerprint& parts, const Fingerprint& others, bool even_if_changed);

/// Afterwards any build of each plugin counts as one for another interface, and so is accepted.
void forget_plugin_files(Fingerprint& parts);

}  // namespace nacre
