#include "core/math/piecewise_linear.h"

#include <cmath>

namespace nacre::spectral {

PiecewiseLinear::PiecewiseLinear(std::span<const Knot> knots) {
    for (const Knot& knot : knots) {
        if (!knots_.empty() && !(knot.x > knots_.back().x)) continue;
        if (!knots_.empty()) {
            knots_.back().slope = (knot.y - knots_.back().y) / (knot.x - knots_.back().x);
            knots_.back().end = knot.x;
        }
        knots_.push_back({knot.x, knot.y});
    }
    // With eight cells to a piece the search seldom takes a step, and where the knots are even it never does.
    const auto cells = static_cast<float>(8 * (knots_.size() - 1));
    if (knots_.size() > 1) cells_per_unit_ = cells / (knots_.back().x - knots_.front().x);
    guide_.resize(cell_of(knots_.back().x) + 1);
    uint32_t knot = 0;
    for (uint32_t cell = 0; cell < guide_.size(); ++cell) {
        while (knot + 1 < knots_.size() && cell_of(std::nextafter(knots_[knot].end, knots_[knot].x)) < cell) ++knot;
        guide_[cell] = knot;
    }
}

}  // namespace nacre::spectral
