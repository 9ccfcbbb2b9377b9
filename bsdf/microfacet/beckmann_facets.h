#pragma once

#include "bsdf/microfacet/facets.h"

namespace nacre {

/// Gaussian slopes, with Walter et al.'s rational fit to separable Smith masking, as in Mitsuba.
class BeckmannFacets final : public Facets {
public:
    explicit BeckmannFacets(Roughness alpha) : alpha_(alpha) {}

    Terms terms(const Vec3& wo, const Vec3& wi, const Vec3& h) const override;
    Vec3 sample_normal(const Vec3& wo, Vec2 u) const override;

private:
    Roughness alpha_;
};

}  // namespace nacre
