#include "core/film/tone_map.h"

#include <fmt/format.h>

#include "core/colour/srgb.h"
#include "core/math/scalar.h"
#include "core/scene/registration.h"

namespace nacre {
namespace {

/// Down to a level of 255, as the courses' programs go. The margin keeps a whole level whole.
Spectrum truncated(Spectrum value) {
    return min(value, 1).map([](float channel) { return std::floor(channel * 255 + 1e-3f) / 255; });
}

float for_display(float linear, float gamma) {
    return gamma > 0 ? std::pow(linear, 1 / gamma) : linear_to_srgb(linear);
}

/// The value that this share of them lie below.
float quantile(std::vector<float> values, double share) {
    const auto place = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, place);
    return *place;
}

std::vector<float> luminances_of(const std::vector<Spectrum>& pixels) {
    std::vector<float> values(pixels.size());
    std::ranges::transform(pixels, values.begin(), &Spectrum::luminance);
    return values;
}

class Srgb final : public ToneMap {
public:
    struct Settings : ToneMap::Settings {
        float gamma = 0;

        void declare(Parameters& parameters) {
            parameters.add(gamma, "gamma", "of a display that takes a plain power; 0 is the sRGB curve", {0, 10});
            ToneMap::Settings::declare(parameters);
        }
    };

    explicit Srgb(const Settings& settings) : ToneMap(settings), gamma_(settings.gamma) {}

private:
    void encode(std::vector<Spectrum>& pixels, float gain) const override {
        for (Spectrum& pixel : pixels)
            pixel = min(pixel * gain, 1).map([&](float linear) { return for_display(linear, gamma_); });
    }

    float gamma_;
};

class Clamp final : public ToneMap {
public:
    using ToneMap::ToneMap;

private:
    void encode(std::vector<Spectrum>& pixels, float gain) const override {
        for (Spectrum& pixel : pixels) pixel = truncated(pixel * gain);
    }
};

/// Narkowicz 2016, "ACES Filmic Tone Mapping Curve", at the exposure of the curve that it fits.
class Aces final : public ToneMap {
public:
    using ToneMap::ToneMap;

private:
    void encode(std::vector<Spectrum>& pixels, float gain) const override {
        for (Spectrum& pixel : pixels) {
            const Spectrum x = min(pixel * (0.6f * gain), 100);
            pixel = (x * (2.51f * x + 0.03f) / (x * (2.43f * x + 0.59f) + 0.14f)).map(linear_to_srgb);
        }
    }
};

/// Reinhard, Stark, Shirley and Ferwerda 2002, "Photographic Tone Reproduction for Digital Images": the global
/// operator.
class Reinhard final : public ToneMap {
public:
    struct Settings : ToneMap::Settings {
        float key = 0.18f;
        float burn = 1;
        float saturation = 1;
        float gamma = 2.2f;
        float average = 0;
        float white = 0;

        void declare(Parameters& parameters) {
            static constexpr std::array<NamedNumber, 1> curves{{{"srgb", 0}}};
            parameters.add(key, "key", "what the log-average luminance is scaled to; 0 scales nothing", {0, 100});
            parameters.add(burn, "burn", "the percentage of pixels that go white", {0, 100});
            parameters.add(saturation, "saturation", "the exponent of each channel over the luminance", {0, 10});
            parameters.add(gamma, "gamma", "of the display; srgb or 0 is the sRGB curve", {0, 10}).named(curves);
            parameters.add(average, "average", "the log-average luminance; 0 measures the picture's", at_least(0));
            parameters.add(white, "white", "the luminance that goes white; 0 finds it from burn", at_least(0));
            ToneMap::Settings::declare(parameters);
        }
    };

    explicit Reinhard(const Settings& settings) : ToneMap(settings), settings_(settings) {}

    std::string measure(const std::vector<Spectrum>& pixels) const override {
        return (settings_.key > 0 && settings_.average == 0 ? fmt::format(":average={:.5g}", average_of(pixels)) : "") +
               (settings_.burn > 0 && settings_.white == 0 ? fmt::format(":white={:.5g}", white_of(pixels)) : "");
    }

private:
    double average_of(const std::vector<Spectrum>& pixels) const {
        if (settings_.average > 0) return settings_.average;
        double log_sum = 0;
        for (const Spectrum& pixel : pixels) log_sum += std::log(pixel.luminance() + 1e-6);
        return std::exp(log_sum / static_cast<double>(pixels.size()));
    }

    float white_of(const std::vector<Spectrum>& pixels) const {
        if (settings_.white > 0 || settings_.burn == 0) return settings_.white;
        return quantile(luminances_of(pixels), 1 - settings_.burn / 100.0);
    }

