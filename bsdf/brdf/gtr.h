#pragma once

#include "bsdf/brdf/microfacet_brdf.h"
#include "bsdf/brdf/specular_settings.h"
#include "bsdf/microfacet/facet_loss.h"

namespace nacre {

/// The generalised Trowbridge-Reitz family. Given its facets' loss, it puts that back as light that has scattered more
/// than once (Kulla and Conty 2017).
class Gtr : public MicrofacetBrdf {
public:
    Gtr(const Facets* facets, const SpecularSettings& settings, const FacetLoss* loss)
        : MicrofacetBrdf(facets, settings.reflectance, settings.fresnel()),
          loss_(loss != nullptr && loss->mean() > 1e-6f ? loss : nullptr) {
        if (loss_ != nullptr) multiple_ = multiple_scattering({});
    }

    BsdfValue evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& context) const override;
    Vec3 sample_direction(const Vec3& wo, BsdfRandom u) const override;

private:
    /// The added term, before the two directions' losses.
    Spectrum multiple_scattering(const BsdfContext& context) const;

    const FacetLoss* loss_;
    Spectrum multiple_;
};

}  // namespace nacre
