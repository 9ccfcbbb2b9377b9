#pragma once

#include <optional>
#include <string_view>

#include "core/colour/spectrum.h"
#include "core/geometry/surface.h"
#include "core/math/bounds.h"
#include "core/scene/scene_object.h"

namespace nacre {

/// Light that would arrive at a point if nothing were in the way.
struct LightSample {
    /// It points to the light.
    Vec3 direction;
    /// The density is per unit solid angle, and 1 for a delta light.
    float pdf = 1;
    /// For a delta light, the irradiance on a surface that faces it.
    Spectrum radiance;
    /// Where the shadow ray ends; empty for a light at infinity.
    std::optional<Anchor> target;

    Ray shadow_ray(const Surface& from, float time) const {
        return target ? from.ray_to(*target, time) : from.ray_towards(direction, time, RayKind::shadow);
    }
};

/// The densities with which a light starts a ray: per unit area and per unit solid angle, or 1 for what is fixed.
struct EmissionPdf {
    float position = 1;
    float direction = 1;
};

/// The start of a path from a light. It carries radiance |normal . direction| / (pdf.position pdf.direction).
struct EmittedRay {
    Ray ray;
    /// The ray's own direction, where the light has no surface.
    Vec3 normal;
    Spectrum radiance;
    EmissionPdf pdf;
    /// Where it starts, on a light that has a surface.
    std::optional<Surface> surface;
};

/// Where a light is and which way it shines, for building a hierarchy of lights.
struct LightBounds {
    Bounds box;
    Cone normals;
    /// Of the widest angle from a normal at which it emits.
    float cos_spread = 0;
};

/// In what follows, `world` bounds the scene's shapes.
class Light : public SceneObject, public spectral::HasIlluminant {
public:
    static constexpr std::string_view kind = "emitter";

    /// No scattered ray can hit a delta light: it is a point, a single direction, or hidden from them.
    explicit Light(bool is_delta) : is_delta_(is_delta) {}

    bool is_delta() const { return is_delta_; }

    virtual std::optional<LightSample> sample(const Vec3& from, Vec2 u) const = 0;

    virtual std::optional<EmittedRay> sample_emission(Vec2 position, Vec2 direction, const Bounds& world) const = 0;
    // These two give the same at a path's wavelengths. By default they lift the RGB radiance.
    virtual std::optional<LightSample> spectral_sample(const Vec3& from, Vec2 u,
                                                       const spectral::Wavelengths& wavelengths) const {
        auto drawn = sample(from, u);
        if (drawn) drawn->radiance = lift_radiance(drawn->radiance, wavelengths);
        return drawn;
    }

    virtual std::optional<EmittedRay> spectral_emission(Vec2 position, Vec2 direction, const Bounds& world,
                                                        const spectral::Wavelengths& wavelengths) const {
        auto emitted = sample_emission(position, direction, world);
        if (emitted) emitted->radiance = lift_radiance(emitted->radiance, wavelengths);
        return emitted;
    }

    /// For a ray that leaves along `direction`; `surface` is where it starts, on a light that has one.
    virtual EmissionPdf emission_pdf(const Surface* surface, const Vec3& direction, const Bounds& world) const = 0;

    /// Gives the density with which `sample`, from a point on one of its emitted rays, picks that ray's start.
    virtual float pdf_from(const Vec3& /*from*/, const EmittedRay& /*emitted*/) const { return 1; }

    /// How densely its emitted rays pass a point at this distance: per unit of area across them, and per unit of solid
    /// angle unless they all come from one direction. It only weighs strategies, so it may be an estimate, but must be
    /// 0 where no ray goes.
    virtual float ray_density(const Vec3& direction, float distance, const Bounds& world) const {
        const EmissionPdf pdf = emission_pdf(nullptr, direction, world);
        return pdf.position * pdf.direction / (bounds() ? sqr(distance) : 1);
    }

    /// The flux, averaged over the channels. It may be an estimate, but is 0 only for a light that is black.
    virtual float power(const Bounds& world) const = 0;
    /// Empty for a light at infinity.
    virtual std::optional<LightBounds> bounds() const = 0;

private:
    bool is_delta_;
};

}  // namespace nacre
