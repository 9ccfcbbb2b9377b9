#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "app/console.h"

namespace nacre {

struct ReportRequest {
    std::vector<std::string> specs;
    /// KEY=A..B, or empty.
    std::string sweep;
    std::filesystem::path folder;
    /// The material balls take this many.
    uint32_t samples = 64;
    /// Renders the balls with wavelengths. That of a dispersive material always is.
    bool spectral = false;
};

/// Writes index.html, each plot as SVG and CSV, and each ball as PNG. A BSDF that fails a check is still shown.
void write_bsdf_report(const ReportRequest& request, Console& console);

}  // namespace nacre
