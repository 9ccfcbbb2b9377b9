// Reading the words and numbers that people type, whatever the locale.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace nacre {

inline constexpr std::string_view whitespace = " \t\r\n";

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);

/// The runs of characters between separators; none is empty.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// The whole of `word` as a number, which may be infinite or NaN.
std::optional<double> to_number(std::string_view word);

// These throw an InputError that quotes the text. Numbers must be finite.
double parse_number(std::string_view text);
/// Separated by commas or white space.
std::vector<double> parse_numbers(std::string_view text);
bool parse_boolean(std::string_view text);

/// The text as one word of a shell command, quoted if it needs to be.
std::string shell_word(std::string_view text);

/// "did you mean 'x'?", with the known name that is the fewest edits away. Empty where no name is known.
std::string suggest(std::string_view unknown, std::span<const std::string_view> known);

/// The end of a message about numbers that could not be read: empty, unless a comma may be the cause.
std::string_view comma_hint(std::string_view text);

}  // namespace nacre
