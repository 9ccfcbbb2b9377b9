// What a scene writes as <spectrum type="...">. Mitsuba's names mean what they do in its spectral variants.
#include <fmt/format.h>

#include "core/colour/cie.h"
#include "core/colour/illuminants.h"
#include "core/scene/registration.h"
#include "core/texture/spectrum_texture.h"

namespace nacre::spectral {

namespace {

/// A spectrum is 0 outside this.
struct WavelengthRange {
    float shortest = cie::shortest_wavelength;
    float longest = cie::longest_wavelength;

    void declare(Parameters& parameters) {
        parameters.add(shortest, "wavelength_min", "in nanometres; it is 0 below this", positive)
            .otherwise("lambda_min");
        parameters.add(longest, "wavelength_max", "it is 0 above this", positive).otherwise("lambda_max");
        parameters.ignore("lambda_min");
        parameters.ignore("lambda_max");
    }

    /// Spreads `count` points evenly across it.
    SpectralCurve sample(size_t count, const std::function<double(size_t, double)>& value) const {
        if (!(shortest < longest)) throw InputError("'wavelength_min' must be below 'wavelength_max'");
        if (count < 2) throw InputError("a spectrum needs two points");
        SpectralCurve curve;
        for (size_t i = 0; i < count; ++i) {
            const double nanometres =
                mix<double>(shortest, longest, static_cast<double>(i) / static_cast<double>(count - 1));
            curve.points.push_back({nanometres, value(i, nanometres)});
        }
        return curve;
    }
};

/// In RGB it is reduced as the list nm:value is: as light or as a reflectance, by where it is used.
class ListedSpectrum : public SpectrumTexture {
public:
    explicit ListedSpectrum(const SpectralCurve& curve) : SpectrumTexture(curve, curve.as_reflectance()) {}

    Value value() const final { return given(); }
};

class Regular final : public ListedSpectrum {
public:
    struct Settings {
        std::span<const float> values;
        WavelengthRange range;

        void declare(Parameters& parameters) {
            parameters.add(values, "values", "from one end of the range to the other").required();
            range.declare(parameters);
        }
    };

    explicit Regular(const Settings& settings)
        : ListedSpectrum(
              settings.range.sample(settings.values.size(), [&](size_t i, double) { return settings.values[i]; })) {}
};

class Irregular final : public ListedSpectrum {
public:
    struct Settings {
        std::span<const float> wavelengths;
        std::span<const float> values;

        void declare(Parameters& parameters) {
            parameters.add(wavelengths, "wavelengths", "in nanometres, rising").required();
            parameters.add(values, "values", "one for each").required();
        }
    };

    explicit Irregular(const Settings& settings) : ListedSpectrum(points_of(settings)) {}

private:
    static SpectralCurve points_of(const Settings& settings) {
        const auto& [wavelengths, values] = settings;
        if (wavelengths.size() != values.size())
            throw InputError(fmt::format("it has {} wavelengths, but {} values", wavelengths.size(), values.size()));
        if (values.size() < 2) throw InputError("a spectrum needs two points");
        if (std::ranges::adjacent_find(wavelengths, std::greater_equal()) != wavelengths.end())
            throw InputError("wavelengths must rise");
        SpectralCurve curve;
        for (size_t i = 0; i < values.size(); ++i) curve.points.push_back({wavelengths[i], values[i]});
        return curve;
    }
};

/// In RGB it has the colour of its light, wherever it is used.
class LampSpectrum : public SpectrumTexture {
public:
    explicit LampSpectrum(const SpectralCurve& curve) : SpectrumTexture(curve, curve.as_emission()) {}

protected:
    static SpectralCurve with_luminance(const SpectralCurve& curve, double luminance) {
        const double own = xyz_of(curve_of(curve)).y;
        if (!(own > 0)) throw InputError("it gives no visible light, and so can have no luminance");
        return scaled(curve, luminance / own);
    }
};

class Blackbody final : public LampSpectrum {
public:
    struct Settings {
        float temperature = 0;
        float scale = 1;
        float luminance = 0;
        WavelengthRange range;

        void declare(Parameters& parameters) {
            parameters.add(temperature, "temperature", "in kelvins", {1, 1e6}).required();
            parameters.add(luminance, "luminance", "scales it to this; at 0 it is in W / (m² sr nm)", at_least(0));
            parameters.add(scale, "scale", "multiplies it", at_least(0));
            range.declare(parameters);
        }
    };

    explicit Blackbody(const Settings& settings) : LampSpectrum(scaled(radiance_of(settings), settings.scale)) {}

private:
    static SpectralCurve radiance_of(Settings settings) {
        settings.range.longest = std::min<float>(settings.range.longest, cie::longest_wavelength);
        const SpectralCurve curve = settings.range.sample(
            471, [&](size_t, double nanometres) { return planck(nanometres, settings.temperature); });
        return settings.luminance > 0 ? with_luminance(curve, settings.luminance) : curve;
    }
};

class Illuminant final : public LampSpectrum {
public:
    struct Settings {
        std::string_view standard;
        float luminance = 1;

