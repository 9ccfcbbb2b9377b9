#pragma once

#include "bsdf/bsdf.h"
#include "bsdf/fresnel.h"

namespace nacre {
namespace generic {

/// Between indices this close, even a rough boundary bends light by less than floats can follow.
template <class Real>
Bool<Real> is_matched(Real eta) {
    return abs(eta - 1) < 1e-4f;
}

}  // namespace generic

/// The boundary between two media, as seen from the side of wo.
class Boundary {
public:
    using Split = Coating::Split;

    Boundary(float outer, float inner, bool from_front, const BsdfContext& context)
        : outer_(outer),
          inner_(inner),
          eta_(from_front ? inner / outer : outer / inner),
          from_front_(from_front),
          context_(context) {}

    /// The far index over the near one.
    float eta() const { return eta_; }
    Transport transport() const { return context_.transport; }

    Split split(float cosine) const {
        if (context_.coating != nullptr) return context_.coating->split(cosine, {outer_, inner_, 0}, from_front_);
        const float reflected = fresnel_dielectric(cosine, eta_);
        return {reflected, 1 - reflected, reflected};
    }

private:
    float outer_;
    float inner_;
    float eta_;
    bool from_front_;
    const BsdfContext& context_;
};

/// A surface that lets light through, and may reflect the rest, from either side. A model says where flux goes. This
/// class picks the indices, applies the tints, and scales radiance for the squeezing of a refracted beam.
class Btdf : public Bsdf {
public:
    /// The model's own indices, which the context may replace. A thin sheet has none.
    struct Indices {
        float inner = 0;
        float outer = 0;
    };

    struct Tints {
        Spectrum reflected = 1;
        Spectrum transmitted = 1;
    };

    Btdf(Lobe lobes, Indices indices, Tints tints)
        : Bsdf(indices.inner > 0 && generic::is_matched(indices.inner / indices.outer)
                   ? lobes | Lobe::delta_transmission
                   : lobes),
          indices_(indices),
          tints_(tints) {}

    BsdfValue evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& context) const final;
    std::optional<BsdfSample> sample(const Vec3& wo, BsdfRandom u, const BsdfContext& context) const final;
    void for_each_delta(const Vec3& wo, const BsdfContext& context, DeltaVisitor visit) const final;

    float inner_ior() const final { return indices_.inner; }
    bool vanishes(const BsdfContext& context) const final;
    std::optional<Substrate> substrate() const final;

protected:
    /// f for importance transport, without the tints. No direction lies in the surface.
    virtual BsdfValue flux(const Vec3& /*wo*/, const Vec3& /*wi*/, const Boundary& /*boundary*/) const { return {}; }
    virtual std::optional<BsdfSample> sample_flux(const Vec3& wo, BsdfRandom u, const Boundary& boundary) const = 0;
    virtual void for_each_delta_flux(const Vec3& /*wo*/, const Boundary& /*boundary*/, DeltaVisitor /*visit*/) const {}

    /// Completes a sample of a smooth lobe from `flux`.
    std::optional<BsdfSample> weigh_flux(const Vec3& wo, const Vec3& wi, Lobe lobe, const Boundary& boundary) const;

private:
    Boundary boundary_from(const Vec3& wo, const BsdfContext& context) const;
    bool is_straight(const Boundary& boundary) const {
        return indices_.inner > 0 && generic::is_matched(boundary.eta());
    }
    Spectrum scale(bool transmitted, const Boundary& boundary, const BsdfContext& context) const;
    BsdfSample finish(BsdfSample sample, const Boundary& boundary, const BsdfContext& context) const;

    Indices indices_;
    Tints tints_;
};

}  // namespace nacre
