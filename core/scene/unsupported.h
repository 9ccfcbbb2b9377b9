// Names that Mitsuba knows. They are consulted after Nacre's own, to tell a missing feature from a slip of the pen.
#pragma once

#include <string_view>

namespace nacre {

bool is_unsupported_plugin(std::string_view kind, std::string_view type);
bool is_unsupported_parameter(std::string_view kind, std::string_view name);

/// Mitsuba has this parameter, but it changes no converged picture, so any plugin of the kind accepts it.
bool is_inert_parameter(std::string_view kind, std::string_view name);

}  // namespace nacre
