// The lobes of glTF's material that do not refract, for one path or a pack. The specification's own sums gain or lose
// light and are not reciprocal, and it allows better ones. Here what lies under a lobe gets what that lobe's albedo
// leaves (Kelemen and Szirmay-Kalos 2001), and metal gets back what its facets shadow (Kulla and Conty 2017).
#pragma once

#include "bsdf/brdf/microfacet_brdf.h"
#include "bsdf/gltf/lobe_albedos.h"
#include "bsdf/microfacet/ggx_facets.h"
#include "core/simd/functions.h"

namespace nacre::gltf {

enum class Part { whole, base, coat };

/// What holds for a material everywhere.
struct Form {
    Part part = Part::whole;
    bool is_smooth = false;
    bool is_coat_smooth = false;
    bool is_spectral = false;

    /// In RGB the specification dims a base by the strongest channel above it. Wavelengths must not affect each other.
    template <class Color>
    Color strongest(const Color& colour) const {
        return is_spectral ? colour : Color(colour.largest());
    }
};

/// The parameters at a hit.
template <class Real>
struct Inputs {
    using Color = generic::Color<Real>;

    Color base_color = 0.8f;
    Real metallic = 0;
    Real roughness = 0.5f;
    Real ior = 1.5f;
    Real specular = 1;
    Color specular_color = 1;
    Real anisotropy = 0;
    Real anisotropy_rotation = 0;
    Real anisotropy_u = 1;
    Real anisotropy_v = 0;
    Real clearcoat = 0;
    Real clearcoat_roughness = 0;
    Color sheen_color = 0;
    Real sheen_roughness = 0;
    Real diffuse_transmission = 0;
    Color diffuse_transmission_color = 1;
    Real transmission = 0;

    Color dielectric_f0() const { return min(specular_color * sqr((ior - 1) / (ior + 1)), Color(1)); }
    Real opaque_dielectric() const { return (1 - metallic) * (1 - transmission); }
};

/// GGX's facets, turned about the normal.
template <class Real>
class TurnedFacets {
public:
    using Vec = Vector3<Real>;

    explicit TurnedFacets(const Inputs<Real>& in)
        : ggx_{{mix(alpha_of(in.roughness), Real(1), sqr(in.anisotropy)), alpha_of(in.roughness)}, true} {
        using generic::any;
        if (!any(in.anisotropy > 0)) return;
        const Vec given = normalize_or(Vec{in.anisotropy_u, in.anisotropy_v, 0}, Vec{1, 0, 0});
        const generic::Angle<Real> turn = generic::sin_cos_turns(in.anisotropy_rotation / 360 + 1);
        cos_ = given.x * turn.cos - given.y * turn.sin;
        sin_ = given.x * turn.sin + given.y * turn.cos;
    }

    static Real alpha_of(Real roughness) {
        using generic::max;
        return max(sqr(roughness), 1e-3f);
    }

    Real isotropy() const { return ggx_.alpha.v / ggx_.alpha.u; }

    generic::FacetTerms<Real> terms(const Vec& wo, const Vec& wi, const Vec& h) const {
        return ggx_.terms(turned(wo, -sin_), turned(wi, -sin_), turned(h, -sin_));
    }
    Vec sample_normal(const Vec& wo, const generic::Pair<Real>& u) const {
        return turned(ggx_.sample_normal(turned(wo, -sin_), u), sin_);
    }

private:
    Vec turned(const Vec& w, Real sine) const { return {w.x * cos_ - w.y * sine, w.x * sine + w.y * cos_, w.z}; }

    generic::Ggx<Real> ggx_;
    Real cos_ = 1;
    Real sin_ = 0;
};

/// The sheen and the coat, as they cover one direction.
template <class Real>
struct Cover {
    Real sheen = 0;
    Real coat = 0;

    Cover(const Inputs<Real>& in, Real cosine) {
        using generic::any;
        if (any(!in.sheen_color.is_black())) sheen = LobeAlbedos::get().at(in.sheen_roughness, cosine).sheen;
        if (!any(in.clearcoat > 0)) return;
        const auto albedos = LobeAlbedos::get().at(in.clearcoat_roughness, cosine);
        coat = in.clearcoat * (0.04f * albedos.head_on + albedos.grazing);
    }

