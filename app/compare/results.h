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
    int threads = 0;
    /// The 8-bit pictures take this, as --tonemap spells it.
    std::string tone_map;
    /// The strip enlarges these. By default it takes two places where the contestants differ most.
    std::vector<Window> insets;

    /// Lays them out for a terminal.
    std::string table() const;

    /// The EXR of each standing, without its folder.
    std::vector<std::string> image_names() const;

    /// Gives the file that keeps one run of the contestant with that image, counted from 0.
    static std::filesystem::path run_file(const std::string& image, size_t run);
    /// Those images and all that `write` makes, for contestants with these names.
    static std::vector<std::filesystem::path> files_of(const std::vector<std::string>& contestants,
                                                       const std::filesystem::path& folder, size_t runs = 0);

    /// Writes the tables, the plots, the 8-bit pictures and index.html. Throws an OutputError.
    void write(const std::filesystem::path& folder) const;
};

}  // namespace nacre
