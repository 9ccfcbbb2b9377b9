#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace nacre::spectral {

/// A function that is linear between its knots, and 0 outside them. A guide table finds the piece in constant time
/// (Chen and Asau 1974).
class PiecewiseLinear {
public:
    struct Knot {
        float x;
        float y;
        /// These are those of the piece which starts here. The constructor fills them in.
        float slope = 0;
        float end = std::numeric_limits<float>::infinity();

        float extended_to(float place) const { return y + slope * (place - x); }
    };

    /// There must be a knot. One whose x does not rise is dropped.
    explicit PiecewiseLinear(std::span<const Knot> knots);

    float operator()(float x) const {
        return x >= knots_.front().x && x <= knots_.back().x ? piece(x).extended_to(x) : 0;
    }

    /// Gives the last knot at or before x, which must lie within them.
    const Knot& piece(float x) const {
        const Knot* knot = &knots_[guide_[cell_of(x)]];
        while (knot->end <= x) ++knot;
        return *knot;
    }

    std::span<const Knot> knots() const { return knots_; }

private:
    friend struct WavelengthPack;

    uint32_t cell_of(float x) const { return static_cast<uint32_t>((x - knots_.front().x) * cells_per_unit_); }

    std::vector<Knot> knots_;
    std::vector<uint32_t> guide_;
    float cells_per_unit_ = 0;
};

}  // namespace nacre::spectral
