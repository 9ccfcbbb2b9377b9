#include "bsdf/gltf/glass.h"

#include "bsdf/btdf/dielectric_formulas.h"

namespace nacre::gltf {

// A solid takes its colour half on the way in and half on the way out. Its index stays clear of 1, where a Btdf would
// pass this class by.
Glass::Glass(const Inputs<float>& in, const Form& form, const Iridescence& film, bool is_solid)
    : Btdf(form.is_smooth ? Lobe::delta_reflection | (is_solid ? Lobe::delta_transmission : Lobe::pass_through)
                          : Lobe::glossy_reflection | Lobe::glossy_transmission,
           is_solid ? Indices{std::max(in.ior, 1.001f), 1} : Indices{},
           {1, is_solid ? sqrt(in.base_color) : in.base_color}),
      in_(in),
      form_(form),
      film_(film),
      facets_(in),
      is_solid_(is_solid) {}

/// Schlick's form is kept, with the exact Fresnel term's shape, which alone knows of total reflection.
Boundary::Split Glass::split(float cosine, const Boundary& boundary) const {
    const float eta = is_solid_ ? boundary.eta() : in_.ior;
    const float exact = fresnel_dielectric(cosine, eta);
    if (exact == 1) return {1, 0, 1};
    const float f0 = sqr((eta - 1) / (eta + 1));
    Spectrum reflected = max(mix(min(in_.specular_color * f0, 1), Spectrum(1), (exact - f0) / (1 - f0)), 0);
    if (film_.share > 0)
        reflected = mix(reflected, film_.reflectance(cosine, std::max(eta, 1 / eta), eta >= 1), film_.share);
    reflected *= in_.specular;
    return make_split(reflected, 1 - form_.strongest(reflected));
}

Spectrum Glass::uncovered(const Vec3& wo, const Vec3& wi) const {
    return Cover<float>(in_, std::abs(wo.z)).with({in_, std::abs(wi.z)}).transmittance(in_, form_);
}

BsdfValue Glass::flux(const Vec3& wo, const Vec3& wi, const Boundary& boundary) const {
    if (form_.is_smooth) return {};
    const bool is_turned_over = !is_solid_ && !same_side(wo, wi);
    const auto shares = [&](float cosine) {
        const Boundary::Split own = split(cosine, boundary);
        return is_turned_over ? Boundary::Split{own.transmitted, own.reflected, 1 - own.reflect_chance} : own;
    };
    const auto [f, pdf] =
        generic::rough_dielectric_flux(facets_, wo, is_turned_over ? flip_z(wi) : wi, boundary.eta(), shares);
    return {f * uncovered(wo, wi), pdf};
}

std::optional<BsdfSample> Glass::delta_lobe(const Vec3& wo, bool reflects, const Boundary::Split& split,
                                            const Boundary& boundary) const {
    const std::optional<Vec3> wi = reflects    ? mirror_direction(wo)
                                   : is_solid_ ? refract(wo, {0, 0, std::copysign(1.f, wo.z)}, boundary.eta())
                                               : -wo;
    if (!wi || split.reflect_chance == (reflects ? 0.f : 1.f)) return std::nullopt;
    return BsdfSample{*wi, 1, (reflects ? split.reflected : split.transmitted) * uncovered(wo, *wi),
                      lobes() & (reflects ? Lobe::reflection : Lobe::transmission)};
}

void Glass::for_each_delta_flux(const Vec3& wo, const Boundary& boundary, DeltaVisitor visit) const {
    if (!form_.is_smooth) return;
    const Boundary::Split shares = split(std::abs(wo.z), boundary);
    for (const bool reflects : {true, false}) {
        if (const auto lobe = delta_lobe(wo, reflects, shares, boundary)) visit(*lobe);
    }
}

std::optional<BsdfSample> Glass::sample_flux(const Vec3& wo, BsdfRandom u, const Boundary& boundary) const {
    const auto shares = [&](float cosine) { return split(cosine, boundary); };
    if (form_.is_smooth) {
        const Boundary::Split own = shares(std::abs(wo.z));
        const bool reflects = u.lobe < own.reflect_chance;
        auto lobe = delta_lobe(wo, reflects, own, boundary);
        if (!lobe) return lobe;
        lobe->pdf = reflects ? own.reflect_chance : 1 - own.reflect_chance;
        lobe->weight /= lobe->pdf;
        return lobe;
    }
    auto [wi, reflects, exists] =
        generic::sample_rough_dielectric(facets_, wo, u.direction, u.lobe, boundary.eta(), shares);
    if (!exists) return std::nullopt;
    if (!is_solid_ && !reflects) {
        const float side = std::copysign(1.f, wo.z);
        wi = flip_z(reflect(wo, facets_.sample_normal(wo * side, u.direction) * side));
    }
    return weigh_flux(wo, wi, reflects ? Lobe::glossy_reflection : Lobe::glossy_transmission, boundary);
}

}  // namespace nacre::gltf
