#pragma once

#include "bsdf/bsdf.h"
#include "bsdf/edf/edf.h"

namespace nacre {

/// An interface, the light that its front gives off, and the medium under it. Alone, it is that interface.
class Layer final : public Bsdf {
public:
    Layer(const Bsdf& interface, const Edf* edf, Spectrum optical_depth, LayerScattering scattering = {{}, 0})
        : Bsdf(interface.lobes()),
          interface_(interface),
          edf_(edf),
          optical_depth_(optical_depth),
          scattering_(scattering) {}

    BsdfValue evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& context) const override {
        return interface_.evaluate(wo, wi, context);
    }
    std::optional<BsdfSample> sample(const Vec3& wo, BsdfRandom u, const BsdfContext& context) const override {
        return interface_.sample(wo, u, context);
    }
    void for_each_delta(const Vec3& wo, const BsdfContext& context, DeltaVisitor visit) const override {
        interface_.for_each_delta(wo, context, visit);
    }
    float albedo_estimate(const Vec3& wo) const override { return interface_.albedo_estimate(wo); }
    Spectrum optical_depth() const override { return optical_depth_; }
    LayerScattering scattering_under() const override { return scattering_; }
    float inner_ior() const override { return interface_.inner_ior(); }
    void anticipate(const BsdfContext& context) const override { interface_.anticipate(context); }

    Spectrum emitted(const Vec3& wo, const BsdfContext& context) const override {
        return interface_.emitted(wo, context) + (edf_ != nullptr ? edf_->evaluate(wo) : 0);
    }

private:
    const Bsdf& interface_;
    const Edf* edf_;
    Spectrum optical_depth_;
    LayerScattering scattering_;
};

}  // namespace nacre
