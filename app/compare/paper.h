// The figures and the table of a comparison that go into a paper.
#pragma once

#include "app/compare/results.h"

namespace nacre::paper {

/// Lists what `write` makes, without the folder, for contestants with these images.
std::vector<std::filesystem::path> files_for(std::span<const std::string> images);

/// Throws an OutputError.
void write(const Results& results, const std::filesystem::path& folder);

}  // namespace nacre::paper
