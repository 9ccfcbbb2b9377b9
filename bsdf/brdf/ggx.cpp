#include "bsdf/brdf/gtr.h"
#include "bsdf/microfacet/ggx_facets.h"
#include "bsdf/registration.h"

namespace nacre {
namespace {

/// Gamma = 2, which has closed forms for anisotropy, masking and visible normals.
class Ggx final : public Gtr {
public:
    Ggx(Roughness alpha, const SpecularSettings& settings, const FacetLoss* loss)
        : Gtr(&facets_, settings, loss), facets_(alpha) {}

private:
    GgxFacets facets_;
};

/// For a textured roughness: tables that are even in its root.
const FacetLoss& interpolated_loss(float alpha, Arena& arena) {
    constexpr int steps = 32;
    static const std::vector<FacetLoss> ladder = [] {
        std::vector<FacetLoss> tables;
        for (int step = 0; step <= steps; ++step) {
            const float rung = sqr(static_cast<float>(step) / steps);
            tables.emplace_back(GgxFacets({rung, rung}), true);
        }
        return tables;
    }();
    const float position = std::sqrt(alpha) * steps;
    const int below = std::min(static_cast<int>(position), steps - 1);
    return arena.make<FacetLoss>(ladder[below], ladder[below + 1], position - static_cast<float>(below));
}

struct GgxSettings : SpecularSettings {
    float alpha = 0.2f;
    float alpha_u = alpha;
    float alpha_v = alpha;
    bool multiscatter = false;
    const FacetLoss* loss = nullptr;

    void declare(Parameters& parameters) {
        parameters.add(alpha, "alpha", "the roughness, not squared", roughness_range);
        parameters.add(alpha_u, "alpha_u", "along the tangent", roughness_range).otherwise("alpha");
        parameters.add(alpha_v, "alpha_v", "across it", roughness_range).otherwise("alpha");
        parameters.add(multiscatter, "multiscatter",
                       "puts back the light that the facets mask; in part, if they are textured and anisotropic");
        SpecularSettings::declare(parameters);
    }

    void prepare(const Preparation& preparation) {
        if (!multiscatter || preparation.varies(alpha_u, alpha_v)) return;
        loss = &preparation.builder().keep<FacetLoss>(GgxFacets({alpha_u, alpha_v}), alpha_u == alpha_v);
    }

    const Bsdf& build(Arena& arena) const {
        const FacetLoss* here =
            multiscatter && loss == nullptr ? &interpolated_loss(std::min(alpha_u, alpha_v), arena) : loss;
        return arena.make<Ggx>(Roughness(alpha_u, alpha_v), *this, here);
    }
};

const BsdfRegistration<GgxSettings> registration("ggx", "Trowbridge-Reitz facets, sampled by visible normals",
                                                 {.isotropic = false});

}  // namespace
}  // namespace nacre
