#pragma once

#include "bsdf/microfacet/beckmann.h"
#include "bsdf/mitsuba/facet_settings.h"
#include "bsdf/packed_material.h"

namespace nacre {

/// GGX's or Beckmann's facets, at a pack of hits.
struct FacetsPack {
    FacetSettings::Family family;
    generic::Alpha<Floats> alpha;

    static FacetsPack of(const FacetSettings& settings, const PackInputs& at) {
        return {settings.distribution, {at(settings.alpha_u), at(settings.alpha_v)}};
    }

    generic::FacetTerms<Floats> terms(const Vec3Pack& wo, const Vec3Pack& wi, const Vec3Pack& h) const;
    Vec3Pack sample_normal(const Vec3Pack& wo, const Vec2Pack& u) const;
};

}  // namespace nacre
