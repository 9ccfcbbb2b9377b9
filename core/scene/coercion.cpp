#include "core/scene/coercion.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "core/colour/curves.h"
#include "core/text/words.h"

namespace nacre {
namespace {

[[noreturn]] void wrong_type(const Value& value, std::string_view wanted) {
    constexpr std::array<std::string_view, std::variant_size_v<Value>> names{
        "a number", "a boolean", "a string", "a vector", "a colour", "a spectrum", "a transform", "text"};
    throw InputError(fmt::format("expected {}, but found {}", wanted, names[value.index()]));
}

float in_range(float number, const Range& range) {
    if (!range.contains(number))
        throw InputError(fmt::format("{} is out of range: it must be {}", number, range.describe()));
    return number;
}

const std::string* text_in(const Value& value) {
    if (const auto* untyped = std::get_if<Untyped>(&value)) return &untyped->text;
    return std::get_if<std::string>(&value);
}

Vec3d one_or_three(std::string_view text) {
    const std::vector<double> numbers = parse_numbers(text);
    if (numbers.size() == 1) return {numbers[0], numbers[0], numbers[0]};
    if (numbers.size() == 3) return {numbers[0], numbers[1], numbers[2]};
    throw InputError(fmt::format("'{}' should be one number or three{}", text, comma_hint(text)));
}

float named_number(std::string_view name, std::span<const NamedNumber> table) {
    std::vector<std::string_view> names;
    for (const auto& [known, number] : table) {
        if (equal_ignoring_case(trim(name), known)) return number;
        names.push_back(known);
    }
    throw InputError(fmt::format("'{}' is neither a number nor a known name; {}", name, suggest(name, names)));
}

}  // namespace

float as_number(const Value& value, const Parameter& parameter) {
    if (const auto* number = std::get_if<double>(&value)) return in_range(static_cast<float>(*number), parameter.range);
    if (const auto* text = text_in(value)) {
        const bool is_name = !parameter.named_numbers.empty() && !to_number(trim(*text));
        const float number =
            is_name ? named_number(*text, parameter.named_numbers) : static_cast<float>(parse_number(*text));
        return in_range(number, parameter.range);
    }
    if (std::holds_alternative<Spectrum>(value) || std::holds_alternative<SpectralCurve>(value)) {
        const auto* curve = std::get_if<SpectralCurve>(&value);
        const Spectrum colour = as_colour(curve != nullptr ? spectral::extended(*curve) : value, parameter);
        return colour == colour[0] ? colour[0] : colour.mean();
    }
    wrong_type(value, "a number");
}

int as_integer(const Value& value, const Parameter& parameter) {
    const auto* text = text_in(value);
    if (text == nullptr && !std::holds_alternative<double>(value)) wrong_type(value, "an integer");
    const double number = text != nullptr ? parse_number(*text) : std::get<double>(value);
    if (number != std::floor(number)) throw InputError(fmt::format("{} is not a whole number", number));
    in_range(static_cast<float>(number), parameter.range);
    if (std::abs(number) > std::numeric_limits<int>::max()) throw InputError(fmt::format("{} is too large", number));
    return static_cast<int>(number);
}

Spectrum as_colour(const Value& value, const Parameter& parameter) {
    const auto checked = [&](Spectrum colour) {
        return colour.map([&](float channel) { return in_range(channel, parameter.range); });
    };
    if (const auto* colour = std::get_if<Spectrum>(&value)) return checked(*colour);
    if (const auto* number = std::get_if<double>(&value)) return checked(static_cast<float>(*number));
    if (const auto* curve = std::get_if<SpectralCurve>(&value)) {
        const Spectrum colour = parameter.is_emission ? curve->as_emission() : curve->as_reflectance();
        // A valid reflectance curve can lie outside the RGB gamut.
        return checked(curve->points.empty() ? colour : min(colour, static_cast<float>(parameter.range.highest)));
    }
    if (!std::holds_alternative<Untyped>(value) && !std::holds_alternative<Vec3d>(value)) wrong_type(value, "a colour");
    const auto [red, green, blue] = Vec3(as_vector(value));
    return checked({red, green, blue});
}

std::vector<float> as_list(const Value& value, const Parameter& parameter) {
    const auto* text = text_in(value);
    if (text == nullptr) return {as_number(value, parameter)};
    std::vector<float> list;
    for (const double number : parse_numbers(*text))
        list.push_back(in_range(static_cast<float>(number), parameter.range));
    return list;
}

int as_choice(const Value& value, std::span<const std::string_view> names) {
    const std::string text = as_string(value);
    const auto found = std::ranges::find_if(names, [&](auto name) { return equal_ignoring_case(trim(text), name); });
    if (found == names.end()) throw InputError(fmt::format("'{}' is not one of {}", text, fmt::join(names, ", ")));
    return static_cast<int>(found - names.begin());
}

bool as_boolean(const Value& value) {
    if (const auto* flag = std::get_if<bool>(&value)) return *flag;
    if (const auto* text = text_in(value)) return parse_boolean(*text);
    wrong_type(value, "a boolean");
}

Vec3d as_vector(const Value& value) {
    if (const auto* vector = std::get_if<Vec3d>(&value)) return *vector;
    if (const auto* untyped = std::get_if<Untyped>(&value)) return one_or_three(untyped->text);
    wrong_type(value, "a point or a vector");
}

Transform as_transform(const Value& value) {
    if (const auto* transform = std::get_if<Transform>(&value)) return *transform;
    const auto* untyped = std::get_if<Untyped>(&value);
    if (untyped == nullptr) wrong_type(value, "a transform");
    return transform_from_rows(parse_numbers(untyped->text));
}

std::string as_string(const Value& value) {
    if (text_in(value) == nullptr && !std::holds_alternative<double>(value)) wrong_type(value, "a string");
    return to_text(value);
}

Transform transform_from_rows(std::span<const double> m) {
    if (m.size() == 9) return {{m[0], m[3], m[6]}, {m[1], m[4], m[7]}, {m[2], m[5], m[8]}, {}};
    if (m.size() != 16)
        throw InputError(
            fmt::format("a matrix has 16 numbers or 9, not {}{}", m.size(), m.size() > 16 ? comma_hint(",") : ""));
    if (std::abs(m[12]) + std::abs(m[13]) + std::abs(m[14]) + std::abs(m[15] - 1) > 1e-5) {
        throw InputError(
            "a matrix's last row must be 0 0 0 1: write it by rows, with the translation in the last column");
    }
    return {{m[0], m[4], m[8]}, {m[1], m[5], m[9]}, {m[2], m[6], m[10]}, {m[3], m[7], m[11]}};
}

}  // namespace nacre
