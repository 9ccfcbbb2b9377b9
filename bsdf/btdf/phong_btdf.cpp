#include "bsdf/brdf/power_lobe.h"
#include "bsdf/brdf/specular_settings.h"
#include "bsdf/btdf/dispersion.h"
#include "bsdf/btdf/rough_dielectric.h"
#include "bsdf/microfacet/smith_facets.h"
#include "bsdf/registration.h"

namespace nacre {
namespace {

class PhongFacets final : public SmithFacets {
public:
    PhongFacets(float exponent, const Table* table) : SmithFacets(table), n_(exponent) {}

    Vec3 sample_normal(const Vec3& /*wo*/, Vec2 u) const override { return sample_power_lobe(local_normal, n_ + 1, u); }

private:
    float density(float sin_squared, float cos_squared) const override {
        return (n_ + 2) / (2 * pi) * std::exp(-n_ / 2 * std::log1p(sin_squared / std::max(cos_squared, 1e-30f)));
    }

    float n_;
};

/// A cosine lobe about the refracted ray would not be reciprocal, so it is the facets that follow Phong's law.
struct PhongBtdf : spectral::DispersiveSettings {
    float exponent = 100;
    const SmithFacets::Table* masking = nullptr;

    void declare(Parameters& parameters) {
        parameters.add(exponent, "exponent", "higher is clearer", exponent_range);
        DispersiveSettings::declare(parameters);
    }

    void prepare(const Preparation& preparation) {
        DispersiveSettings::prepare(preparation);
        if (!preparation.varies(exponent))
            masking = &preparation.builder().keep<SmithFacets::Table>(PhongFacets(exponent, nullptr).tabulate());
    }

    const Bsdf& build(Arena& arena) const {
        return arena.make<RoughDielectric>(&arena.make<PhongFacets>(exponent, masking), indices, tints);
    }
};

const BsdfRegistration<PhongBtdf> registration("phongbtdf", "frosted glass with Phong's facets");

}  // namespace
}  // namespace nacre
