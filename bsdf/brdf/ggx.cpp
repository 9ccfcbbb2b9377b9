#include "bsdf/brdf/gtr.h"
#include "bsdf/brdf/multiple_scattering.h"
#include "bsdf/brdf/specular_pack.h"
#include "bsdf/microfacet/ggx_facets.h"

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

using GgxPack = MicrofacetPack<ConductorFresnelPack>;

/// Each lane reads a table of its own, or none if its facets lose nothing.
class MultiscatterGgxPack final : public GgxPack {
public:
    using Losses = std::array<const FacetLoss*, pack_size>;

    MultiscatterGgxPack(const Vec3Pack& /*to_viewer*/, const GgxPack& single, const Losses& losses)
        : GgxPack(single), losses_(losses), viewer_loss_(loss_of(wo)) {
        const Floats mean =
            Floats::generate([&](uint32_t lane) { return losses[lane] != nullptr ? losses[lane]->mean() : 1; });
        multiple_ = generic::multiple_scattering(mean, [&](float cosine) { return reflectance(cosine); });
    }

    BsdfValuePack evaluate(const Vec3Pack& wi) const override {
        const BsdfValuePack single = GgxPack::evaluate(wi);
        const Mask adds = is_reflection(wi) && viewer_loss_ > 0;
        return generic::add_multiple_scattering(single, select(adds, multiple_, 0), select(adds, viewer_loss_, 0),
                                                loss_of(wi), wi);
    }

    DirectionPack sample(const Vec2Pack& u, Floats lobe) const override {
        return select(lobe < viewer_loss_,
                      DirectionPack::reflected(generic::sample_cosine_hemisphere<Floats>(u), Lobe::glossy_reflection),
                      GgxPack::sample(u, lobe));
    }

private:
    Floats loss_of(const Vec3Pack& w) const {
        Floats loss = 0;
        generic::is_above(w).for_each([&](uint32_t lane) {
            if (losses_[lane] != nullptr) loss.set(lane, (*losses_[lane])(lane_of(w, lane)));
        });
        return loss;
    }

    Losses losses_;
    Floats viewer_loss_;
    SpectrumPack multiple_;
};

/// A textured roughness interpolates between tables that are even in its root.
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

    const BsdfPack& pack(const PackInputs& at) const {
        const FacetsPack facets{FacetSettings::Family::ggx, {at(alpha_u), at(alpha_v)}};
        const auto& single = at.make<GgxPack>(at(reflectance), ConductorFresnelPack{at(eta), at(k)}, facets);
        if (!multiscatter) return single;
        MultiscatterGgxPack::Losses losses{};
        at.wanted.for_each([&](uint32_t lane) {
            const float smoother = std::min(facets.alpha.u[lane], facets.alpha.v[lane]);
            const FacetLoss& here = loss != nullptr ? *loss : interpolated_loss(smoother, at.points.arena);
            if (here.mean() > 1e-6f) losses[lane] = &here;
        });
        return at.make<MultiscatterGgxPack>(single, losses);
    }
};

const PackedBsdfRegistration<GgxSettings> registration("ggx", "Trowbridge-Reitz facets, sampled by visible normals",
                                                       {.isotropic = false});

}  // namespace
}  // namespace nacre
