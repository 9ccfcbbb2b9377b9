// What the plugins' declarations say, for people and for scripts.
#pragma once

#include <filesystem>
#include <string>

#include "app/console.h"

namespace nacre {

/// Every plugin with its parameters, in Markdown: the text of docs/reference.md.
std::string reference_page();
/// Renders the example of each BSDF, as NAME.jpg. Two read a file in scenes/data, under the current folder.
void write_reference_balls(const std::filesystem::path& folder, uint32_t samples, Console& console);

/// A line for each BSDF.
std::string bsdf_list();

/// Each BSDF with its traits and parameters.
std::string bsdf_list_json();

}  // namespace nacre
