#pragma once

#include <filesystem>
#include <string>

namespace nacre {

inline bool is_gzip(std::string_view bytes) { return bytes.starts_with("\x1F\x8B"); }

/// Throws an InputError if the file is damaged, or unpacks to more than 4 GiB.
std::string gunzip(const std::filesystem::path& path);

}  // namespace nacre