    void encode(std::vector<Spectrum>& pixels, float gain) const override {
        const double scale = gain * (settings_.key > 0 ? settings_.key / average_of(pixels) : 1);
        const double white = scale * white_of(pixels);
        for (Spectrum& pixel : pixels) {
            const float luminance = pixel.luminance();
            if (luminance == 0) continue;
            const double scaled = scale * luminance;
            const double shown = scaled * (1 + (white > 0 ? scaled / sqr(white) : 0)) / (1 + scaled);
            pixel = truncated(pixel.map([&](float channel) {
                const auto linear =
                    static_cast<float>(std::min(shown * std::pow(channel / luminance, settings_.saturation), 1.0));
                return for_display(linear, settings_.gamma);
            }));
        }
    }

    Settings settings_;
};

/// Sobotka's AgX. Colours are drawn in towards grey before a sigmoid of their logarithm, so bright ones fade to white.
class Agx final : public ToneMap {
public:
    using ToneMap::ToneMap;

private:
    /// It has a slope of 2 at middle grey, and reaches 0 and 1 at 10 stops below that and 6.5 above.
    static float curve(float linear) {
        constexpr float below = 10;
        constexpr float above = 6.5f;
        constexpr float slope = 2 / (below + above);
        const float stops = std::clamp(std::log2(linear / 0.18f), -below, above);
        const float power = stops < 0 ? 3 : 3.25f;
        const float bend = std::pow(0.5f, -power) - std::pow(slope * (stops < 0 ? below : above), -power);
        return std::max(0.5f + slope * stops / std::pow(1 + bend * std::pow(slope * std::abs(stops), power), 1 / power),
                        0.f);
    }

    void encode(std::vector<Spectrum>& pixels, float gain) const override {
        constexpr std::array<Spectrum, 3> inset{
            {{0.842479f, 0.042328f, 0.042376f}, {0.078434f, 0.878469f, 0.078434f}, {0.079224f, 0.079166f, 0.879143f}}};
        for (Spectrum& pixel : pixels)
            pixel = ((inset[0] * pixel[0] + inset[1] * pixel[1] + inset[2] * pixel[2]) * gain).map(curve);
    }
};

class Heat final : public ToneMap {
public:
    struct Settings : ToneMap::Settings {
        float hottest = 0;

        void declare(Parameters& parameters) {
            parameters.add(hottest, "hottest", "the luminance at the top of the scale; 0 takes the 99th percentile",
                           at_least(0));
            ToneMap::Settings::declare(parameters);
        }
    };

    explicit Heat(const Settings& settings) : ToneMap(settings), hottest_(settings.hottest) {}

    std::string measure(const std::vector<Spectrum>& pixels) const override {
        return hottest_ > 0 ? "" : fmt::format(":hottest={:.5g}", hottest_of(pixels));
    }

private:
    float hottest_of(const std::vector<Spectrum>& pixels) const {
        return hottest_ > 0 ? hottest_
                            : std::max(quantile(luminances_of(pixels), 0.99), std::numeric_limits<float>::min());
    }

    void encode(std::vector<Spectrum>& pixels, float gain) const override {
        constexpr std::array<Spectrum, 5> ramp{
            {{0, 0, 0.02f}, {0.3f, 0.07f, 0.47f}, {0.72f, 0.21f, 0.44f}, {0.98f, 0.53f, 0.2f}, {1, 1, 0.75f}}};
        const float hottest = hottest_of(pixels);
        for (Spectrum& pixel : pixels) {
            const float place = std::min(pixel.luminance() * gain / hottest, almost_one) * (ramp.size() - 1);
            const auto step = static_cast<size_t>(place);
            pixel = mix(ramp[step], ramp[step + 1], place - static_cast<float>(step));
        }
    }

    float hottest_;
};

const Registration<Srgb> srgb("srgb", "clips at 1, and encodes as sRGB; the default");
const Registration<Clamp> clamp("clamp", "clips at 1, with no curve");
const Registration<Aces> aces("aces", "a filmic curve, encoded as sRGB");
const Registration<Agx> agx("agx", "a filmic curve under which bright colours fade to white");
const Registration<Reinhard> reinhard("reinhard", "the photographic operator");
const Registration<Heat> heat("heat", "luminance as colours, from black at 0 to pale yellow at the 99th percentile");

}  // namespace

Picture ToneMap::apply(Picture picture) const {
    for (Spectrum& pixel : picture.pixels) pixel = pixel.is_finite() ? max(pixel, 0) : 0;
    if (!picture.pixels.empty()) encode(picture.pixels, gain_);
    for (Spectrum& pixel : picture.pixels) pixel = min(pixel, 1);
    return picture;
}

}  // namespace nacre
