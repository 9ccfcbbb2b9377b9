// Spectral scenes written in place.

#pragma once

#include "app/bsdf/loaded_bsdf.h"
#include "core/colour/cie.h"
#include "tests/support/media.h"

namespace nacre::test {

inline const std::string spectral_setting = R"(<boolean name="spectral" value="true"/>)";

inline std::string curve(const std::string& name, const std::string& points) {
    return fmt::format(R"(<spectrum name="{}" value="{}"/>)", name, points);
}

/// Gives a triangle of area 1 that is a fifth of a nanometre wide.
inline std::string line_at(double nanometres) {
    return fmt::format("{}:0, {}:10, {}:0", nanometres - 0.1, nanometres, nanometres + 0.1);
}

inline Spectrum colour_of_line(double nanometres) {
    return cie::xyz_to_rgb(cie::matching(nanometres) / cie::luminance_integral);
}

inline std::string sky_of(const std::string& radiance) {
    return R"(<emitter type="constant">)" + radiance + "</emitter>";
}

/// Gives the colour of light that has this function of nanometres for its spectrum.
inline Spectrum rgb_of(const std::function<double(double)>& spectrum) {
    Vec3d xyz;
    for (int step = 0; step < 470; ++step) xyz += cie::matching(360.5 + step) * spectrum(360.5 + step);
    return cie::xyz_to_rgb(xyz / cie::luminance_integral);
}

/// The tolerance is a share of the largest channel, since another may be 0 or below.
inline void check_light(Spectrum found, Spectrum expected, double tolerance) {
    INFO(to_text(found), " should be ", to_text(expected));
    CHECK(max(found - expected, expected - found).largest() <= tolerance * expected.largest());
}

/// A material from its XML, built for wavelengths.
class SpectralBsdf {
public:
    explicit SpectralBsdf(const std::string& element, const Folder& folder = Folder())
        : loaded_(load_spectral_bsdf(describe_bsdf(folder.write("bsdf.xml", element).string(), quiet_), quiet_)) {}

    const Material& material() const { return loaded_->material(); }
    const Bsdf& at(const spectral::Wavelengths& wavelengths) { return material().typical_at(wavelengths, arena_); }
    const Bsdf& at(float nanometres) { return at(spectral::Wavelengths::single(nanometres)); }

private:
    Diagnostics quiet_{[](const std::string&) {}};
    std::unique_ptr<LoadedBsdf> loaded_;
    Arena arena_;
};

}  // namespace nacre::test
