// Which Nacre this is, and what it runs on.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace nacre {

std::string_view version();

/// The version and a hash of the library's file. Builds that differ may round differently.
std::string build_identity();

/// Of the Nacre library that is running, and of the compiler that built it.
std::filesystem::path library_path();
std::string_view compiler_path();

/// Whether the build runs on any processor of its family, or only on those as new as the one that it was tuned for.
bool is_portable_build();

std::string processor_name();
/// Gives only the name of its model, for people to read.
std::string processor_model();

}  // namespace nacre
