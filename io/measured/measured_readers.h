// Decoders of measured BSDFs. A fault is an InputError.

#pragma once

#include <filesystem>
#include <string_view>

#include "core/scene/measured_data.h"

namespace nacre {

MerlData read_merl(std::string_view bytes);
/// A negative value stands for one that was not measured.
std::string merl_bytes(const MerlData& data);
RglData read_rgl(std::string_view bytes);
KlemsData read_klems(std::string_view text);

/// Tells the format from the name: .binary, .bsdf or .xml.
MeasuredData read_measured(std::string_view bytes, const std::filesystem::path& name);

}  // namespace nacre
