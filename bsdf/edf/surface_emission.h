#pragma once

#include <string_view>

#include "core/colour/spectrum.h"
#include "core/geometry/surface.h"
#include "core/scene/scene_object.h"

namespace nacre {

/// Is to an Edf what a Material is to a Bsdf: it reads its textures at a point, and gives the light that leaves it.
class SurfaceEmission : public SceneObject, public spectral::HasIlluminant {
public:
    static constexpr std::string_view kind = "emitter";

    /// `direction` leaves the surface, in world space.
    virtual Spectrum radiance(const Surface& surface, const Vec3& direction) const = 0;

    /// Gives it at the surface's wavelengths. By default `radiance` is taken to be RGB, and is lifted.
    virtual Spectrum spectral_radiance(const Surface& surface, const Vec3& direction) const {
        Surface in_rgb = surface;
        in_rgb.wavelengths = {};
        return lift_radiance(radiance(in_rgb, direction), surface.wavelengths);
    }

    /// Calls whichever of the two suits the surface.
    Spectrum radiance_of_path(const Surface& surface, const Vec3& direction) const {
        return surface.wavelengths.is_spectral ? spectral_radiance(surface, direction) : radiance(surface, direction);
    }
    /// An estimate over the surface and over a hemisphere, with both sides added, for sharing out samples.
    virtual Spectrum mean_radiance() const = 0;
    virtual Detail detail() const = 0;
    /// Whether light may leave the back too.
    virtual bool is_two_sided() const { return false; }
};

}  // namespace nacre
