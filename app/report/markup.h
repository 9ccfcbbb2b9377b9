#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/texture/image.h"

// Putting text and pictures into pages and tables, so that a user's text stays text.

namespace nacre {

/// The result is safe in an element or an attribute of HTML or SVG.
std::string escape_markup(std::string_view text);

/// The result is plain text in LaTeX, on one line.
std::string escape_latex(std::string_view text);

/// Quoted, and with an apostrophe before what a spreadsheet would take for a formula.
std::string csv_cell(std::string_view text);

/// Letters, digits and a few signs, so that it can be part of a file's name on any system.
std::string file_name_of(std::string_view text);

/// The page with this JSON in place of its @DATA@, which stands in a <script type="application/json">.
std::string page_with_data(std::string_view page, std::string_view json);

/// In base64, four bytes a pixel: three mantissas and a shared exponent (Ward 1991). Negative values become 0.
std::string encode_for_page(const Picture& picture);

/// Throws an OutputError.
void make_folder(const std::filesystem::path& folder);

}  // namespace nacre
