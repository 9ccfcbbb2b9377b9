#pragma once

#include <optional>

#include "bsdf/coating.h"
#include "bsdf/distribution_function.h"
#include "core/sampling/rng.h"

namespace nacre {

/// What a path carries: radiance if it started at the camera, importance if at a light.
enum class Transport : uint8_t { radiance, importance };

/// What a BSDF may need to know about the path that meets it.
struct BsdfContext {
    Transport transport = Transport::radiance;
    /// The indices of refraction in front of and behind the surface, where nesting or a stack of layers decides them.
    /// At 0 the model keeps its own.
    float outer_ior = 0;
    float inner_ior = 0;
    /// For stochastic models, which require it.
    Rng* rng = nullptr;
    /// The index of the space that the surface stands in, for models that have no outer index of their own.
    float ambient_ior = 1;
    /// Films on the surface, whose reflectance replaces a specular lobe's Fresnel term.
    const Coating* coating = nullptr;
};

/// The value of the lobes that are not delta.
struct BsdfValue {
    Spectrum f;
    /// With which `sample` picks this direction.
    float pdf = 0;
};

namespace generic {

inline BsdfValue to_scalar(const Value<float>& value) { return {value.f, value.pdf}; }
inline Value<float> from_scalar(const BsdfValue& value) { return {value.f, value.pdf}; }

}  // namespace generic

/// The random numbers for one sample.
struct BsdfRandom {
    Vec2 direction;
    float lobe = 0;
};

struct BsdfSample {
    Vec3 wi;
    /// For a delta lobe, the chance that it was picked.
    float pdf = 0;
    /// f |cos| / pdf.
    Spectrum weight;
    Lobe lobe = Lobe::none;
    /// The index on the side of wi over that on the side of wo.
    float eta = 1;

    bool is_delta() const { return has(lobe, Lobe::delta); }
};

/// Refers to a function that takes one delta lobe, as a sample with a pdf of 1. Unlike std::function it never
/// allocates.
class DeltaVisitor {
public:
    template <class Function>
    DeltaVisitor(const Function& function)
        : function_(&function),
          call_([](const void* erased, const BsdfSample& lobe) { (*static_cast<const Function*>(erased))(lobe); }) {}

    void operator()(const BsdfSample& lobe) const { call_(function_, lobe); }

private:
    const void* function_;
    void (*call_)(const void*, const BsdfSample&);
};

/// Scattering at one point. A new model usually derives from Brdf or Btdf, which do most of this work.
class Bsdf : public DistributionFunction {
public:
    using DistributionFunction::DistributionFunction;

    virtual BsdfValue evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& context) const = 0;
    /// Empty where the sample fails. It is not drawn again, so a pdf may integrate to less than 1.
    virtual std::optional<BsdfSample> sample(const Vec3& wo, BsdfRandom u, const BsdfContext& context) const = 0;
    virtual void for_each_delta(const Vec3& /*wo*/, const BsdfContext& /*context*/, DeltaVisitor /*visit*/) const {}

    /// A cheap guess at the share of light that is scattered, for choosing between BSDFs. Positive unless it is black.
    virtual float albedo_estimate(const Vec3& /*wo*/) const { return 1; }

    /// The share of ambient light that it shows, where the model says so. Otherwise that is its albedo.
    virtual std::optional<Spectrum> ambient_reflectance(const Vec3& /*wo*/) const { return std::nullopt; }

    /// The index behind a surface that refracts; otherwise 0.
    virtual float inner_ior() const { return 0; }
    /// Whether it does nothing to light, since the indices on its two sides are the same.
    virtual bool vanishes(const BsdfContext& /*context*/) const { return false; }
    /// Tells it, as the scene loads, of indices that it will be given, so that it can make tables for them. A BSDF that
    /// holds others passes this on. No other thread uses it meanwhile.
    virtual void anticipate(const BsdfContext& /*context*/) const {}

    /// What a coating would lie on. Empty for a model that takes none.
    virtual std::optional<Substrate> substrate() const { return std::nullopt; }
    /// Straight across the medium that lies under it, when it is a layer of a stack.
    virtual Spectrum optical_depth() const { return 0; }
    /// The part of that optical depth which scatters, and the g of its Henyey-Greenstein phase function.
    struct LayerScattering {
        Spectrum optical_depth;
        float g = 0;
    };
    virtual LayerScattering scattering_under() const { return {}; }

    /// The radiance that its own layers send along wo.
    virtual Spectrum emitted(const Vec3& /*wo*/, const BsdfContext& /*context*/) const { return 0; }

protected:
    /// Completes a sample of a smooth lobe from `evaluate`.
    std::optional<BsdfSample> weigh(const Vec3& wo, const Vec3& wi, Lobe lobe, const BsdfContext& context) const {
        const auto [f, pdf] = evaluate(wo, wi, context);
        if (pdf <= 0) return std::nullopt;
        return BsdfSample{wi, pdf, f * (std::abs(wi.z) / pdf), lobe};
    }
};

}  // namespace nacre
