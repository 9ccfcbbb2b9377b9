#include "bsdf/microfacet/facets_pack.h"

namespace nacre {

generic::FacetTerms<Floats> FacetsPack::terms(const Vec3Pack& wo, const Vec3Pack& wi, const Vec3Pack& h) const {
    return family != FacetSettings::Family::beckmann
               ? generic::Ggx<Floats>{alpha, family == FacetSettings::Family::ggx_correlated}.terms(wo, wi, h)
               : generic::Beckmann<Floats>{alpha}.terms(wo, wi, h);
}

Vec3Pack FacetsPack::sample_normal(const Vec3Pack& wo, const Vec2Pack& u) const {
    return family != FacetSettings::Family::beckmann ? generic::Ggx<Floats>{alpha}.sample_normal(wo, u)
                                                     : generic::Beckmann<Floats>{alpha}.sample_normal(wo, u);
}

}  // namespace nacre
