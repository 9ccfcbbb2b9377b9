#pragma once

#include "app/compare/standing.h"

namespace nacre {

/// All that a comparison found.
struct Results {
    std::string scene;
    /// Such as "10s a run".
    std::string budget;
    size_t runs;
    /// Where the reference came from, in words.
    std::string reference_source;
    Ensemble reference;
    std::vector<Standing> standings;

    /// Lays them out for a terminal.
    std::string table() const;

    /// The EXR of each standing, without its folder.
    std::vector<std::string> image_names() const;

    /// Those images and all that `write` makes, for contestants with these names.
    static std::vector<std::filesystem::path> files_of(const std::vector<std::string>& contestants,
                                                       const std::filesystem::path& folder);

    /// results.json, results.csv, the plots and index.html. Throws an OutputError.
    void write(const std::filesystem::path& folder) const;
};

}  // namespace nacre
