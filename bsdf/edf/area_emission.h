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

        void declare(Parameters& parameters) {
            parameters.add(radiance, "radiance", "1 if left out", at_least(0)).emission();
            parameters.ignore("sampling_weight");
        }
    };

    AreaEmission(const Settings& settings, Builder& builder);

    Spectrum radiance(const Surface& surface, const Vec3& direction) const override {
        return dot(direction, surface.shading_normal) > 0 ? colour(surface) : 0;
    }
    Spectrum mean_radiance() const override { return radiance_.mean(); }
    Detail detail() const override { return {.uv = radiance_.needs_uv()}; }

    Spectrum colour(const Surface& surface) const { return max(radiance_.colour(surface), 0); }
    bool is_constant() const { return radiance_.is_constant(); }
    /// With the texture's mean.
    const Edf& typical() const { return typical_; }

private:
    const Texture& radiance_;
    LambertEdf typical_;
};

}  // namespace nacre
