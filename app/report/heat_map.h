#pragma once

#include <string>
#include <vector>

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
    /// What the top of the scale stands for. The scale spans five decades.
    double brightest = 1;

    double coordinate(int index) const { return lowest + (highest - lowest) * (index + 0.5) / side; }

    std::string svg() const;
    std::string csv() const;
};

}  // namespace nacre
