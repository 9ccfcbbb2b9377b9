// An <array> refers to little-endian numbers in a file of their own, by `filename`, `offset`, `type` and `shape`.
#pragma once

#include <array>
#include <span>

#include "core/scene/array.h"
#include "io/mitsuba/xml_file.h"

namespace nacre::mitsuba {

/// They are in the order of memory::Array::Values.
inline constexpr std::array<std::string_view, 4> array_types{"uint8", "uint16", "uint32", "float32"};

std::shared_ptr<const memory::Array> read_array(const Element& element, const std::filesystem::path& file);

}  // namespace nacre::mitsuba
