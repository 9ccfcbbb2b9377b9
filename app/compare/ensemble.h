#pragma once

#include <span>
#include <vector>

#include "core/film/film_layout.h"
#include "core/texture/image.h"

namespace nacre {

/// What independent renders of one picture say together.
struct Ensemble {
    Picture mean;
    /// This is the variance of the mean. It is black where it is unknown.
    Picture variance;
    int runs = 1;
    /// How many times the variance of a region's sum is that of its pixels together; at least 1. Pixels that share
    /// photons or light paths err together.
    double correlation = 1;
    /// The third moment of the pixels over their variance: about what one firefly adds to the mean. A region that has
    /// had none of them is too dark, and its variance does not show it.
    double firefly = 0;

    /// Gives `correlation`, or more where the pixels near this one share their paths.
    double correlation_at(int x, int y) const;

    explicit Ensemble(std::span<const Picture> pictures);

    bool knows_noise() const { return runs > 1; }

private:
    /// There is one for each square of 32 x 32 pixels.
    std::vector<double> local_correlations_;
};

/// A picture cut into `side` x `side` regions, in rows; fewer where it has too few pixels.
std::vector<Window> regions_of(const Picture& picture, int side);

}  // namespace nacre
