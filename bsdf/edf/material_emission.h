#pragma once

#include "bsdf/edf/surface_emission.h"
#include "bsdf/material.h"

namespace nacre {

/// The light that a material's own layers let out, added to that of the shape's emitter if it has one.
class MaterialEmission final : public SurfaceEmission {
public:
    MaterialEmission(const Material& material, const SurfaceEmission* on_top, float ambient_ior);

    /// An unbiased estimate, which the point and the direction decide.
    Spectrum radiance(const Surface& surface, const Vec3& direction) const override;
    Spectrum spectral_radiance(const Surface& surface, const Vec3& direction) const override {
        return radiance(surface, direction);
    }
    Spectrum mean_radiance() const override { return mean_; }
    Detail detail() const override { return material_.detail() | (on_top_ != nullptr ? on_top_->detail() : Detail{}); }
    bool is_two_sided() const override { return true; }

private:
    const Material& material_;
    const SurfaceEmission* on_top_;
    float ambient_ior_;
    Spectrum mean_;
};

}  // namespace nacre
