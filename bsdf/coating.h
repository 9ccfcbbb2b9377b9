#pragma once

#include "core/colour/spectrum.h"

namespace nacre {

/// A smooth boundary: the real index in front of it, and the complex index eta + i k behind.
struct Substrate {
    /// Stands for a perfect conductor.
    static constexpr float perfect_k = 1e4f;

    float outer = 1;
    Spectrum eta;
    Spectrum k;
};

/// Something on a boundary that changes how it divides light.
class Coating {
public:
    /// Shares of the flux.
    struct Split {
        Spectrum reflected;
        Spectrum transmitted;
        /// The reflection is sampled with this chance.
        float reflect_chance;
    };

    /// `cosine` is on the side that the light comes from, and is not negative.
    virtual Split split(float cosine, const Substrate& substrate, bool from_front) const = 0;

    /// Gives the same coating for a BSDF that works in RGB within a spectral render.
    virtual const Coating& as_rgb_coating() const { return *this; }

protected:
    ~Coating() = default;
};

}  // namespace nacre
