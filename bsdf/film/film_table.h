#pragma once

#include "bsdf/film/film_stack.h"

namespace nacre {

/// A FilmStack on one substrate, tabulated over the angle and over a range of scales of its thickness.
class FilmTable {
public:
    struct Extent {
        float least_scale;
        float most_scale;
        /// 1 where the two are the same.
        int scales;
        int angles;
        bool has_back;
    };

    FilmTable(const FilmStack& films, const Substrate& substrate, const Extent& extent);

    /// Air and a vacuum count as the same.
    bool covers(const Substrate& substrate, float scale) const;
    Coating::Split split(float cosine, bool from_front, float scale) const;

private:
    /// The far index over the near one where light can be totally reflected, and otherwise 1.
    float critical_sine(bool from_front) const { return critical_sines_[from_front ? 0 : 1]; }
    size_t index_of(bool from_front, int scale, int angle) const {
        return (static_cast<size_t>(from_front ? 0 : extent_.scales) + scale) * (extent_.angles + 1) + angle;
    }

    Substrate substrate_;
    Extent extent_;
    std::array<float, 2> critical_sines_{1, 1};
    /// These count the steps of the angle on the front and on the back.
    std::array<int, 2> steps_{};
    /// Reflected and transmitted.
    std::vector<std::pair<Spectrum, Spectrum>> entries_;
};

}  // namespace nacre
