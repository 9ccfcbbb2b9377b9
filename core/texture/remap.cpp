#include "core/scene/registration.h"
#include "core/texture/texture.h"

namespace nacre {
namespace {

class Remap final : public Texture {
public:
    struct Settings {
        const Texture* source = nullptr;
        Spectrum scale = 1;
        Spectrum offset = 0;
        float exponent = 1;

        void declare(Parameters& parameters) {
            parameters.add(source, "source", "another texture").required().read_spectrally();
            parameters.add(exponent, "exponent", "acts first", {0.1, 10});
            parameters.add(scale, "scale", "multiplies the result");
            parameters.add(offset, "offset", "is added last");
        }
    };

    explicit Remap(const Settings& settings) : settings_(settings) {}

    Spectrum colour(const Surface& surface) const override { return apply(settings_.source->colour(surface)); }

    Spectrum spectral_colour(const Surface& surface, spectral::SpectrumType type) const override {
        const spectral::Curve* curve = settings_.source->spectral_curve();
        if (curve == nullptr || !surface.wavelengths.is_spectral) return Texture::spectral_colour(surface, type);
        return raised(surface.wavelengths(*curve)) *
                   lift(settings_.scale, spectral::SpectrumType::unbounded, surface.wavelengths) +
               lift(settings_.offset, type, surface.wavelengths);
    }

    Spectrum mean() const override { return apply(settings_.source->mean()); }
    bool needs_uv() const override { return settings_.source->needs_uv(); }

    Vec2 gradient(const Surface& surface) const override {
        const float value = std::max(settings_.source->scalar(surface), 1e-6f);
        return settings_.source->gradient(surface) *
               (settings_.scale.luminance() * settings_.exponent * std::pow(value, settings_.exponent - 1));
    }

private:
    Spectrum raised(Spectrum value) const {
        if (settings_.exponent == 1) return value;
        return max(value, 0).map([&](float channel) { return std::pow(channel, settings_.exponent); });
    }

    Spectrum apply(Spectrum value) const { return raised(value) * settings_.scale + settings_.offset; }

    Settings settings_;
};

const Registration<Remap> registration("remap", "scale x source^exponent + offset");

}  // namespace
}  // namespace nacre