    /// Taking the more covered of two directions keeps the product reciprocal.
    Cover with(Cover other) const {
        using generic::max;
        other.sheen = max(sheen, other.sheen);
        other.coat = max(coat, other.coat);
        return other;
    }

    generic::Color<Real> transmittance(const Inputs<Real>& in, const Form& form) const {
        using generic::min;
        if (form.part == Part::coat) return 0;
        return (1 - form.strongest(in.sheen_color) * min(sheen, 1)) * (1 - coat);
    }
};

/// Leaves the Fresnel terms as they are. Iridescence has the same two members.
struct NoFilm {
    template <class Color, class Real>
    static Color opaque_reflectance(const Color& bare, Real /*cosine*/) {
        return bare;
    }
    template <class Color>
    static Color highest_f0(const Color& bare) {
        return bare;
    }
};

/// The two sides are alike.
template <class Real, class Film = NoFilm>
class OpaqueLobes {
public:
    using Vec = Vector3<Real>;
    using Color = generic::Color<Real>;

    struct Sample {
        Vec wi;
        generic::Bool<Real> is_matte;
        generic::Bool<Real> is_delta;
        generic::Bool<Real> exists;
    };

    OpaqueLobes(const Inputs<Real>& in, const Form& form, const Vec& wo, const Film& film = {})
        : in_(in), form_(form), film_(film), side_(side_of(wo)), wo_(upright(wo)), facets_(in), cover_(in, wo_.z) {
        using namespace generic;
        const Real dielectric = in.opaque_dielectric();
        f0_ = in.dielectric_f0() * (in.specular * dielectric) + in.base_color * in.metallic;
        f90_ = in.specular * dielectric + in.metallic;
        covering_f0_ = form.strongest(film.highest_f0(in.dielectric_f0()));
        const Albedos seen = LobeAlbedos::get().at(in.roughness, wo_.z);
        const Albedos mean = LobeAlbedos::get().mean(in.roughness);
        matte_ = uncovered(seen) / max(uncovered(mean), Color(1e-4f)) * (dielectric * inv_pi);
        const Color fresnel = mix(min(in.base_color, Color(1)), Color(1), 1.f / 21);
        // The table is of isotropic facets, and would give brushed ones more than they lose at grazing angles.
        regained_ = fresnel * fresnel * (1 - shadowed(mean)) / (1 - fresnel * shadowed(mean)) *
                    (in.metallic * facets_.isotropy() * inv_pi * shadowed(seen) / max(shadowed(mean), 1e-4f));

        // Highlights carry little of the flux but show bright lights, so they are sampled beyond their share.
        const Real under = cover_.transmittance(in, form).mean() + (form.part == Part::coat ? 0.f : 0.01f);
        const Real matte = under * dielectric * (uncovered(seen).mean() + 0.01f);
        coat_ = form.part == Part::base ? Real(0) : 2 * cover_.coat;
        highlight_ = under * (2 * (f0_.mean() * seen.head_on + f90_ * seen.grazing) + 0.02f * f90_);
        through_ = matte * in.diffuse_transmission * in.diffuse_transmission_color.mean();
        const Real sheen = form.part == Part::coat ? Real(0) : in.sheen_color.mean() * (cover_.sheen + 0.05f);
        back_ =
            matte * (1 - in.diffuse_transmission) * in.base_color.mean() + under * in.metallic * shadowed(seen) + sheen;
        total_ = coat_ + highlight_ + back_ + through_;
        for (Real* chance : {&coat_, &highlight_, &back_, &through_}) *chance = *chance / max(total_, 1e-30f);
    }

    Real albedo_estimate() const { return total_; }

