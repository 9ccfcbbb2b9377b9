#pragma once

#include <string>
#include <vector>

#include "core/colour/spectrum.h"

namespace nacre {

/// A value over a plane, in false colours on a logarithmic scale.
struct HeatMap {
    std::string title;
    std::string x_label;
    std::string y_label;
    /// Both axes have this range.
    double lowest;
    double highest;
    /// `side` x `side`, in rows from the lowest y. A NaN is left blank.
    int side;
    std::vector<float> values;
    /// What the top of the scale stands for, and how far down it goes.
    double brightest = 1;
    int decades = 5;
    /// These are empty, or the colours whose means the values are. Channels that differ get a panel each.
    std::vector<Spectrum> colours;
    /// Whether x grows with the square of the distance along its axis.
    bool has_quadratic_x = false;
    /// The values are then ratios, on a scale from a half to 2 that is white at 1.
    bool shows_ratios = false;

    double coordinate(int index) const { return lowest + (highest - lowest) * (index + 0.5) / side; }
    double x_coordinate(int index) const { return x_at((index + 0.5) / side); }
    double x_at(double share) const { return lowest + (highest - lowest) * (has_quadratic_x ? share * share : share); }

    std::string svg() const;
    std::string csv() const;
};

}  // namespace nacre
