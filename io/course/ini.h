#pragma once

#include "io/course/tag.h"

namespace nacre {

/// The keys of all sections, as the children of one tag.
Tag read_ini(const std::filesystem::path& path);

}  // namespace nacre
