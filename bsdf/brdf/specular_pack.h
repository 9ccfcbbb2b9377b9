// Mirrors and highlights, for packs.
#pragma once

#include "bsdf/brdf/microfacet_brdf.h"
#include "bsdf/microfacet/facets_pack.h"

namespace nacre {

/// An `eta` of 0 reflects everything, whatever `k` is.
struct ConductorFresnelPack {
    SpectrumPack eta;
    SpectrumPack k;

    SpectrumPack operator()(Floats cosine) const {
        const Mask is_metal = !eta.is_black();
        return any(is_metal) ? select(is_metal, generic::fresnel_conductor(cosine, eta, k), 1) : 1;
    }
};

struct DielectricFresnelPack {
    Floats eta;

    SpectrumPack operator()(Floats cosine) const { return generic::fresnel_dielectric(cosine, eta); }
};

template <class FresnelTerm>
class SpecularPack : public BsdfPack {
public:
    SpecularPack(const Vec3Pack& to_viewer, const SpectrumPack& tint, const FresnelTerm& fresnel)
        : BsdfPack(to_viewer), tint_(tint), fresnel_(fresnel) {}

    SpectrumPack reflectance(Floats cosine) const { return tint_ * fresnel_(cosine); }
    Floats albedo_estimate() const final { return generic::specular_albedo_estimate(tint_, fresnel_(wo.z), wo); }

private:
    SpectrumPack tint_;
    FresnelTerm fresnel_;
};

template <class FresnelTerm>
class MirrorPack final : public SpecularPack<FresnelTerm> {
public:
    using SpecularPack<FresnelTerm>::SpecularPack;

    BsdfValuePack evaluate(const Vec3Pack& /*wi*/) const override { return {}; }

    DirectionPack sample(const Vec2Pack& /*u*/, Floats /*lobe*/) const override {
        DirectionPack mirrored = DirectionPack::reflected(generic::mirror_direction(this->wo), Lobe::delta_reflection);
        mirrored.delta = {this->reflectance(this->wo.z), 1};
        return mirrored;
    }
};

template <class FresnelTerm>
class MicrofacetPack : public SpecularPack<FresnelTerm> {
public:
    MicrofacetPack(const Vec3Pack& to_viewer, const SpectrumPack& tint, const FresnelTerm& fresnel,
                   const FacetsPack& facets)
        : SpecularPack<FresnelTerm>(to_viewer, tint, fresnel), facets_(facets) {}

    BsdfValuePack evaluate(const Vec3Pack& wi) const override {
        const Vec3Pack h = normalize(this->wo + wi);
        const auto [shape, pdf] = generic::torrance_sparrow(facets_, this->wo, wi, h);
        return BsdfValuePack{shape * this->reflectance(dot(this->wo, h)), pdf}.where(this->is_reflection(wi));
    }

    DirectionPack sample(const Vec2Pack& u, Floats /*lobe*/) const override {
        return DirectionPack::reflected(reflect(this->wo, facets_.sample_normal(this->wo, u)), Lobe::glossy_reflection)
            .where(generic::is_above(this->wo));
    }

private:
    FacetsPack facets_;
};

}  // namespace nacre
