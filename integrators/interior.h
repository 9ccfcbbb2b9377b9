#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <span>

#include "core/medium/medium.h"

namespace nacre {

/// What a ray is inside of. Nesting keeps it up to date; the default is the open space around everything.
class Interior {
public:
    /// At most this many shapes with a priority may hold one point.
    static constexpr uint32_t deepest = 15;

    /// The share of light that is left after a distance, which may be infinite.
    Spectrum transmittance(float distance) const {
        // A path that has lost count must be reported as invalid, not rendered wrongly.
        if (has_overflowed_) return std::numeric_limits<float>::quiet_NaN();
        return medium_ != nullptr ? medium_->transmittance(distance) : 1;
    }

    /// If so, its transmittance is always 1.
    bool is_clear() const { return medium_ == nullptr && !has_overflowed_; }

    friend auto operator<=>(const Interior&, const Interior&) = default;

private:
    friend class Nesting;

    std::span<const uint32_t> shapes() const { return std::span(shapes_).first(count_); }

    void enter(uint32_t shape) {
        has_overflowed_ = has_overflowed_ || count_ == deepest;
        if (count_ < deepest) shapes_[count_++] = shape;
    }

    void leave(uint32_t shape) {
        for (uint8_t i = 0; i < count_; ++i) {
            if (shapes_[i] != shape) continue;
            shapes_[i] = shapes_[--count_];
            return;
        }
    }

    const Medium* medium_ = nullptr;
    /// The medium around all of the shapes.
    const Medium* outside_ = nullptr;
    std::array<uint32_t, deepest> shapes_{};
    uint8_t count_ = 0;
    bool has_overflowed_ = false;
};

}  // namespace nacre
