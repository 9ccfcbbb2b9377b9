#pragma once

#include <string_view>

namespace nacre {

/// Whether the first release had a built-in of this name. No outside plugin can then have been using it.
bool is_in_first_release(std::string_view kind, std::string_view name);

}  // namespace nacre
