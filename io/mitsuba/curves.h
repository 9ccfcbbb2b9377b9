// Curves as Mitsuba writes them. A failure is an InputError.
#pragma once

#include <filesystem>
#include <string_view>

#include "core/colour/spectral_curve.h"

namespace nacre::mitsuba {

/// Takes pairs such as 400:0.1, 700:0.8.
SpectralCurve parse_curve(std::string_view text);

/// Each line holds a wavelength and a value, with spaces, a comma or a semicolon between them.
SpectralCurve read_spectrum_file(const std::filesystem::path& path);

}  // namespace nacre::mitsuba
