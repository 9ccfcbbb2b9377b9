#pragma once

#include <algorithm>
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

    /// The share of light that is left after a distance, which may be infinite. The medium must be homogeneous.
    Spectrum transmittance(float distance, const spectral::Wavelengths& wavelengths = {}) const {
        // A path that has lost count must be reported as invalid, not rendered wrongly.
        if (has_overflowed_) return std::numeric_limits<float>::quiet_NaN();
        return filling_.medium != nullptr ? filling_.medium->transmittance(distance, wavelengths) : 1;
    }

    /// If so, its transmittance is always 1.
    bool is_clear() const { return filling_.medium == nullptr && !has_overflowed_; }

    /// It is null in a vacuum, and for a path that has lost count.
    const Medium* medium() const { return has_overflowed_ ? nullptr : filling_.medium; }

    /// A heterogeneous medium moves with this instance, unless it is Hit::none.
    uint32_t instance() const { return filling_.instance; }

    /// Whether this medium fills it, or a shape that it lies in.
    bool holds(const Medium& one) const {
        return filling_.medium == &one ||
               std::ranges::any_of(shapes(), [&](const Member& member) { return member.filling.medium == &one; });
    }

    Interior replacing(const Medium& old, const Medium& other) const {
        Interior changed = *this;
        if (filling_.medium == &old) changed.filling_.medium = &other;
        for (Member& member : changed.shapes_) {
            if (member.filling.medium == &old) member.filling.medium = &other;
        }
        return changed;
    }

    friend auto operator<=>(const Interior&, const Interior&) = default;

private:
    friend class Nesting;

    struct Filling {
        const Medium* medium = nullptr;
        uint32_t instance = Hit::none;

        friend auto operator<=>(const Filling&, const Filling&) = default;
    };

    struct Member {
        uint32_t shape = 0;
        Filling filling;

        friend auto operator<=>(const Member&, const Member&) = default;
    };

    std::span<const Member> shapes() const { return std::span(shapes_).first(count_); }

    void enter(Member shape) {
        has_overflowed_ = has_overflowed_ || count_ == deepest;
        if (count_ < deepest) shapes_[count_++] = shape;
    }

    void leave(Member shape) {
        for (uint8_t i = 0; i < count_; ++i) {
            if (shapes_[i].shape != shape.shape || shapes_[i].filling.instance != shape.filling.instance) continue;
            shapes_[i] = shapes_[--count_];
            shapes_[count_] = {};
            return;
        }
    }

    Filling filling_;
    /// This lies around all of the shapes.
    Filling outside_;
    /// The ray came from this into a shape that keeps its surroundings, if it is in one.
    Filling surroundings_;
    bool has_surroundings_ = false;
    std::array<Member, deepest> shapes_{};
    uint8_t count_ = 0;
    bool has_overflowed_ = false;
};

}  // namespace nacre
