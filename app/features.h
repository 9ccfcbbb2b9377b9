#pragma once

#include <string>

namespace nacre {

/// Gives the version on a line of its own, and then what this build can do and which libraries it has.
std::string describe_build();

}  // namespace nacre
