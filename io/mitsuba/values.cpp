#include "io/mitsuba/values.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/colour/srgb.h"
#include "core/math/frame.h"
#include "core/scene/coercion.h"
#include "core/text/words.h"
#include "io/file_assets.h"
#include "io/mitsuba/curves.h"

namespace nacre::mitsuba {
namespace {

Vec3d triple(const std::string& text) { return as_vector(Untyped{text}); }

Spectrum colour(const Vec3d& channels) {
    const auto [red, green, blue] = Vec3(channels);
    return {red, green, blue};
}

/// Reads a `value`, or else `x`, `y` and `z`.
Vec3d coordinates(const Element& element, double missing) {
    if (const auto value = element.find("value")) {
        if (element.find("x") || element.find("y") || element.find("z"))
            throw InputError("give either a value or x, y and z, not both");
        return triple(*value);
    }
    const auto along = [&](std::string_view axis) {
        const auto text = element.find(axis);
        return text ? parse_number(*text) : missing;
    };
    return {along("x"), along("y"), along("z")};
}

Transform read_look_at(const Element& element) {
    element.allow_only("origin target up");
    const Vec3d origin = triple(element.require("origin"));
    const Vec3d forward = triple(element.require("target")) - origin;
    if (forward == Vec3d{}) throw InputError("its origin and target are the same point");
    const auto given_up = element.find("up");
    Vec3d up = given_up && !given_up->empty() ? triple(*given_up) : Vec3d{};
    if (up == Vec3d{}) up = Vec3d(Frame::around(Vec3(normalize(forward))).s);
    if (length(cross(up, forward)) <= 1e-9 * length(up) * length(forward))
        throw InputError("its up lies along the view");
    return look_along(origin, forward, up);
}

Transform read_step(const Element& element, Diagnostics& diagnostics) {
    const std::string tag = element.tag();
    if (tag == "lookat") return read_look_at(element);
    if (tag == "matrix") {
        element.allow_only("value");
        return transform_from_rows(parse_numbers(element.require("value")));
    }
    if (tag == "translate" || tag == "scale") {
        element.allow_only("value x y z");
        return tag == "scale" ? scaling(coordinates(element, 1)) : translation(coordinates(element, 0));
    }
    if (tag != "rotate") {
        throw InputError(fmt::format("a transform cannot hold <{}>; {}", tag,
                                     suggest(tag, split("translate scale rotate matrix lookat", " "))));
    }
    element.allow_only("value x y z angle");
    const Vec3d axis = coordinates(element, 0);
    if (axis == Vec3d{}) throw InputError("<rotate> needs an axis, such as y=\"1\"");
    if (std::abs(length(axis) - 1) > 1e-2) {
        diagnostics.warn(element.where(),
                         "a rotation's axis is not a unit vector, so it also distorts, as in Mitsuba 3");
    }
    return rotation(axis, parse_number(element.require("angle")));
}

Value read_spectrum(const Element& element, std::span<const std::string> folders) {
    element.allow_only("name value filename intent");
    if (const auto name = element.find("filename")) return read_spectrum_file(find_file(*name, folders));
    const std::string text = element.require("value");
    if (text.find(':') == std::string::npos) {
        const std::vector<double> numbers = parse_numbers(text);
        // Mitsuba 0.6 takes three numbers for RGB.
        return numbers.size() == 1 ? Value(SpectralCurve{{}, numbers[0]}) : colour(triple(text));
    }
    return parse_curve(text);
}

/// Three numbers, or #rrggbb.
Spectrum read_colour(const std::string& text) {
    if (!text.starts_with('#')) return colour(triple(text));
    if (text.size() != 7 || text.find_first_not_of("0123456789abcdefABCDEF", 1) != std::string::npos) {
        throw InputError(fmt::format("'{}' is not of the form #rrggbb", text));
    }
    return Spectrum::generate(
        [&](int channel) { return static_cast<float>(std::stoi(text.substr(1 + 2 * channel, 2), nullptr, 16)) / 255; });
}

}  // namespace

Transform read_transform(const Element& element, Diagnostics& diagnostics) {
    Transform transform;
    for (const Element& step : element.children())
        transform = blame(step.where(), "", [&] { return read_step(step, diagnostics); }) * transform;
    return transform;
}

Value read_value(const Element& element, std::span<const std::string> folders, Diagnostics& diagnostics) {
    const std::string tag = element.tag();
    if (tag == "transform") {
        element.allow_only("name");
        return read_transform(element, diagnostics);
    }
    if (!element.children().empty()) throw InputError(fmt::format("<{}> cannot hold other elements", tag));
    if (tag == "spectrum") return read_spectrum(element, folders);
    if (tag == "point" || tag == "vector") {
        element.allow_only("name value x y z");
        return coordinates(element, 0);
    }
    element.allow_only(tag == "rgb" || tag == "srgb" ? "name value intent" : "name value");
    std::string text = element.require("value");
    if (tag == "string") return text;
    if (tag == "boolean") return parse_boolean(text);
    if (tag == "rgb") return read_colour(text);
    if (tag == "srgb") return read_colour(text).map(srgb_to_linear);
    const double number = parse_number(text);
    if (tag == "integer" && number != std::floor(number))
        throw InputError(fmt::format("'{}' is not a whole number", text));
    return number;
}

std::string recipe_of(const Element& element) {
    std::string recipe;
    for (const Element& step : element.children()) {
        recipe += step.tag();
        for (const char* name : {"value", "x", "y", "z", "angle", "origin", "target", "up"}) {
            if (const auto text = step.find(name))
                recipe += fmt::format(" {}={}", name, fmt::join(parse_numbers(*text), ","));
        }
        recipe += ";";
    }
    return recipe;
}

}  // namespace nacre::mitsuba
