#pragma once

#include "bsdf/btdf/btdf.h"
#include "bsdf/gltf/iridescence.h"

namespace nacre::gltf {

/// The transmitting share of glTF's material, under its sheen and coat. A solid refracts. A thin wall lets light
/// straight through, or in its reflection's lobe turned over.
class Glass final : public Btdf {
public:
    /// Refers to the inputs.
    Glass(const Inputs<float>& in, const Form& form, const Iridescence& film, bool is_solid);

private:
    BsdfValue flux(const Vec3& wo, const Vec3& wi, const Boundary& boundary) const override;
    std::optional<BsdfSample> sample_flux(const Vec3& wo, BsdfRandom u, const Boundary& boundary) const override;
    void for_each_delta_flux(const Vec3& wo, const Boundary& boundary, DeltaVisitor visit) const override;

    Boundary::Split split(float cosine, const Boundary& boundary) const;
    Spectrum uncovered(const Vec3& wo, const Vec3& wi) const;
    std::optional<BsdfSample> delta_lobe(const Vec3& wo, bool reflects, const Boundary::Split& split,
                                         const Boundary& boundary) const;

    const Inputs<float>& in_;
    Form form_;
    Iridescence film_;
    TurnedFacets<float> facets_;
    bool is_solid_;
};

}  // namespace nacre::gltf
