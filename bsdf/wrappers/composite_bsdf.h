#pragma once

#include <span>

#include "bsdf/bsdf.h"
#include "core/scene/arena.h"

namespace nacre {

/// A weighted sum of BSDFs. It samples one, and weighs the result by the density of them all: one-sample MIS with the
/// balance heuristic (Veach 1997, 9.2.4).
class CompositeBsdf final : public Bsdf {
public:
    struct Part {
        const Bsdf* bsdf;
        float weight;
    };

    /// Refers to the parts.
    explicit CompositeBsdf(std::span<const Part> parts);

    /// Copies the parts that have any weight. One alone, with a weight of 1, is itself the result.
    static const Bsdf& sum(std::initializer_list<Part> parts, Arena& arena);
    /// `share` of the second and the rest of the first.
    static const Bsdf& blend(const Bsdf& first, const Bsdf& second, float share, Arena& arena);

    BsdfValue evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& context) const override;
    std::optional<BsdfSample> sample(const Vec3& wo, BsdfRandom u, const BsdfContext& context) const override;
    void for_each_delta(const Vec3& wo, const BsdfContext& context, DeltaVisitor visit) const override;
    float albedo_estimate(const Vec3& wo) const override;
    float inner_ior() const override;
    std::optional<Spectrum> ambient_reflectance(const Vec3& wo) const override;
    void anticipate(const BsdfContext& context) const override {
        for (const Part& part : parts_) part.bsdf->anticipate(context);
    }
    Spectrum emitted(const Vec3& wo, const BsdfContext& context) const override;

private:
    std::span<const Part> parts_;
};

}  // namespace nacre
