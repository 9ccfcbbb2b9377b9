#pragma once

#include "bsdf/standard_form.h"
#include "core/simd/rows.h"
#include "core/simd/sample_pack.h"

namespace nacre {

/// Materials of the standard form, at a pack of hits.
struct BsdfPack {
    /// The shading normal, on the side that reflects.
    Vec3Pack normal;
    Uints material;
    /// In the frame round that normal.
    Vec3Pack wo;
    /// Of sampling the highlight.
    Floats chance;
    /// The matte part of f, before it leaves through the coat.
    SpectrumPack base;
    /// A StandardForm::Highlight.
    Uints highlight;

    Mask has(StandardForm::Highlight kind) const { return highlight == static_cast<uint32_t>(kind); }
};

struct BsdfValuePack {
    /// With the cosine.
    SpectrumPack f;
    Floats pdf;

    void set(uint32_t lane, const BsdfValue& value) {
        f.set(lane, value.f);
        pdf.set(lane, value.pdf);
    }
};

struct BsdfSamplePack {
    Vec3Pack wi;
    /// For a mirror lobe: its reflectance, and the chance that it was picked.
    BsdfValuePack value;
    Mask is_delta;
};

/// A list of materials, of which those that have the standard form are shaded a pack at a time. The values are those
/// of their Bsdfs. Directions are in world space.
class StandardBsdfs {
public:
    /// Null adds a black one, for a material that has no standard form.
    void add(const StandardForm* form);

    /// Null where its matte colour is constant.
    const Texture* texture(uint32_t material) const { return forms_[material]->texture; }
    SpectrumPack matte(Uints material) const {
        return gather_spectra([&](uint32_t lane) { return forms_[material[lane]]->matte; });
    }

    void place(Uints material, const SpectrumPack& matte, const Vec3Pack& shading_normal, const Vec3Pack& to_viewer,
               BsdfPack& bsdf) const;

    BsdfValuePack evaluate(const BsdfPack& bsdf, const Vec3Pack& direction) const;

    /// In the lanes of `is_given`, it evaluates `given` instead.
    BsdfSamplePack sample(const BsdfPack& bsdf, const Vec2Pack& u, Floats lobe, Mask is_given,
                          const Vec3Pack& given) const;

private:
    struct Coat {
        /// 0 where there is none.
        Floats eta;
        Floats internal_reflectance;
        Floats mean_tint;
        Uints flags;
    };

    struct Highlight {
        SpectrumPack tint;
        Floats alpha;
        SpectrumPack eta;
        Floats coat_eta;
        SpectrumPack k;

        SpectrumPack reflectance(Floats cosine) const;
    };

    /// Of the coat; 1 where there is none.
    Floats transmittance(const BsdfPack& bsdf, Floats coat_eta, Floats cosine) const;
    BsdfValuePack evaluate_with(const Highlight& highlight, const BsdfPack& bsdf, const Vec3Pack& wi) const;

    std::vector<const StandardForm*> forms_;
    std::vector<const float*> transmittances_;
    Rows<Coat> coats_;
    Rows<Highlight> highlights_;
};

}  // namespace nacre
