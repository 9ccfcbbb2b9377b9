// A plugin declares its parameters once, in a struct of plain values:
//
//     struct Settings {
//         float exponent = 30;
//         void declare(Parameters& parameters) { parameters.add(exponent, "exponent", "sharpness", {0, 1e5}); }
//     };
//
// Parsing, texturing, error messages, the reference pages and the tests' sweeps all come from that declaration.
#pragma once

#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/colour/wavelengths.h"
#include "core/math/transform.h"
#include "core/scene/array.h"

namespace nacre {

class Texture;
struct Node;

/// The values that a number, or each channel of a colour, may take.
struct Range {
    double lowest = -std::numeric_limits<double>::infinity();
    double highest = std::numeric_limits<double>::infinity();

    /// Compared as floats, so that a limit such as 0.001 is itself allowed.
    bool contains(float value) const {
        return value >= static_cast<float>(lowest) && value <= static_cast<float>(highest);
    }
    /// Writes it as in "from 0 to 1". A range with no limit gives nothing.
    std::string describe() const;
};

constexpr Range at_least(double lowest) { return {.lowest = lowest}; }
inline constexpr Range unit_range{0, 1};
inline constexpr Range positive = at_least(std::numeric_limits<float>::min());

/// A word that stands for a number, such as "water" for an index of refraction.
struct NamedNumber {
    std::string_view name;
    float value;
};

/// The nodes of one kind that are nested in a plugin, in order.
using Nodes = std::span<const Node* const>;

struct Parameter {
    /// An enumeration of the plugin's, whose values count up from 0 in the order of the names.
    struct Choice {
        void* field;
        std::vector<std::string_view> names;
    };
    /// Takes the nested nodes of a kind, whatever their names; the range limits how many.
    struct Nested {
        Nodes* field;
        std::string_view kind;
    };
    /// Accepted for the sake of Mitsuba's scenes, where it changes only the noise or the speed.
    struct Ignored {};

    /// Views and pointers refer to memory that lives as long as the scene.
    using Field =
        std::variant<float*, int*, bool*, Spectrum*, Vec3d*, Transform*, std::string_view*, std::span<const float>*,
                     const Texture**, Choice, Nested, Ignored, const memory::Array**>;

    Field field;
    std::string_view name;
    std::string_view help;
    Range range;

    bool is_required = false;
    bool is_emission = false;
    bool is_constant = false;
    std::string_view fallback;
    std::span<const NamedNumber> named_numbers;
    bool* was_given = nullptr;
    std::span<const float>* list = nullptr;
    const spectral::Curve** kept_curve = nullptr;
    bool is_absorption = false;
    bool is_read_spectrally = false;

    Parameter& required() { return with(is_required, true); }
    /// A spectral curve is then light, not a reflectance under daylight.
    Parameter& emission() { return with(is_emission, true); }
    /// Refuses a texture.
    Parameter& constant() { return with(is_constant, true); }
    /// Where the scene leaves this parameter out, the one of that name stands in.
    Parameter& otherwise(std::string_view other) { return with(fallback, other); }
    Parameter& named(std::span<const NamedNumber> names) { return with(named_numbers, names); }
    /// Records whether the scene gave it.
    Parameter& given(bool& flag) { return with(was_given, &flag); }

    /// Lets a number be several. They then go to `numbers`, which otherwise stays empty.
    Parameter& or_list(std::span<const float>& numbers) { return with(list, &numbers); }

    /// Where a spectral scene gives a curve for this colour, `curve` points to it. A BSDF has no need of this.
    Parameter& keep_curve(const spectral::Curve*& curve) { return with(kept_curve, &curve); }

    /// A colour is then a coefficient of absorption, whose clearest channel must stay clear.
    Parameter& absorption() { return with(is_absorption, true); }
    /// Says of a texture that it is read by `spectral_colour`, so that a curve in it is kept.
    Parameter& read_spectrally() { return with(is_read_spectrally, true); }

    /// "number", "colour", "beckmann|ggx" and so on.
    std::string type_name() const;
    /// The field's present value, which in a fresh struct is the default. Empty where there is none to show.
    std::string value_text() const;

private:
    template <class T>
    Parameter& with(T& member, T value) {
        member = value;
        return *this;
    }
};

/// Collects a declaration. A reference that a call returns is valid until the next call.
class Parameters {
public:
    Parameter& add(Parameter::Field field, std::string_view name, std::string_view help, Range range = {});

    template <class T>
        requires std::is_constructible_v<Parameter::Field, T*>
    Parameter& add(T& field, std::string_view name, std::string_view help, Range range = {}) {
        return add(Parameter::Field(&field), name, help, range);
    }

    template <class Enum>
    Parameter& choice(Enum& field, std::string_view name, std::string_view help, std::vector<std::string_view> names) {
        static_assert(std::is_same_v<std::underlying_type_t<Enum>, int>);
        return add(Parameter::Choice{&field, std::move(names)}, name, help);
    }

    Parameter& nested(Nodes& field, std::string_view kind, std::string_view help, Range count) {
        return add(Parameter::Nested{&field, kind}, kind, help, count);
    }

    void ignore(std::string_view name) { add(Parameter::Ignored{}, name, ""); }

    const std::vector<Parameter>& list() const { return list_; }

private:
    std::vector<Parameter> list_;
};

}  // namespace nacre
