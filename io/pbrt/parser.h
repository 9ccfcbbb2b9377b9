#pragma once

#include <deque>
#include <filesystem>

#include "core/scene/diagnostics.h"
#include "io/pbrt/directive.h"

namespace nacre::pbrt {

/// Gives a scene's directives in order. Those of an Include take its place, and those of an Import lie between an
/// AttributeBegin and an AttributeEnd. Files are sought in `folders`.
std::deque<Directive> parse(const std::filesystem::path& path, std::span<const std::string> folders,
                            Diagnostics& diagnostics);

}  // namespace nacre::pbrt
