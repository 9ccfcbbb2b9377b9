#pragma once

#include "bsdf/edf/lambert_edf.h"
#include "bsdf/edf/surface_emission.h"
#include "core/scene/builder.h"
#include "core/scene/parameters.h"
#include "core/texture/texture.h"

namespace nacre {

/// Lambert's EDF, with a radiance that may be a texture.
class AreaEmission final : public SurfaceEmission {
public:
    struct Settings {
        const Texture* radiance = nullptr;
        bool two_sided = false;
        bool sampled = true;

        void declare(Parameters& parameters) {
            parameters.add(radiance, "radiance", "1 if left out", at_least(0)).emission().read_spectrally();
            parameters.add(two_sided, "two_sided", "makes a shape's back glow too");
            parameters.add(sampled, "sampled",
                           "false leaves it to be found by chance, so that under whitted it lights nothing");
            parameters.ignore("sampling_weight");
        }
    };

    AreaEmission(const Settings& settings, Builder& builder);

    Spectrum radiance(const Surface& surface, const Vec3& direction) const override {
        return two_sided_ || dot(direction, surface.shading_normal) > 0 ? colour(surface) : 0;
    }
    Spectrum spectral_radiance(const Surface& surface, const Vec3& direction) const override {
        return radiance(surface, direction);
    }
    Spectrum mean_radiance() const override { return sampled_ ? mean_ * (two_sided_ ? 2.f : 1.f) : 0; }
    bool is_two_sided() const override { return two_sided_; }
    Detail detail() const override { return {.uv = radiance_.needs_uv()}; }

    /// It is at the surface's wavelengths.
    Spectrum colour(const Surface& surface) const {
        return max(surface.wavelengths.is_spectral
                       ? radiance_.spectral_colour(surface, spectral::SpectrumType::illuminant)
                       : radiance_.colour(surface),
                   0);
    }
    const Texture& texture() const { return radiance_; }
    bool is_constant() const { return radiance_.is_constant(); }
    /// It has the texture's mean.
    const Edf& typical() const { return typical_; }

private:
    const Texture& radiance_;
    Spectrum mean_;
    LambertEdf typical_;
    bool two_sided_;
    bool sampled_;
};

}  // namespace nacre
