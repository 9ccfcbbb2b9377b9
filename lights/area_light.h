#pragma once

#include "bsdf/edf/surface_emission.h"
#include "core/geometry/shape.h"
#include "lights/light.h"

namespace nacre {

/// One part of a glowing shape.
class AreaLight final : public Light {
public:
    /// `by_area` passes over the shape's own way of sampling for a point.
    AreaLight(const Shape& shape, uint32_t part, const SurfaceEmission& emission, bool by_area = false)
        : Light(!shape.settings().visible_to_bounces),
          detail_(emission.detail()),
          part_(part),
          by_area_(by_area),
          shape_(shape),
          emission_(emission) {}

    std::optional<LightSample> sample(const Vec3& from, Vec2 u) const override { return spectral_sample(from, u, {}); }
    std::optional<EmittedRay> sample_emission(Vec2 position, Vec2 direction, const Bounds& world) const override {
        return spectral_emission(position, direction, world, {});
    }
    std::optional<LightSample> spectral_sample(const Vec3& from, Vec2 u,
                                               const spectral::Wavelengths& wavelengths) const override;
    std::optional<EmittedRay> spectral_emission(Vec2 position, Vec2 direction, const Bounds& world,
                                                const spectral::Wavelengths& wavelengths) const override;
    EmissionPdf emission_pdf(const Surface* surface, const Vec3& direction, const Bounds& world) const override;
    float pdf_from(const Vec3& from, const EmittedRay& emitted) const override {
        return pdf_of(from, *emitted.surface, by_area_);
    }

    static float pdf_of(const Vec3& from, const Surface& surface, bool by_area) {
        return by_area ? surface.shape->Shape::pdf_from(from, surface) : surface.shape->pdf_from(from, surface);
    }

    float ray_density(const Vec3& /*direction*/, float /*distance*/, const Bounds& /*world*/) const override {
        return inv_pi / (shape_.area(part_) * (emission_.is_two_sided() ? 2.f : 1.f));
    }

    float power(const Bounds& /*world*/) const override {
        return pi * shape_.area(part_) * emission_.mean_radiance().mean();
    }
    std::optional<LightBounds> bounds() const override {
        return LightBounds{shape_.bounds(part_), emission_.is_two_sided() ? Cone{} : shape_.normals(part_), 0};
    }

    bool is_sampled_by_area() const { return by_area_; }
    const Shape& shape() const { return shape_; }
    const SurfaceEmission& emission() const { return emission_; }

private:
    Detail detail_;
    uint32_t part_;
    bool by_area_;
    const Shape& shape_;
    const SurfaceEmission& emission_;
};

}  // namespace nacre
