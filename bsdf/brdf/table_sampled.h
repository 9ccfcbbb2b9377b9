#pragma once

#include <vector>

#include "bsdf/brdf/brdf.h"
#include "core/colour/wavelengths.h"
#include "core/sampling/distribution.h"

namespace nacre {

/// Where a BRDF sends its light, as a density of half vectors for each of some directions of view. In those terms a
/// highlight stays in place as the view changes, so a coarse table fits even a sharp one.
class HalfVectorTable {
public:
    HalfVectorTable(const Brdf& brdf, bool is_isotropic);

    /// May point under the surface.
    Vec3 sample(const Vec3& wo, Vec2 u) const;
    float pdf(const Vec3& wo, const Vec3& wi) const;

private:
    struct Slice {
        Distribution rings;
        std::vector<Distribution> sectors;
    };

    Slice tabulate(const Brdf& brdf, int elevation, int azimuth) const;
    const Slice& slice_for(const Vec3& wo) const;
    /// The turn from which the sectors count.
    float first_turn(const Vec3& wo) const { return azimuths_ == 1 ? turns_of(wo.y, wo.x) : 0; }

    int azimuths_;
    std::vector<Slice> slices_;
};

/// Gives importance sampling to a BRDF that has only `eval`. The pdf is exactly that of the samples, and a share of
/// them follows the cosine, so it is unbiased whatever the table has missed.
class TableSampled final : public Brdf {
public:
    TableSampled(const Brdf& inner, const HalfVectorTable& table) : Brdf(inner.lobes()), inner_(inner), table_(table) {}

    Spectrum eval(const Vec3& wo, const Vec3& wi) const override { return inner_.eval(wo, wi); }

    Vec3 sample_direction(const Vec3& wo, BsdfRandom u) const override {
        return u.lobe < cosine_share ? sample_cosine_hemisphere(u.direction) : table_.sample(wo, u.direction);
    }

    float pdf(const Vec3& wo, const Vec3& wi) const override {
        return mix(table_.pdf(wo, wi), cosine_hemisphere_pdf(wi), cosine_share);
    }

    float albedo_estimate(const Vec3& wo) const override { return inner_.albedo_estimate(wo); }
    std::optional<Spectrum> ambient_reflectance(const Vec3& wo) const override {
        return inner_.ambient_reflectance(wo);
    }
    Spectrum emitted(const Vec3& wo, const BsdfContext& context) const override { return inner_.emitted(wo, context); }
    void anticipate(const BsdfContext& context) const override { inner_.anticipate(context); }

private:
    static constexpr float cosine_share = 1.f / 32;

    const Brdf& inner_;
    const HalfVectorTable& table_;
};

namespace spectral {

/// The mean of one model at wavelengths from 420 to 675 nm.
struct MeanBrdf final : Brdf {
    std::array<const Brdf*, 6> parts{};

    static Wavelengths wavelengths_of(size_t part) {
        const float shortest = 420 + 15 * static_cast<float>(part);
        return {{shortest + 180, shortest + 90, shortest}, 1, true};
    }

    Spectrum eval(const Vec3& wo, const Vec3& wi) const override {
        Spectrum sum;
        for (const Brdf* part : parts) sum += part->eval(wo, wi);
        return sum / static_cast<float>(parts.size());
    }
};

}  // namespace spectral

/// A model that leaves everything but `eval` to Brdf.
template <class Model>
concept OnlyEvaluates = std::is_base_of_v<Brdf, Model> && std::is_same_v<decltype(&Model::pdf), decltype(&Brdf::pdf)> &&
                        std::is_same_v<decltype(&Model::sample_direction), decltype(&Brdf::sample_direction)> &&
                        std::is_same_v<decltype(&Model::evaluate), decltype(&Brdf::evaluate)> &&
                        std::is_same_v<decltype(&Model::sample), decltype(&Brdf::sample)>;

}  // namespace nacre
