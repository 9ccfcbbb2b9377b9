#include "bsdf/btdf/dielectric_pack.h"

#include "bsdf/btdf/dielectric_formulas.h"

namespace nacre {
namespace {

struct SplitPack {
    Floats reflected;
    Floats transmitted;
    Floats reflect_chance;
};

auto fresnel_split(const Floats& eta) {
    return [&eta](Floats cosine) {
        const Floats reflected = generic::fresnel_dielectric(cosine, eta);
        return SplitPack{reflected, 1 - reflected, reflected};
    };
}

DirectionPack mirrored(const Vec3Pack& wo, const GlassPack& glass, Floats share) {
    return {generic::mirror_direction(wo), lobe_pack(Lobe::delta_reflection), 1, {glass.reflected * share, share}};
}

DirectionPack transmitted(const Vec3Pack& wi, Lobe lobe, const GlassPack& glass, Floats eta, Floats share) {
    return {wi, lobe_pack(lobe), eta, {generic::transmitted_radiance(glass.transmitted, eta) * share, share}};
}

}  // namespace

SmoothDielectricPack::SmoothDielectricPack(const Vec3Pack& to_viewer, const GlassPack& glass) : BsdfPack(to_viewer) {
    const Floats eta = glass.eta_from(wo);
    const Mask is_straight = generic::is_matched(eta);
    const Floats reflectance = select(is_straight, 0, generic::fresnel_dielectric(abs(wo.z), eta));
    const auto [wi, refracts] = generic::refraction(wo, {0, 0, copysign(1, wo.z)}, eta);
    reflection_ = mirrored(wo, glass, reflectance);
    transmission_ = transmitted(select(is_straight, -wo, wi), Lobe::delta_transmission, glass, eta, 1 - reflectance)
                        .where(is_straight || refracts);
}

SmoothDielectricPack::SmoothDielectricPack(const Vec3Pack& to_viewer, const GlassPack& glass, Floats reflectance)
    : BsdfPack(to_viewer),
      reflection_(mirrored(wo, glass, reflectance)),
      transmission_(transmitted(-wo, Lobe::pass_through, glass, 1, 1 - reflectance)) {}

DirectionPack SmoothDielectricPack::sample(const Vec2Pack& /*u*/, Floats lobe) const {
    return select(lobe < reflection_.delta.pdf, reflection_, transmission_).where(!generic::is_grazing(wo));
}

RoughDielectricPack::RoughDielectricPack(const Vec3Pack& to_viewer, const GlassPack& glass, const FacetsPack& facets)
    : BsdfPack(to_viewer), glass_(glass), facets_(facets), eta_(glass.eta_from(wo)) {}

BsdfValuePack RoughDielectricPack::evaluate(const Vec3Pack& wi) const {
    const auto [flux, pdf] = generic::rough_dielectric_flux(facets_, wo, wi, eta_, fresnel_split(eta_));
    const SpectrumPack tint =
        select(generic::same_side(wo, wi), glass_.reflected, generic::transmitted_radiance(glass_.transmitted, eta_));
    return BsdfValuePack{flux * tint, pdf}.where(
        !(generic::is_grazing(wo) || generic::is_grazing(wi) || generic::is_matched(eta_)));
}

DirectionPack RoughDielectricPack::sample(const Vec2Pack& u, Floats lobe) const {
    const auto [wi, reflects, exists] =
        generic::sample_rough_dielectric(facets_, wo, u, lobe, eta_, fresnel_split(eta_));
    const DirectionPack scattered{
        wi, select(reflects, lobe_pack(Lobe::glossy_reflection), lobe_pack(Lobe::glossy_transmission)),
        select(reflects, 1, eta_)};
    // A facet can send light to the wrong side of the surface.
    const Mask is_misled = generic::same_side(wo, wi) != reflects;
    return select(generic::is_matched(eta_), transmitted(-wo, Lobe::delta_transmission, glass_, eta_, 1),
                  scattered.where(exists && !is_misled))
        .where(!generic::is_grazing(wo));
}

}  // namespace nacre