        void declare(Parameters& parameters) {
            parameters
                .add(standard, "standard", "A, D50, D55, D65, D75, E, F1 to F12, HP1 to HP5, or an LED such as LED-B3")
                .required();
            parameters.add(luminance, "luminance", "scales it to this", at_least(0));
        }
    };

    explicit Illuminant(const Settings& settings)
        : LampSpectrum(with_luminance(standard_illuminant(settings.standard), settings.luminance)) {}
};

class Uniform final : public SpectrumTexture {
public:
    struct Settings {
        float value = 1;

        void declare(Parameters& parameters) {
            parameters.add(value, "value", "at every wavelength");
            // Mitsuba's pictures do not depend on these.
            for (const auto* name : {"wavelength_min", "wavelength_max", "lambda_min", "lambda_max"})
                parameters.ignore(name);
        }
    };

    explicit Uniform(const Settings& settings) : SpectrumTexture({{}, settings.value}, settings.value) {}
};

/// Tabulates the spectrum that a colour is lifted to.
SpectralCurve lifted(Spectrum rgb, SpectrumType type) {
    return tabulate(
        [&](double nanometres) { return lift(rgb, type, Wavelengths::single(static_cast<float>(nanometres)))[0]; });
}

class Srgb final : public SpectrumTexture {
public:
    struct Settings {
        Spectrum color = 1;
        bool unbounded = false;

        void declare(Parameters& parameters) {
            parameters.add(color, "color", "linear RGB", at_least(0)).otherwise("value");
            parameters.add(unbounded, "unbounded", "lets the spectrum pass 1");
            parameters.ignore("value");
        }
    };

    explicit Srgb(const Settings& settings)
        : SpectrumTexture(lifted(settings.color, settings.unbounded ? SpectrumType::unbounded : SpectrumType::albedo),
                          settings.color) {}
};

class D65 final : public Texture {
public:
    struct Settings {
        const Texture* color = nullptr;
        Nodes texture;
        float scale = 1;

        void declare(Parameters& parameters) {
            parameters.add(color, "color", "tints it; white if left out", at_least(0))
                .read_spectrally()
                .otherwise("value");
            parameters.nested(texture, kind, "tints it from point to point, in place of a color", {0, 1});
            parameters.add(scale, "scale", "its luminance, before the tint", at_least(0));
            parameters.ignore("value");
        }
    };

    /// A constant is made a SpectrumTexture, so that a light which takes no texture can have it.
    static std::unique_ptr<const SceneObject> create(const Node& node, Builder& builder) {
        Settings settings;
        Parameters parameters;
        settings.declare(parameters);
        read_parameters(parameters, node, builder, Texturing::refused);
        const Texture& tint = !settings.texture.empty()   ? builder.build<Texture>(*settings.texture[0])
                              : settings.color != nullptr ? *settings.color
                                                          : builder.keep<ConstantTexture>(1.f);
        auto light = std::make_unique<D65>(tint, settings.scale);
        if (!tint.is_constant()) return light;
        Surface anywhere;
        SpectralCurve tinted;
        for (const float nanometres :
             knots_of(std::array{tint.spectral_curve() != nullptr ? tint.spectral_curve() : &daylight()})) {
            anywhere.wavelengths = Wavelengths::single(nanometres);
            tinted.points.push_back({nanometres, light->spectral_colour(anywhere, SpectrumType::illuminant)[0]});
        }
        return std::make_unique<SpectrumTexture>(tinted, light->mean());
    }

    D65(const Texture& tint, float scale) : tint_(tint), scale_(scale) {}

    Spectrum colour(const Surface& surface) const override { return tint_.colour(surface) * scale_; }
    Spectrum mean() const override { return tint_.mean() * scale_; }
    bool needs_uv() const override { return tint_.needs_uv(); }

    Spectrum spectral_colour(const Surface& surface, SpectrumType /*type*/) const override {
        return tint_.spectral_colour(surface, SpectrumType::unbounded) *
               lift(scale_, SpectrumType::illuminant, surface.wavelengths);
    }

private:
    const Texture& tint_;
    float scale_;
};

const Registration<Regular> regular("regular", "a spectrum by its values at even steps");
const Registration<Irregular> irregular("irregular", "a spectrum by its values at any wavelengths");
const Registration<Blackbody> blackbody("blackbody", "the light of a hot body, by Planck's law");
const Registration<Illuminant> illuminant("illuminant", "one of the CIE's standard lights");
const Registration<Uniform> uniform("uniform", "a flat spectrum");
const Registration<Srgb> srgb("srgb", "a smooth spectrum that has this colour under daylight");

const struct D65Registration {
    D65Registration() noexcept {
        register_plugin({D65::kind,
                         "d65",
                         "daylight, which is the white of sRGB",
                         {},
                         &summarize_settings<D65::Settings>,
                         &D65::create});
    }
} d65;

}  // namespace

}  // namespace nacre::spectral
