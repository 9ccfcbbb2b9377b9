#include "core/colour/wavelength_sampler.h"

#include <numeric>

#include "core/colour/cie.h"
#include "core/colour/curves.h"

namespace nacre::spectral {

namespace {

Spectrum response_at(double nanometres) { return cie::xyz_to_rgb(cie::matching(nanometres) / cie::luminance_integral); }

/// Mixes densities that are constant between knots.
class Mixture {
public:
    explicit Mixture(std::vector<float> knots) : knots_(std::move(knots)), masses_(knots_.size() - 1) {}

    /// Adds this much mass in proportion to a function of nanometres, unless that is 0 everywhere.
    template <class Function>
    void add(double mass, Function function) {
        std::vector<double> own(masses_.size());
        for (size_t i = 0; i < own.size(); ++i)
            own[i] = std::max<double>(function((knots_[i] + knots_[i + 1]) / 2), 0) * (knots_[i + 1] - knots_[i]);
        const double total = std::accumulate(own.begin(), own.end(), 0.0);
        for (size_t i = 0; i < own.size() && total > 0 && total < unbounded; ++i) masses_[i] += own[i] / total * mass;
    }

    Curve inverse_cdf() const {
        const double total = std::accumulate(masses_.begin(), masses_.end(), 0.0);
        std::vector<Curve::Knot> inverse{{0, knots_[0]}};
        double passed = 0;
        for (size_t i = 0; i < masses_.size(); ++i)
            inverse.push_back({static_cast<float>((passed += masses_[i]) / total), knots_[i + 1]});
        return Curve(inverse);
    }

private:
    std::vector<float> knots_;
    std::vector<double> masses_;
};

Curve inverse_cdf_for(std::span<const WavelengthSampler::Lamp> lamps, float shortest, float longest) {
    std::vector<const Curve*> spectra;
    double shares = 0;
    for (const auto& [spectrum, share] : lamps) {
        spectra.push_back(spectrum);
        shares += share;
    }
    Mixture mixture(knots_of(spectra));
    const auto add_sensor = [&](auto sensitivity) {
        // A light of a plugin's, or a texture's curve, may lie anywhere.
        mixture.add(0.1, sensitivity);
        for (const WavelengthSampler::Lamp& lamp : lamps) {
            // A faint lamp may be all that lights a corner, so half of the samples are shared out evenly.
            const double share = (shares > 0 ? lamp.share / shares : 0) + 1 / static_cast<double>(lamps.size());
            mixture.add(0.45 * share,
                        [&](float nanometres) { return sensitivity(nanometres) * (*lamp.spectrum)(nanometres); });
        }
    };
    // The variance of the three primaries together is least where the density follows the length of their response.
    add_sensor([](float nanometres) { return std::sqrt(sqr(response_at(nanometres)).mean()); });
    add_sensor([&](float nanometres) { return nanometres >= shortest && nanometres <= longest ? 1.f : 0.f; });
    // This keeps every piece wider than a float's rounding.
    mixture.add(0.01, [](float) { return 1; });
    return mixture.inverse_cdf();
}

}  // namespace

WavelengthSampler::WavelengthSampler(std::span<const Lamp> lamps, float shortest, float longest)
    : inverse_cdf_(inverse_cdf_for(lamps, shortest, longest)) {
    const std::span knots = inverse_cdf_.knots();
    for (size_t i = 0; i < knots.size(); ++i) {
        const float next = knots[std::min(i + 1, knots.size() - 1)].y;
        const Spectrum rgb = response_at(knots[i].y);
        responses_.push_back({rgb, (response_at(next) - rgb) / std::max(next - knots[i].y, 1e-6f)});
    }
}

Wavelengths WavelengthSampler::sample(float u, Weights& weights) const {
    Wavelengths wavelengths{.hero = static_cast<uint8_t>(std::min(3 * u, 2.f)), .is_spectral = true};
    const float offset = 3 * u - static_cast<float>(wavelengths.hero);
    std::array<float, Spectrum::channels> widths{};
    for (size_t channel = 0; channel < widths.size(); ++channel) {
        const float place = std::min((offset + static_cast<float>(2 - channel)) * (1.f / 3), almost_one);
        const Curve::Knot& knot = inverse_cdf_.piece(place);
        const auto& [rgb, slope] = responses_[&knot - inverse_cdf_.knots().data()];
        wavelengths.lengths[channel] = knot.extended_to(place);
        widths[channel] = knot.slope * (1.f / 3);
        weights.rgb[channel] = (rgb + slope * (wavelengths.lengths[channel] - knot.y)) * widths[channel];
    }
    weights.widths = {widths[0], widths[1], widths[2]};
    return wavelengths;
}

}  // namespace nacre::spectral