    generic::Value<Real> evaluate(const Vec& direction) const {
        using namespace generic;
        const Bool<Real> is_reflected = direction.z * side_ > 0;
        const Vec wi{direction.x, direction.y, abs(direction.z)};
        const Albedos lit = LobeAlbedos::get().at(in_.roughness, wi.z);
        const Cover<Real> cover = cover_.with({in_, wi.z});
        const Color under = cover.transmittance(in_, form_);
        const Color matte = matte_ * uncovered(lit) * under;
        generic::Value<Real> value{
            matte * in_.base_color * (1 - in_.diffuse_transmission) + regained_ * under * shadowed(lit),
            back_ * wi.z * inv_pi};
        const Vec h = normalize(wo_ + wi);
        const auto add = [&](const auto& facets, const Color& reflectance, Real chance) {
            const auto [shape, pdf] = generic::torrance_sparrow(facets, wo_, wi, h);
            value = {value.f + shape * reflectance, value.pdf + pdf * chance};
        };
        if (!form_.is_smooth) add(facets_, under * reflectance(dot(wo_, h)), highlight_);
        if (!form_.is_coat_smooth && any(coat_ > 0)) add(coat_facets(), coat_reflectance(dot(wo_, h)), coat_);
        if (form_.part != Part::coat && any(!in_.sheen_color.is_black())) {
            // At grazing angles the lobe's own albedo passes 1.
            value.f = value.f + in_.sheen_color *
                                    (sheen_lobe(in_.sheen_roughness, wo_, wi) * (1 - cover.coat) / max(cover.sheen, 1));
        }
        return generic::Value<Real>{
            select(is_reflected, value.f, matte * in_.diffuse_transmission_color * in_.diffuse_transmission),
            select(is_reflected, value.pdf, through_ * wi.z * inv_pi)}
            .where(generic::is_above(wo_) && generic::is_above(wi));
    }

    /// Gives what the smooth lobes reflect together, and the chance that one of them is picked.
    generic::Value<Real> mirror() const {
        generic::Value<Real> sum;
        if (form_.is_smooth) sum = {reflectance(wo_.z) * cover_.transmittance(in_, form_), highlight_};
        if (form_.is_coat_smooth && form_.part != Part::base) sum = {sum.f + coat_reflectance(wo_.z), sum.pdf + coat_};
        return sum;
    }

    Sample sample(const generic::Pair<Real>& u, Real lobe) const {
        using namespace generic;
        const Bool<Real> is_coat = lobe < coat_;
        const Bool<Real> is_matte = lobe >= coat_ + highlight_;
        const Bool<Real> is_delta =
            select(is_coat, Real(form_.is_coat_smooth ? 1 : 0), Real(form_.is_smooth ? 1 : 0)) > 0 && !is_matte;
        Vec wi = generic::sample_cosine_hemisphere<Real>(u);
        if (any(is_coat)) wi = select(is_coat, reflect(wo_, coat_facets().sample_normal(wo_, u)), wi);
        if (any(!is_coat && !is_matte))
            wi = select(is_coat || is_matte, wi, reflect(wo_, facets_.sample_normal(wo_, u)));
        wi = select(is_delta, generic::mirror_direction(wo_), wi);
        const Bool<Real> exists = generic::is_above(wo_) && generic::is_above(wi) && total_ > 0;
        wi.z = select(is_matte && lobe > 1 - through_, -side_, side_) * wi.z;
        return {wi, is_matte, is_delta, exists};
    }

private:
    using Albedos = LobeAlbedos::Albedos<Real>;

    static Real side_of(const Vec& w) {
        using generic::copysign;
        return copysign(Real(1), w.z);
    }
    Vec upright(const Vec& w) const { return {w.x, w.y, w.z * side_}; }

    static Real schlick(Real cosine) {
        using generic::max;
        return pow5(max(1 - cosine, 0));
    }
    static Real shadowed(const Albedos& albedos) {
        using generic::max;
        return max(1 - albedos.head_on - albedos.grazing, 0);
    }
    Color uncovered(const Albedos& albedos) const {
        return max(1 - (covering_f0_ * albedos.head_on + albedos.grazing) * in_.specular, Color(0));
    }

    Color reflectance(Real cosine) const {
        return film_.opaque_reflectance(mix(f0_, Color(f90_), schlick(cosine)), cosine);
    }
    Real coat_reflectance(Real cosine) const { return in_.clearcoat * (0.04f + 0.96f * schlick(cosine)); }
    generic::Ggx<Real> coat_facets() const {
        const Real alpha = TurnedFacets<Real>::alpha_of(in_.clearcoat_roughness);
        return {{alpha, alpha}, true};
    }

    const Inputs<Real>& in_;
    Form form_;
    Film film_;
    Real side_;
    Vec wo_;
    TurnedFacets<Real> facets_;
    Cover<Real> cover_;
    Color f0_;
    Real f90_;
    Color covering_f0_;
    /// These two are the factors of the matte lobes that follow from wo.
    Color matte_;
    Color regained_;
    // These are the chances of the lobes.
    Real coat_;
    Real highlight_;
    Real back_;
    Real through_;
    Real total_;
};

}  // namespace nacre::gltf
