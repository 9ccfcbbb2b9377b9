// Textures that are worked out from others.
#include "core/scene/registration.h"
#include "core/texture/packed_texture.h"

namespace nacre {
namespace {

class Product final : public Texture, public PackedTexture {
public:
    struct Settings {
        const Texture* color0 = nullptr;
        const Texture* color1 = nullptr;

        void declare(Parameters& parameters) {
            parameters.add(color0, "color0", "one factor").required();
            parameters.add(color1, "color1", "the other").required();
        }
    };

    explicit Product(const Settings& settings) : first_(*settings.color0), second_(*settings.color1) {}

    Spectrum colour(const Surface& surface) const override { return first_.colour(surface) * second_.colour(surface); }
    SpectrumPack colours(const TexturePoints& points, Mask wanted) const override {
        return first_reader_.colours(points, wanted) * second_reader_.colours(points, wanted);
    }
    Vec2 gradient(const Surface& surface) const override {
        return first_.gradient(surface) * second_.colour(surface).luminance() +
               second_.gradient(surface) * first_.colour(surface).luminance();
    }
    Vec2Pack gradients(const TexturePoints& points, Mask wanted) const override {
        return first_reader_.gradients(points, wanted) * second_reader_.colours(points, wanted).luminance() +
               second_reader_.gradients(points, wanted) * first_reader_.colours(points, wanted).luminance();
    }
    Spectrum mean() const override { return first_.mean() * second_.mean(); }
    bool needs_uv() const override { return first_.needs_uv() || second_.needs_uv(); }

private:
    const Texture& first_;
    const Texture& second_;
    TextureReader first_reader_{first_};
    TextureReader second_reader_{second_};
};

class Mix final : public Texture {
public:
    struct Settings {
        const Texture* color0 = nullptr;
        const Texture* color1 = nullptr;
        const Texture* weight = nullptr;

        void declare(Parameters& parameters) {
            parameters.add(color0, "color0", "where the weight is 0").required().read_spectrally();
            parameters.add(color1, "color1", "where it is 1").required().read_spectrally();
            parameters.add(weight, "weight", "the share of color1").required();
        }
    };

    explicit Mix(const Settings& settings)
        : first_(*settings.color0), second_(*settings.color1), weight_(*settings.weight) {}

    Spectrum colour(const Surface& surface) const override {
        return mix(first_.colour(surface), second_.colour(surface), weight(surface));
    }
    Spectrum spectral_colour(const Surface& surface, spectral::SpectrumType type) const override {
        return mix(first_.spectral_colour(surface, type), second_.spectral_colour(surface, type), weight(surface));
    }
    Vec2 gradient(const Surface& surface) const override {
        const float share = weight(surface);
        return first_.gradient(surface) * (1 - share) + second_.gradient(surface) * share +
               weight_.gradient(surface) * (second_.colour(surface) - first_.colour(surface)).luminance();
    }
    Spectrum mean() const override { return mix(first_.mean(), second_.mean(), weight_.mean().luminance()); }
    bool needs_uv() const override { return first_.needs_uv() || second_.needs_uv() || weight_.needs_uv(); }

private:
    float weight(const Surface& surface) const { return weight_.colour(surface).luminance(); }

    const Texture& first_;
    const Texture& second_;
    const Texture& weight_;
};

class Ramp final : public Texture, public PackedTexture {
public:
    struct Settings {
        const Texture* source = nullptr;
        std::span<const float> inputs;
        std::span<const float> outputs;

        void declare(Parameters& parameters) {
            parameters.add(source, "source", "another texture").required();
            parameters.add(inputs, "inputs", "rising; one that is given twice makes a step").required();
            parameters.add(outputs, "outputs", "one for each input").required();
        }
    };

    explicit Ramp(const Settings& settings) : settings_(settings) {
        if (settings.inputs.empty() || settings.inputs.size() != settings.outputs.size() ||
            !std::ranges::is_sorted(settings.inputs))
            throw InputError("its inputs must rise, and be as many as its outputs");
    }

    Spectrum colour(const Surface& surface) const override { return apply(settings_.source->colour(surface)); }
    SpectrumPack colours(const TexturePoints& points, Mask wanted) const override {
        SpectrumPack values = reader_.colours(points, wanted);
        wanted.for_each([&](uint32_t lane) { values.set(lane, apply(values[lane])); });
        return values;
    }
    Vec2Pack gradients(const TexturePoints& points, Mask wanted) const override {
        Vec2Pack values{};
        wanted.for_each([&](uint32_t lane) { values.set(lane, gradient(points.surface(lane))); });
        return values;
    }
    Vec2 gradient(const Surface& surface) const override {
        return settings_.source->gradient(surface) * piece_at(settings_.source->colour(surface).luminance()).slope;
    }
    /// The source's mean says little of a step's, so the middle of the outputs has a say too.
    Spectrum mean() const override {
        const auto [lowest, highest] = std::ranges::minmax(settings_.outputs);
        return mix(apply(settings_.source->mean()), Spectrum((lowest + highest) / 2), 0.01f);
    }
    bool needs_uv() const override { return settings_.source->needs_uv(); }

private:
    struct Piece {
        float value;
        float slope;
    };

    Piece piece_at(float input) const {
        const auto& [source, inputs, outputs] = settings_;
        const auto next = static_cast<size_t>(std::ranges::upper_bound(inputs, input) - inputs.begin());
        if (next == 0 || next == inputs.size()) return {next == 0 ? outputs.front() : outputs.back(), 0};
        const float slope = (outputs[next] - outputs[next - 1]) / (inputs[next] - inputs[next - 1]);
        return {outputs[next - 1] + slope * (input - inputs[next - 1]), slope};
    }

    Spectrum apply(Spectrum value) const {
        return value.map([&](float channel) { return piece_at(channel).value; });
    }

    Settings settings_;
    TextureReader reader_{*settings_.source};
};

const Registration<Product> product("product", "one texture times another");
const Registration<Mix> mixture("mix", "two textures, blended by a third");
const Registration<Ramp> ramp("ramp",
                              "puts each channel of a texture through straight pieces, and is level beyond them");

}  // namespace
}  // namespace nacre
