#pragma once

#include <optional>
#include <string>

#include "app/compare/ensemble.h"

namespace nacre {

/// Whether an integrator's picture differs from the reference by more than the noise of the two explains.
struct Verdict {
    struct Region {
        Window window;
        /// This is a share of the reference, in the channel that differs most surely.
        double difference;
        /// The difference over the largest that noise explains, so that beyond 1, either way, it is significant.
        double excess;
    };

    /// Empty where there were not enough samples to tell.
    std::optional<bool> biased;
    /// The smallest error, as a share of the whole picture, that would probably have been found.
    double detectable = 0;
    /// They run from the whole picture down to the finest grid.
    std::vector<Region> regions;
    size_t worst = 0;

    /// One line for a person.
    std::string text() const;
};

/// Tests each channel of each region with Welch's t. Over all of them, the chance of a false alarm is at most 1%, as
/// far as the runs have seen the noise.
Verdict judge(const Ensemble& contestant, const Ensemble& reference);

}  // namespace nacre
