// What Mitsuba's dictionaries need beside its XML: they give a plugin's type, and leave out its kind.
#pragma once

#include <map>

#include "core/scene/description.h"
#include "core/scene/diagnostics.h"

namespace nacre::mitsuba {

/// Throws an InputError that gives the nearest known type.
std::string kind_of_type(const std::string& type);

/// Replaces each node of the kind "ref" by the one whose id is its type, and translates the tree as a file's would be.
void finish_dictionary(const NodePtr& root, const std::map<std::string, NodePtr>& ids, Diagnostics& diagnostics);

}  // namespace nacre::mitsuba
