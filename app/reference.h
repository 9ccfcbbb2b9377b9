// What the plugins' declarations say, for people and for scripts.
#pragma once

#include <string>

namespace nacre {

/// Every plugin with its parameters, in Markdown: the text of docs/reference.md.
std::string reference_page();

/// A line for each BSDF.
std::string bsdf_list();

/// Each BSDF with its traits and parameters.
std::string bsdf_list_json();

}  // namespace nacre
