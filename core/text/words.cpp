#include "core/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "core/scene/input_error.h"

namespace nacre {
namespace {

char lower_letter(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

/// Levenshtein's distance, ignoring case.
size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j < row.size(); ++j) {
            const size_t replaced = diagonal + (lower_letter(letter) == lower_letter(b[j - 1]) ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
    const size_t first = text.find_first_not_of(whitespace);
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(whitespace) - first + 1);
}

std::string lower_case(std::string_view text) {
    std::string result(text);
    std::ranges::transform(result, result.begin(), lower_letter);
    return result;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b, {}, lower_letter, lower_letter);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> words;
    size_t start = text.find_first_not_of(separators);
    while (start != std::string_view::npos) {
        const size_t end = text.find_first_of(separators, start);
        words.push_back(text.substr(start, end - start));
        start = text.find_first_not_of(separators, end);
    }
    return words;
}

std::optional<double> to_number(std::string_view word) {
    if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
    double value = 0;
    const char* const last = std::to_address(word.end());
    const auto [end, error] = std::from_chars(std::to_address(word.begin()), last, value);
    if (error != std::errc{} || end != last) return std::nullopt;
    return value;
}

std::string_view comma_hint(std::string_view text) {
    return text.find(',') == std::string_view::npos ? "" : "; decimals take a point, as in 0.5";
}

double parse_number(std::string_view text) {
    const auto value = to_number(trim(text));
    if (value && std::isfinite(static_cast<float>(*value))) return *value;

    throw InputError(fmt::format("'{}' is not a{} number{}", text, value ? " finite" : "", comma_hint(text)));
}

std::vector<double> parse_numbers(std::string_view text) {
    std::vector<double> numbers;
    for (const std::string_view word : split(text, ", \t\r\n")) numbers.push_back(parse_number(word));
    return numbers;
}

bool parse_boolean(std::string_view text) {
    if (equal_ignoring_case(trim(text), "true")) return true;
    if (equal_ignoring_case(trim(text), "false")) return false;
    throw InputError(fmt::format("'{}' is neither true nor false", text));
}

std::string shell_word(std::string_view text) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyz0123456789_-+=.,/:@%";
    if (!text.empty() && lower_case(text).find_first_not_of(plain) == std::string::npos) return std::string(text);
    std::string word = "'";
    for (const char letter : text) word += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    return word + "'";
}

std::string suggest(std::string_view unknown, std::span<const std::string_view> known) {
    if (known.empty()) return "";
    const auto nearest = std::ranges::min_element(
        known, {}, [&](auto name) { return edit_distance(unknown.substr(0, 64), name.substr(0, 64)); });
    return fmt::format("did you mean '{}'?", *nearest);
}

}  // namespace nacre
