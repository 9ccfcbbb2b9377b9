#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/colour/spectrum.h"

namespace nacre {

/// Curves with axes, to be written as a figure or as a table.
struct Plot {
    /// In a polar plot x is an angle in degrees, clockwise from the top, and y is a radius.
    enum class Axes { linear, logarithmic, polar, logarithmic_polar };

    struct Curve {
        std::string name;
        std::vector<std::array<double, 2>> points;
        bool dashed = false;
        /// Its place in the palette; by default its place among the curves.
        int colour = -1;
        /// These are empty, or the colours whose means the points have for y. If the channels of any curve differ, the
        /// figure tells channels apart by colour, and curves by their dashes.
        std::vector<Spectrum> channels;
    };

    std::string x_label;
    std::string y_label;
    Axes axes = Axes::linear;
    std::vector<Curve> curves;

    /// Black on white, in a palette that colour-blind readers can tell apart (Okabe and Ito 2008).
    std::string svg() const;

    /// A row for each point.
    std::string csv() const;
};

}  // namespace nacre
