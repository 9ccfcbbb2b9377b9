#include "core/scene/parameters.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstring>

#include "core/scene/description.h"

namespace nacre {
namespace {

std::string type_of(const float*) { return "number"; }
std::string type_of(const int*) { return "integer"; }
std::string type_of(const bool*) { return "boolean"; }
std::string type_of(const Spectrum*) { return "colour"; }
std::string type_of(const Vec3d*) { return "vector"; }
std::string type_of(const Transform*) { return "transform"; }
std::string type_of(const std::string_view*) { return "string"; }
std::string type_of(const std::span<const float>*) { return "list"; }
std::string type_of(const Texture* const*) { return "texture"; }
std::string type_of(const memory::Array* const*) { return "array"; }
std::string type_of(const Parameter::Choice& choice) { return fmt::format("{}", fmt::join(choice.names, "|")); }
std::string type_of(const Parameter::Nested&) { return "nested"; }
std::string type_of(const Parameter::Ignored&) { return "ignored"; }

std::string value_of(const auto&) { return ""; }
std::string value_of(float* number) { return fmt::format("{}", *number); }
std::string value_of(int* number) { return std::to_string(*number); }
std::string value_of(bool* flag) { return to_text(*flag); }
std::string value_of(Vec3d* vector) { return to_text(*vector); }
std::string value_of(std::string_view* text) { return std::string(*text); }
std::string value_of(std::span<const float>* list) { return fmt::format("{}", fmt::join(*list, ",")); }

std::string value_of(Spectrum* colour) {
    return *colour == (*colour)[0] ? fmt::format("{}", (*colour)[0]) : to_text(*colour);
}

std::string value_of(const Parameter::Choice& choice) {
    int index = 0;
    std::memcpy(&index, choice.field, sizeof index);
    return std::string(choice.names.at(index));
}

}  // namespace

std::string Range::describe() const {
    if (lowest == highest) return fmt::format("exactly {:g}", lowest);
    if (std::isinf(highest)) {
        if (std::isinf(lowest)) return "";
        return lowest == positive.lowest ? "above 0" : fmt::format("at least {:g}", lowest);
    }
    return fmt::format("from {:g} to {:g}", lowest, highest);
}

std::string Parameter::type_name() const {
    return std::visit([](const auto& held) { return type_of(held); }, field) + (list != nullptr ? " or list" : "");
}

std::string Parameter::value_text() const {
    return std::visit([](const auto& held) { return value_of(held); }, field);
}

Parameter& Parameters::add(Parameter::Field field, std::string_view name, std::string_view help, Range range) {
    return list_.emplace_back(Parameter{.field = std::move(field), .name = name, .help = help, .range = range});
}

}  // namespace nacre
