#include "lights/sky/hosek_wilkie.h"

#include <span>

#include "core/colour/cie.h"

namespace nacre {
namespace {

#include "lights/sky/hosek_wilkie_data.inc"

constexpr float first_band = 320;
constexpr float band_step = 40;

/// Blends what `value` gives for the two whole turbidities round this one, counted from 0.
template <class Value>
float at_turbidity(float turbidity, Value value) {
    const size_t lower = std::min<size_t>(static_cast<size_t>(turbidity - 1), 8);
    return mix(value(lower), value(lower + 1), turbidity - 1 - static_cast<float>(lower));
}

/// Each coefficient is a quintic Bézier curve in the cube root of the sun's elevation.
std::array<float, 10> coefficients(std::span<const float> table, size_t band, float turbidity, float albedo,
                                   float elevation) {
    constexpr size_t controls = 6;
    const size_t stride = table.size() / (controls * 2 * 10);
    const float t = std::cbrt(elevation / (pi / 2));
    std::array<float, 10> result{};
    for (size_t i = 0; i < result.size(); ++i) {
        const auto curve = [&](size_t row) {
            std::array<float, controls> points{};
            for (size_t k = 0; k < controls; ++k)
                points[k] = table[(row * controls + k) * stride + band * result.size() + i];
            for (size_t left = controls - 1; left > 0; --left) {
                for (size_t k = 0; k < left; ++k) points[k] = mix(points[k], points[k + 1], t);
            }
            return points[0];
        };
        result[i] =
            at_turbidity(turbidity, [&](size_t row) { return mix(curve(2 * row), curve(2 * row + 1), albedo); });
    }
    return result;
}

float radiance(const std::array<float, 10>& coefficients, const HosekWilkie::View& view) {
    const auto& [a, b, c, d, e, f, g, zenith, anisotropy, scale] = coefficients;
    const float distance = 1 + sqr(anisotropy) - 2 * anisotropy * view.cos_gamma;
    const float aureole = (1 + sqr(view.cos_gamma)) / (distance * std::sqrt(distance));
    return scale * (1 + a * std::exp(b / (view.cos_theta + 0.01f))) *
           (c + d * std::exp(e * view.gamma) + f * sqr(view.cos_gamma) + g * aureole +
            zenith * std::sqrt(view.cos_theta));
}

template <class Value>
float at_wavelength(float nanometres, Value value) {
    const float position = (nanometres - first_band) / band_step;
    if (!(position >= 0 && position < 10)) return 0;
    const auto lower = static_cast<size_t>(position);
    return mix(value(lower), value(lower + 1), position - static_cast<float>(lower));
}

}  // namespace

HosekWilkie::HosekWilkie(float turbidity, Spectrum albedo, const std::function<float(float)>& spectral_albedo,
                         float elevation)
    : turbidity_(turbidity) {
    for (int channel = 0; channel < Spectrum::channels; ++channel) {
        channels_[channel] = coefficients(rgb_sky, channel, turbidity, albedo[channel], elevation);
        channels_[channel].back() /= static_cast<float>(cie::luminance_integral);
    }
    for (size_t band = 0; band < bands; ++band) {
        bands_[band] = coefficients(spectral_sky, band, turbidity,
                                    spectral_albedo(first_band + band_step * static_cast<float>(band)), elevation);
        // This is Mitsuba's sum, which makes the sun about 6% brighter in RGB than its spectrum is.
        band_colours_[band] = cie::xyz_to_rgb(cie::matching(first_band + band_step * static_cast<float>(band)) *
                                              (467.069 / bands / cie::luminance_integral));
    }
}

Spectrum HosekWilkie::sky(const View& view) const {
    return max(Spectrum::generate([&](int channel) { return radiance(channels_[channel], view); }), 0);
}

float HosekWilkie::sky(const View& view, float nanometres) const {
    return std::max(at_wavelength(nanometres, [&](size_t band) { return radiance(bands_[band], view); }), 0.f);
}

HosekWilkie::Bands HosekWilkie::sun_bands(float cos_theta, float cos_psi) const {
    constexpr size_t pieces = 45;
    const float elevation = std::asin(std::min(cos_theta, 1.f));
    const size_t piece = std::min(static_cast<size_t>(std::cbrt(elevation / (pi / 2)) * pieces), pieces - 1);
    const float start = static_cast<float>(piece) / pieces;
    const float x = elevation - start * sqr(start) * (pi / 2);
    Bands result{};
    for (size_t band = 0; band < bands; ++band) {
        float darkening = 0;
        float power = 1;
        for (size_t k = 0; k < 6; ++k, power *= cos_psi)
            darkening += limb_darkening[6 * band + k] * (cos_psi < 0 ? 2 / static_cast<float>(k + 2) : power);
        result[band] = darkening * at_turbidity(turbidity_, [&](size_t row) {
                           const float* const c = &spectral_sun[((row * pieces + piece) * bands + band) * 4];
                           return generic::polynomial(x, c[0], c[1], c[2], c[3]);
                       });
    }
    return result;
}

Spectrum HosekWilkie::sun(float cos_theta, float cos_psi) const {
    const Bands values = sun_bands(cos_theta, cos_psi);
    Spectrum sum;
    for (size_t band = 0; band < bands; ++band) sum += band_colours_[band] * values[band];
    return max(sum, 0);
}

float HosekWilkie::sun(float cos_theta, float cos_psi, float nanometres) const {
    const Bands values = sun_bands(cos_theta, cos_psi);
    return std::max(at_wavelength(nanometres, [&](size_t band) { return values[band]; }), 0.f);
}

}  // namespace nacre
