// Jakob and Hanika 2019, "A Low-Dimensional Function Space for Efficient Spectral Upsampling", for one path or a pack.
#pragma once

#include "core/colour/wavelengths.h"

namespace nacre::spectral {

/// Holds the coefficients of the polynomial for a grid of colours. There is a cube for each channel that may be the
/// largest, and its axes are that channel and the other two over it.
class RgbToSpectrumTable {
public:
    static constexpr uint32_t side = 32;
    /// Darker colours are scaled up to this one, since their spectra differ in little but their size.
    static constexpr float darkest = 0.25f;

    /// The first call fits it, in about 30 ms.
    static const RgbToSpectrumTable& get();

    /// Gives the place of a number from 0 to 1 on an axis. The nodes crowd at both ends, where coefficients grow fast.
    template <class Real>
    static Real position_of(Real value) {
        using generic::sqrt;
        const Real rise = sqrt(value);
        return rise / (rise + sqrt(1 - value)) * (side - 1);
    }

    /// The polynomial's argument runs from -1 to 1 across the visible range.
    template <class Value>
    static Value argument_of(const Value& nanometres) {
        return (nanometres - 595) * (1.f / 235);
    }

    const Spectrum& operator[](uint32_t index) const { return coefficients_[index]; }

private:
    RgbToSpectrumTable();

    std::vector<Spectrum> coefficients_;
};

/// A parabola in the wavelength, which a sigmoid squeezes into a range.
template <class Real>
struct SigmoidSpectrum {
    using Color = generic::Color<Real>;

    /// They rise from the constant one.
    Color coefficients;
    Real scale;
    Real offset;

    /// Under D65 it has this colour. Any type but an albedo is taken as unbounded.
    static SigmoidSpectrum of(const Color& rgb, SpectrumType type) {
        using namespace generic;
        using Table = RgbToSpectrumTable;
        const auto [red, green, blue] = channels_of(rgb);
        const Real offset = min(min(min(red, green), blue), 0);
        const Real largest = max(rgb.largest() - offset, 1e-30f);
        const Real height = type == SpectrumType::albedo ? clamp(largest, Table::darkest, 1) : 0.5f;
        const Bool<Real> is_red = red >= green && red >= blue;
        const Bool<Real> is_green = green >= blue;
        const auto across = [&](Real channel) { return Table::position_of(clamp((channel - offset) / largest, 0, 1)); };
        const std::array position{across(select(is_red, green, select(is_green, blue, red))),
                                  across(select(is_red, blue, select(is_green, red, green))),
                                  Table::position_of((height - Table::darkest) / (1 - Table::darkest))};

        Index<Real> first = select(is_red, 0u, select(is_green, Index<Real>(1), 2u));
        std::array<Real, 3> share{};
        for (size_t axis = 0; axis < 3; ++axis) {
            const Index<Real> below = min(to_index(position[axis]), Table::side - 2);
            first = first * Table::side + below;
            share[axis] = position[axis] - to_real(below);
        }
        const Table& table = Table::get();
        const auto node = [&](uint32_t step) __attribute__((always_inline)) {
            return look_up_color(first, [&](uint32_t index) { return table[index + step]; });
        };
        const auto edge = [&](uint32_t step) { return mix(node(step), node(step + 1), share[2]); };
        const auto face = [&](uint32_t step) { return mix(edge(step), edge(step + Table::side), share[1]); };
        // A grey is flat to the last bit, so that a white furnace holds. A NaN travels on in the offset, to be
        // reported.
        const Bool<Real> is_grey = red == green && red == blue;
        return {mix(face(0), face(Table::side * Table::side), share[0]), select(is_grey, 0, largest / height),
                select(is_grey, red, offset + 0 * rgb.mean())};
    }

    Color at(const Color& nanometres) const {
        using generic::channels_of;
        const auto [constant, linear, quadratic] = channels_of(coefficients);
        const Color t = RgbToSpectrumTable::argument_of(nanometres);
        const Color x = (t * quadratic + linear) * t + constant;
        return (x / sqrt(x * x + 1) + 1) * (0.5f * scale) + offset;
    }
};

/// Gives the spectrum of SpectrumType::absorption. Daylight's parts below 490 nm, above 588 nm and between them come
/// nearest to the primaries of sRGB.
template <class Color>
Color in_three_bands(const Color& rgb, const Color& nanometres) {
    using generic::channels_of;
    const auto [red, green, blue] = channels_of(rgb);
    const auto past = [&](float edge) { return min(max((nanometres - edge) * 0.1f + 0.5f, Color(0)), Color(1)); };
    return Color(blue) * (1 - past(490)) + Color(green) * (past(490) - past(588)) + Color(red) * past(588);
}

}  // namespace nacre::spectral
