#pragma once

#include "core/colour/rgb_to_spectrum.h"
#include "core/simd/rows.h"

namespace nacre::spectral {

/// Holds the Wavelengths of a pack of paths. The default is RGB, where only `operator[]` may be used.
struct WavelengthPack {
    SpectrumPack nanometres;
    /// The hero is in the low two bits.
    Uints state = 0;

    /// Takes the lanes from a list, in which none is terminated.
    static WavelengthPack gather(std::span<const Wavelengths> all, Uints index) {
        const Columns columns = gather_quads([&](uint32_t lane) { return quad_at(&all[index[lane]]); });
        return {{columns[0], columns[1], columns[2]},
                look_up(index, [&](uint32_t i) { return all[i].hero | spectral_bit; })};
    }

    Wavelengths operator[](uint32_t lane) const {
        if ((state[lane] & spectral_bit) == 0) return {};
        return {{nanometres.red[lane], nanometres.green[lane], nanometres.blue[lane]},
                static_cast<uint8_t>(state[lane] & 3),
                true,
                (state[lane] & terminated_bit) != 0};
    }

    /// The paths of a pack are all spectral, or none is.
    bool is_spectral() const { return (state[0] & spectral_bit) != 0; }

    SpectrumPack operator()(const Curve& curve) const {
        return {read(curve, nanometres.red), read(curve, nanometres.green), read(curve, nanometres.blue)};
    }

    Floats at_hero(const Curve& curve) const {
        return read(curve, select(is_hero(0), nanometres.red, select(is_hero(1), nanometres.green, nanometres.blue)));
    }

    SpectrumPack lift(const SpectrumPack& rgb, SpectrumType type) const {
        if (type == SpectrumType::absorption) return in_three_bands(rgb, nanometres);
        const bool is_coloured = any(rgb.red != rgb.green || rgb.red != rgb.blue);
        return lit(is_coloured ? SigmoidSpectrum<Floats>::of(rgb, type).at(nanometres) : rgb, type);
    }

    /// Lifts a colour that all lanes share.
    SpectrumPack lift(const SigmoidSpectrum<float>& smooth, SpectrumType type) const {
        return lit(
            SigmoidSpectrum<Floats>{SpectrumPack(smooth.coefficients), smooth.scale, smooth.offset}.at(nanometres),
            type);
    }

    /// Does for these lanes what Wavelengths::terminate_secondary does.
    SpectrumPack terminate_secondary(Mask lanes) {
        lanes = lanes && (state & (spectral_bit | terminated_bit)) == spectral_bit;
        state = select(lanes, state | terminated_bit, state);
        const auto share = [&](uint32_t channel) { return select(lanes, select(is_hero(channel), 3, Floats(0)), 1); };
        return {share(0), share(1), share(2)};
    }

private:
    static constexpr uint32_t spectral_bit = 4;
    static constexpr uint32_t terminated_bit = 8;

    static Floats read(const Curve& curve, Floats x) {
        const float first = curve.knots_.front().x;
        const Floats within = clamp(x, first, curve.knots_.back().x);
        Uints knot = look_up(to_index((within - first) * curve.cells_per_unit_),
                             [&](uint32_t cell) { return curve.guide_[cell]; });
        while (true) {
            const auto [start, value, slope, end] =
                gather_quads([&](uint32_t lane) { return quad_at(&curve.knots_[knot[lane]]); });
            if (!any(end <= within)) return select(within == x, value + slope * (x - start), 0);
            knot += count_of(end <= within);
        }
    }

    Mask is_hero(uint32_t channel) const { return (state & 3) == channel; }

    SpectrumPack lit(const SpectrumPack& smooth, SpectrumType type) const {
        return type == SpectrumType::illuminant ? smooth * (*this)(daylight()) : smooth;
    }
};

}  // namespace nacre::spectral
