#include "core/scene/registration.h"
#include "core/texture/packed_texture.h"

namespace nacre {
namespace {

class Remap final : public Texture, public PackedTexture {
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

    SpectrumPack colours(const TexturePoints& points, Mask wanted) const override {
        SpectrumPack values = reader_.colours(points, wanted);
        if (settings_.exponent != 1) wanted.for_each([&](uint32_t lane) { values.set(lane, raised(values[lane])); });
        return values * SpectrumPack(settings_.scale) + SpectrumPack(settings_.offset);
    }

    SpectrumPack spectra(const TexturePoints& points, Mask wanted, spectral::SpectrumType type) const override {
        if (settings_.source->spectral_curve() == nullptr) return PackedTexture::spectra(points, wanted, type);
        SpectrumPack values{};
        wanted.for_each([&](uint32_t lane) { values.set(lane, spectral_colour(points.surface(lane), type)); });
        return values;
    }

    Vec2Pack gradients(const TexturePoints& points, Mask wanted) const override {
        if (settings_.exponent == 1) return reader_.gradients(points, wanted) * settings_.scale.luminance();
        Vec2Pack values{};
        wanted.for_each([&](uint32_t lane) { values.set(lane, gradient(points.surface(lane))); });
        return values;
    }

    void prefetch(const Surface& surface) const override { settings_.source->prefetch(surface); }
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
    TextureReader reader_{*settings_.source};
};

const Registration<Remap> registration("remap", "scale x source^exponent + offset");

}  // namespace
}  // namespace nacre
