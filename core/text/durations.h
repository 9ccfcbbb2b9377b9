#pragma once

#include <string>
#include <string_view>

namespace nacre {

/// The seconds in 90, 90s, 10m, 8h, 2d or 1h30m. Throws an InputError unless they are above 0.
double parse_duration(std::string_view text);

/// Writes it as in 4.2s, 3m 05s, 2h 10m or 3d 04h.
std::string format_duration(double seconds);

}  // namespace nacre
