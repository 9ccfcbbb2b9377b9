#pragma once

#include <map>
#include <vector>

#include "core/simd/vectors.h"
#include "integrators/interior.h"

namespace nacre::wavefront {

/// Numbers the interiors that one thread's paths have been in, so that a lane can hold one. Open space is 0.
class InteriorTable {
public:
    InteriorTable() { number_of({}); }

    const Interior& operator[](uint32_t number) const { return interiors_[number]; }

    uint32_t number_of(const Interior& interior) {
        const auto [known, is_new] = numbers_.try_emplace(interior, static_cast<uint32_t>(interiors_.size()));
        if (is_new) interiors_.push_back(interior);
        return known->second;
    }

    /// This is the stage for media: it dims the light that has come along each segment.
    void attenuate(Uints interior, Floats distance, Mask wanted, SpectrumPack& light) const {
        (wanted && interior != 0).for_each([&](uint32_t lane) {
            const Interior& own = interiors_[interior[lane]];
            if (!own.is_clear()) light.set(lane, light[lane] * own.transmittance(distance[lane]));
        });
    }

private:
    std::vector<Interior> interiors_;
    std::map<Interior, uint32_t> numbers_;
};

}  // namespace nacre::wavefront
