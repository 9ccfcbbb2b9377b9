#pragma once

#include "bsdf/microfacet/beckmann_facets.h"
#include "bsdf/microfacet/ggx_facets.h"
#include "bsdf/standard_form.h"
#include "core/scene/arena.h"
#include "core/scene/parameters.h"

namespace nacre {

/// How Mitsuba's rough materials describe their facets.
struct FacetSettings {
    enum class Family { beckmann, ggx, ggx_correlated };

    static constexpr Range alpha_range{0, 4};

    Family distribution = Family::beckmann;
    float alpha = 0.1f;
    float alpha_u = alpha;
    float alpha_v = alpha;

    void declare_isotropic(Parameters& parameters) {
        parameters.choice(distribution, "distribution",
                          "of the facets' normals; the last has pbrt's height-correlated masking",
                          {"beckmann", "ggx", "ggx_correlated"});
        parameters.add(alpha, "alpha", "the roughness, not squared", alpha_range);
        parameters.ignore("sample_visible");
    }

    void declare(Parameters& parameters) {
        declare_isotropic(parameters);
        parameters.add(alpha_u, "alpha_u", "the roughness along the tangent", alpha_range).otherwise("alpha");
        parameters.add(alpha_v, "alpha_v", "the roughness across it", alpha_range).otherwise("alpha");
    }

    const Facets& build(Arena& arena) const { return build(arena, {alpha_u, alpha_v}); }
    const Facets& build_isotropic(Arena& arena) const { return build(arena, {alpha, alpha}); }

    /// Gives a form's highlight these facets.
    std::optional<StandardForm> roughen(std::optional<StandardForm> form, float isotropic_alpha) const {
        if (!form || distribution == Family::ggx_correlated) return std::nullopt;
        form->highlight =
            distribution == Family::ggx ? StandardForm::Highlight::ggx : StandardForm::Highlight::beckmann;
        form->alpha = isotropic_alpha;
        return form;
    }

private:
    const Facets& build(Arena& arena, Roughness roughness) const {
        if (distribution != Family::beckmann)
            return arena.make<GgxFacets>(roughness, distribution == Family::ggx_correlated);
        return arena.make<BeckmannFacets>(roughness);
    }
};

}  // namespace nacre
