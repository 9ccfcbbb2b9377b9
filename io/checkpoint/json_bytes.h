// JSON holds only Unicode, but a file's name may be any bytes. A string that is not UTF-8 is stored as a NUL, which no
// name holds, and then its bytes in hexadecimal.
#pragma once

#include <nlohmann/json.hpp>

#include <string>

namespace nacre {

std::string dump_any_bytes(const nlohmann::json& value);
nlohmann::json parse_any_bytes(const std::string& text);

}  // namespace nacre
