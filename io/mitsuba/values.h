#pragma once

#include <span>

#include "core/scene/description.h"
#include "core/scene/diagnostics.h"
#include "io/mitsuba/xml_file.h"

namespace nacre::mitsuba {

inline constexpr std::string_view value_tags = "float integer boolean string rgb srgb spectrum point vector transform";

/// Reads an element with one of those tags. A spectrum's file is sought in `folders`.
Value read_value(const Element& element, std::span<const std::string> folders, Diagnostics& diagnostics);

/// The product of an element's children.
Transform read_transform(const Element& element, Diagnostics& diagnostics);

/// For a Property: the steps of a <transform> that has been read, however they are spaced and spelled. Otherwise empty.
std::string recipe_of(const Element& element);

}  // namespace nacre::mitsuba
