// Glass, for packs.
#pragma once

#include "bsdf/btdf/dielectric_settings.h"
#include "bsdf/microfacet/facets_pack.h"

namespace nacre {

/// The parameters of DielectricSettings at a pack of hits.
struct GlassPack {
    Floats inner;
    Floats outer;
    SpectrumPack reflected;
    SpectrumPack transmitted;

    static GlassPack of(const DielectricSettings& settings, const PackInputs& at) {
        return {at(settings.indices.inner), at(settings.indices.outer), at(settings.tints.reflected),
                at(settings.tints.transmitted)};
    }

    /// Gives the far index over the near one.
    Floats eta_from(const Vec3Pack& wo) const {
        return select(wo.z > 0, inner, outer) / select(wo.z > 0, outer, inner);
    }
};

/// A smooth boundary, which splits a ray in two.
class SmoothDielectricPack final : public BsdfPack {
public:
    /// Makes a boundary between the glass's two indices.
    SmoothDielectricPack(const Vec3Pack& to_viewer, const GlassPack& glass);
    /// Makes a sheet that reflects this share, and lets the rest straight through.
    SmoothDielectricPack(const Vec3Pack& to_viewer, const GlassPack& glass, Floats reflectance);

    BsdfValuePack evaluate(const Vec3Pack& /*wi*/) const override { return {}; }
    DirectionPack sample(const Vec2Pack& u, Floats lobe) const override;

private:
    DirectionPack reflection_;
    DirectionPack transmission_;
};

class RoughDielectricPack final : public BsdfPack {
public:
    RoughDielectricPack(const Vec3Pack& to_viewer, const GlassPack& glass, const FacetsPack& facets);

    BsdfValuePack evaluate(const Vec3Pack& wi) const override;
    DirectionPack sample(const Vec2Pack& u, Floats lobe) const override;

private:
    GlassPack glass_;
    FacetsPack facets_;
    Floats eta_;
};

}  // namespace nacre
