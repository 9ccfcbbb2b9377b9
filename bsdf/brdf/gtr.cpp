#include "bsdf/brdf/gtr.h"

#include "bsdf/brdf/multiple_scattering.h"
#include "bsdf/microfacet/smith_facets.h"
#include "bsdf/registration.h"

namespace nacre {
namespace {

/// Burley 2012, "Physically Based Shading at Disney", appendix B.
class GtrFacets final : public SmithFacets {
public:
    /// The formulas are 0 / 0 at alpha = 1 and at gamma = 1, so they are taken a hair inside.
    GtrFacets(float alpha, float gamma, const Table* table)
        : SmithFacets(table),
          alpha_squared_(std::min(sqr(alpha), 0.99999f)),
          gamma_(std::max(gamma, 1.000001f)),
          span_(std::expm1((1 - gamma_) * std::log(alpha_squared_))),
          scale_((gamma_ - 1) * (1 - alpha_squared_) / (pi * span_)) {}

    Vec3 sample_normal(const Vec3& /*wo*/, Vec2 u) const override {
        const double y = std::exp(std::log1p((1.0 - u.x) * span_) / (1 - gamma_));
        const double sin_squared = std::clamp((y - alpha_squared_) / (1.0 - alpha_squared_), 0.0, 1.0);
        return spherical_direction(std::sqrt(static_cast<float>(sin_squared)),
                                   std::sqrt(static_cast<float>(1 - sin_squared)), u.y);
    }

private:
    float density(float sin_squared, float cos_squared) const override {
        return scale_ * std::pow(sin_squared + alpha_squared_ * cos_squared, -gamma_);
    }

    float alpha_squared_;
    float gamma_;
    /// alpha^(2 - 2 gamma) - 1.
    float span_;
    float scale_;
};

struct GtrSettings : SpecularSettings {
    float alpha = 0.2f;
    float gamma = 2;
    bool multiscatter = false;
    const SmithFacets::Table* masking = nullptr;
    const FacetLoss* loss = nullptr;

    void declare(Parameters& parameters) {
        parameters.add(alpha, "alpha", "the roughness, not squared", roughness_range);
        parameters.add(gamma, "gamma", "lower has longer tails; 2 is GGX", {1, 4});
        parameters.add(multiscatter, "multiscatter",
                       "puts back the light that the facets mask; needs a constant alpha and gamma");
        SpecularSettings::declare(parameters);
    }

    void prepare(const Preparation& preparation) {
        if (preparation.varies(alpha, gamma)) {
            if (multiscatter)
                throw InputError("'multiscatter' needs a constant alpha and gamma; ggx takes it with textures");
            return;
        }
        masking = &preparation.builder().keep<SmithFacets::Table>(GtrFacets(alpha, gamma, nullptr).tabulate());
        if (multiscatter) loss = &preparation.builder().keep<FacetLoss>(GtrFacets(alpha, gamma, masking), true);
    }

    const Bsdf& build(Arena& arena) const {
        return arena.make<Gtr>(&arena.make<GtrFacets>(alpha, gamma, masking), *this, loss);
    }
};

const BsdfRegistration<GtrSettings> registration("gtr",
                                                 "generalised Trowbridge-Reitz facets, with their own Smith masking");

}  // namespace

Spectrum Gtr::multiple_scattering(const BsdfContext& context) const {
    return generic::multiple_scattering(loss_->mean(), [&](float cosine) { return reflectance(cosine, context); });
}

BsdfValue Gtr::evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& context) const {
    const BsdfValue single = MicrofacetBrdf::evaluate(wo, wi, context);
    if (loss_ == nullptr || !is_above(wo) || !is_above(wi)) return single;
    const Spectrum multiple = context.coating == nullptr ? multiple_ : multiple_scattering(context);
    return generic::to_scalar(
        generic::add_multiple_scattering(generic::from_scalar(single), multiple, (*loss_)(wo), (*loss_)(wi), wi));
}

Vec3 Gtr::sample_direction(const Vec3& wo, BsdfRandom u) const {
    return loss_ != nullptr && u.lobe < (*loss_)(wo) ? sample_cosine_hemisphere(u.direction)
                                                     : MicrofacetBrdf::sample_direction(wo, u);
}

}  // namespace nacre
