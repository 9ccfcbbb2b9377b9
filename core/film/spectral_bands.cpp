#include "core/film/spectral_bands.h"

#include <fmt/format.h>

#include "core/colour/cie.h"
#include "core/scene/input_error.h"
#include "core/text/words.h"

namespace nacre::spectral {

Bands Bands::parse(std::string_view text) {
    // Each takes 8 bytes a pixel, and 24 where light is splatted.
    constexpr int most = 128;
    std::vector<double> numbers;
    for (const std::string_view word : split(text, ":- ")) numbers.push_back(to_number(word).value_or(0));
    if ((numbers.size() != 1 && numbers.size() != 3) || text.starts_with('-') ||
        !(numbers[0] >= 1 && numbers[0] <= most) || numbers[0] != std::floor(numbers[0])) {
        throw InputError(fmt::format(
            "'{}' should be a count of bands from 1 to {}, or that and a range, as in 30:400-700", text, most));
    }
    if (numbers.size() == 1) return {static_cast<int>(numbers[0])};
    if (!(numbers[1] >= cie::shortest_wavelength && numbers[2] <= cie::longest_wavelength &&
          numbers[2] - numbers[1] >= 0.1 * numbers[0])) {
        throw InputError(fmt::format("the bands of '{}' must rise, lie from {} to {} nm, and be at least 0.1 nm wide",
                                     text, cie::shortest_wavelength, cie::longest_wavelength));
    }
    return {static_cast<int>(numbers[0]), static_cast<float>(numbers[1]), static_cast<float>(numbers[2])};
}

std::string Bands::text() const { return fmt::format("{}:{}-{}", count, shortest, longest); }

}  // namespace nacre::spectral
