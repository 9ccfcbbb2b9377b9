#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nacre::spectral {

/// Equal parts of a range of wavelengths, in each of which a film gathers the mean spectral radiance.
struct Bands {
    int count = 0;
    float shortest = 380;
    float longest = 780;

    /// Takes N or N:FROM-TO, in nanometres. Throws an InputError.
    static Bands parse(std::string_view text);

    /// Spells them as `parse` takes them.
    std::string text() const;

    float width() const { return (longest - shortest) / static_cast<float>(count); }
    float centre(int band) const { return shortest + (static_cast<float>(band) + 0.5f) * width(); }

    std::optional<int> band_of(float nanometres) const {
        if (!(nanometres >= shortest && nanometres < longest)) return std::nullopt;
        return std::min(static_cast<int>((nanometres - shortest) / width()), count - 1);
    }

    friend bool operator==(const Bands&, const Bands&) = default;
};

/// What some samples and their splats add to a film's bands, and to the layers whose sums follow those.
struct BandSamples {
    struct Sample {
        int x;
        int y;
        int band;
        float value;
    };

    std::vector<Sample> of_pixels;
    std::vector<Sample> of_splats;

    struct Coverage {
        int x;
        int y;
        uint32_t matte;
        uint32_t id;
        float value;
    };
    std::vector<Coverage> of_mattes;
};

}  // namespace nacre::spectral
