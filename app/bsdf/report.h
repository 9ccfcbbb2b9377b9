#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "app/bsdf/loaded_bsdf.h"
#include "app/console.h"

namespace nacre {

struct ReportRequest {
    std::vector<std::string> specs;
    /// This is empty, or PARAMETER=A..B, or ID.PARAMETER=A..B.
    std::string sweep;
    std::filesystem::path folder;
    /// The material balls take this many.
    uint32_t samples = 64;
    /// Renders the balls with wavelengths. That of a dispersive material always is.
    bool spectral = false;
    /// Legends take these in turn. By default a model goes by its spec, and a file by its name.
    std::vector<std::string> labels;
    /// If it is given, the report shows it too, and how each of the others differs from it.
    std::string target;
};

/// Writes index.html, each plot as SVG and CSV, and each ball as PNG. A BSDF that fails a check is still shown.
void write_bsdf_report(const ReportRequest& request, Console& console);
/// Takes these in place of the request's specs. If the request names a target, that is the last.
void write_bsdf_report(const ReportRequest& request, std::vector<workbench::Subject> subjects, Console& console);

namespace workbench {

/// Gives one for each subject, and no two alike: those that are given, and then short names.
std::vector<std::string> labels_of(std::span<const Subject> subjects, std::vector<std::string> given);

}  // namespace workbench

}  // namespace nacre
