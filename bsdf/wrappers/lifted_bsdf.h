#pragma once

#include "bsdf/bsdf.h"
#include "core/colour/wavelengths.h"

namespace nacre::spectral {

/// Makes a BSDF that gives RGB spectral, by lifting each of its values. The spectrum scales with the colour, so that a
/// sample's weight stays f cos / pdf.
class LiftedBsdf final : public Bsdf {
public:
    LiftedBsdf(const Bsdf& inner, const Wavelengths& wavelengths)
        : Bsdf(inner.lobes()), inner_(inner), wavelengths_(wavelengths) {}

    BsdfValue evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& context) const override {
        const auto [f, pdf] = inner_.evaluate(wo, wi, in_rgb(context));
        return {lifted(f), pdf};
    }

    std::optional<BsdfSample> sample(const Vec3& wo, BsdfRandom u, const BsdfContext& context) const override {
        auto sample = inner_.sample(wo, u, in_rgb(context));
        if (sample) sample->weight = lifted(sample->weight);
        return sample;
    }

    void for_each_delta(const Vec3& wo, const BsdfContext& context, DeltaVisitor visit) const override {
        inner_.for_each_delta(wo, in_rgb(context), [&](BsdfSample lobe) {
            lobe.weight = lifted(lobe.weight);
            visit(lobe);
        });
    }

    std::optional<Spectrum> ambient_reflectance(const Vec3& wo) const override {
        const std::optional<Spectrum> rgb = inner_.ambient_reflectance(wo);
        return rgb ? std::optional(lifted(*rgb)) : std::nullopt;
    }

    Spectrum emitted(const Vec3& wo, const BsdfContext& context) const override {
        return lift(inner_.emitted(wo, in_rgb(context)), SpectrumType::illuminant, wavelengths_);
    }

    LayerScattering scattering_under() const override {
        const auto [depth, g] = inner_.scattering_under();
        return {min(lifted(depth), optical_depth()), g};
    }

    Spectrum optical_depth() const override { return lifted(inner_.optical_depth()); }
    float albedo_estimate(const Vec3& wo) const override { return inner_.albedo_estimate(wo); }
    float inner_ior() const override { return inner_.inner_ior(); }
    bool vanishes(const BsdfContext& context) const override { return inner_.vanishes(context); }
    std::optional<Substrate> substrate() const override { return inner_.substrate(); }

private:
    Spectrum lifted(Spectrum rgb) const { return lift(rgb, SpectrumType::unbounded, wavelengths_); }

    static BsdfContext in_rgb(BsdfContext context) {
        if (context.coating != nullptr) context.coating = &context.coating->as_rgb_coating();
        return context;
    }

    const Bsdf& inner_;
    Wavelengths wavelengths_;
};

}  // namespace nacre::spectral
