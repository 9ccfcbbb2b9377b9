// Turns a value of the scene description into the type that a parameter wants. Failures throw an InputError.
#pragma once

#include "core/scene/description.h"
#include "core/scene/parameters.h"

namespace nacre {

float as_number(const Value& value, const Parameter& parameter);
int as_integer(const Value& value, const Parameter& parameter);
Spectrum as_colour(const Value& value, const Parameter& parameter);
std::vector<float> as_list(const Value& value, const Parameter& parameter);
/// The position of the value among `names`, in any letter case.
int as_choice(const Value& value, std::span<const std::string_view> names);
bool as_boolean(const Value& value);
Vec3d as_vector(const Value& value);
Transform as_transform(const Value& value);
std::string as_string(const Value& value);

/// Takes the 16 numbers of a matrix, or the 9 of its linear part.
Transform transform_from_rows(std::span<const double> m);

}  // namespace nacre
