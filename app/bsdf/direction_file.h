#pragma once

#include <filesystem>
#include <vector>

namespace nacre::batch {

/// Each has three numbers for each pair.
struct DirectionPairs {
    std::vector<double> wo;
    std::vector<double> wi;
};

/// Each line holds wo and then wi, as six numbers between commas, semicolons or spaces. A # starts a comment. A first
/// line may name the columns wo_x to wi_z, which may then come in any order. Throws an InputError.
DirectionPairs read_direction_pairs(const std::filesystem::path& path);

}  // namespace nacre::batch
