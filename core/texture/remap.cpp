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
            parameters.add(source, "source", "another texture").required();
            parameters.add(exponent, "exponent", "acts first", {0.1, 10});
            parameters.add(scale, "scale", "multiplies the result");
            parameters.add(offset, "offset", "is added last");
        }
    };

    explicit Remap(const Settings& settings) : settings_(settings) {}

    Spectrum colour(const Surface& surface) const override { return apply(settings_.source->colour(surface)); }
    Spectrum mean() const override { return apply(settings_.source->mean()); }
    bool needs_uv() const override { return settings_.source->needs_uv(); }

    Vec2 gradient(const Surface& surface) const override {
        const float value = std::max(settings_.source->scalar(surface), 1e-6f);
        return settings_.source->gradient(surface) *
               (settings_.scale.luminance() * settings_.exponent * std::pow(value, settings_.exponent - 1));
    }

private:
    Spectrum apply(Spectrum value) const {
        if (settings_.exponent != 1)
            value = max(value, 0).map([&](float channel) { return std::pow(channel, settings_.exponent); });
        return value * settings_.scale + settings_.offset;
    }

    Settings settings_;
};

const Registration<Remap> registration("remap", "scale x source^exponent + offset");

}  // namespace
}  // namespace nacre
