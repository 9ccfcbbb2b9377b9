#include "bsdf/microfacet/beckmann_facets.h"

#include "bsdf/microfacet/beckmann.h"

namespace nacre {

Facets::Terms BeckmannFacets::terms(const Vec3& wo, const Vec3& wi, const Vec3& h) const {
    const auto [visible_density, normal_pdf] = generic::Beckmann<float>{alpha_.widths()}.terms(wo, wi, h);
    return {visible_density, normal_pdf};
}

Vec3 BeckmannFacets::sample_normal(const Vec3& wo, Vec2 u) const {
    return generic::Beckmann<float>{alpha_.widths()}.sample_normal(wo, u);
}

}  // namespace nacre
