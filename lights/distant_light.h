#pragma once

#include "core/math/frame.h"
#include "core/sampling/warp.h"
#include "core/scene/input_error.h"
#include "core/scene/parameters.h"
#include "lights/light.h"

namespace nacre {

/// A light at infinity. Its rays start on a disk that faces them and covers the scene.
class DistantLight : public Light {
public:
    using Light::Light;

    std::optional<EmittedRay> sample_emission(Vec2 position, Vec2 direction, const Bounds& world) const final {
        const auto arriving = sample(world.centre(), direction);
        if (!arriving) return std::nullopt;
        const auto [x, y] = sample_disk(position);
        const Vec3 start = world.centre() + Frame::around(arriving->direction).to_world({x, y, 1.01f}) * world.radius();
        return EmittedRay{{start, -arriving->direction},
                          -arriving->direction,
                          arriving->radiance,
                          {1 / cross_section(world), arriving->pdf}};
    }

    std::optional<LightBounds> bounds() const final { return std::nullopt; }

protected:
    static float cross_section(const Bounds& world) { return world.radius() > 0 ? pi * sqr(world.radius()) : 1; }
};

/// What a ray sees when it leaves the scene.
class Environment : public DistantLight {
public:
    struct Settings {
        bool visible_to_camera = true;

        void declare(Parameters& parameters) {
            parameters.add(visible_to_camera, "visible_to_camera", "whether it is the picture's background");
            parameters.ignore("sampling_weight");
        }
    };

    struct Arrival {
        Spectrum radiance;
        /// With which `sample` picks this direction.
        float pdf = 0;
    };

    explicit Environment(const Settings& settings)
        : DistantLight(false), visibility_(Visibility{}.keeping(RayKind::camera, settings.visible_to_camera)) {}

    /// Looking along `direction`.
    virtual Arrival look(const Vec3& direction) const = 0;
    /// Gives the same at a path's wavelengths. By default it lifts the RGB radiance.
    virtual Arrival spectral_look(const Vec3& direction, const spectral::Wavelengths& wavelengths) const {
        const auto [radiance, pdf] = look(direction);
        return {lift_radiance(radiance, wavelengths), pdf};
    }

    float pdf_from(const Vec3& /*from*/, const EmittedRay& emitted) const final {
        return look(-emitted.ray.direction).pdf;
    }

    Visibility visibility() const { return visibility_; }

    EmissionPdf emission_pdf(const Surface* /*surface*/, const Vec3& direction, const Bounds& world) const final {
        return {1 / cross_section(world), look(-direction).pdf};
    }

protected:
    /// Gives the axes of a `to_world` that turns or mirrors. Any other is an InputError.
    static Frame frame_of(const Transform& turn) {
        if (!is_invertible(turn) || !is_similarity(turn, 1e-2))
            throw InputError("its to_world may turn and mirror it, but not stretch it");
        Frame frame = Frame::along(Vec3(normalize(turn.z)), Vec3(turn.x));
        frame.t = facing(frame.t, Vec3(turn.y));
        return frame;
    }

private:
    Visibility visibility_;
};

}  // namespace nacre
