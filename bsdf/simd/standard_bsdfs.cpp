#include "bsdf/simd/standard_bsdfs.h"

#include "bsdf/simd/facets.h"
#include "bsdf/simd/fresnel.h"

namespace nacre {
namespace {

using Kind = StandardForm::Highlight;

constexpr uint32_t highlight_bits = 3;
constexpr uint32_t two_sided_flag = 4;
constexpr uint32_t deepens_flag = 8;

const StandardForm black;
const std::array<float, CoatTransmittance::nodes> no_table{};

Mask are_above(const Vec3Pack& wo, const Vec3Pack& wi) { return (wo.z > 1e-7f) & (wi.z > 1e-7f); }

BsdfValuePack kept(Mask mask, const BsdfValuePack& value) {
    return {select(mask, value.f, SpectrumPack::all(0)), select(mask, value.pdf, 0)};
}

}  // namespace

void StandardBsdfs::add(const StandardForm* given) {
    const StandardForm& form = given != nullptr ? *given : black;
    forms_.push_back(&form);
    transmittances_.push_back((form.transmittance != nullptr ? form.transmittance->by_cosine : no_table).data());
    coats_.append_one({form.coat_eta, form.internal_reflectance, form.tint.mean(),
                       static_cast<uint32_t>(form.highlight) | (form.is_two_sided ? two_sided_flag : 0) |
                           (form.deepens ? deepens_flag : 0)});
    highlights_.append_one({SpectrumPack::all(form.tint), std::max(form.alpha, Roughness::least),
                            SpectrumPack::all(form.eta), form.coat_eta, SpectrumPack::all(form.k)});
}

SpectrumPack StandardBsdfs::Highlight::reflectance(Floats cosine) const {
    SpectrumPack fresnel = SpectrumPack::all(1);
    if (const Mask is_coat = coat_eta > 0; is_coat.any())
        fresnel = SpectrumPack::grey(select(is_coat, fresnel_dielectric(cosine, coat_eta), 1));
    if (const Mask is_metal = !eta.is_black(); is_metal.any()) {
        const auto channel = [&](Floats real, Floats imaginary) { return fresnel_conductor(cosine, real, imaginary); };
        fresnel = select(is_metal, SpectrumPack::map(channel, eta, k), fresnel);
    }
    return tint * fresnel;
}

Floats StandardBsdfs::transmittance(const BsdfPack& bsdf, Floats coat_eta, Floats cosine) const {
    Floats share = 1;
    if (const Mask is_polished = (coat_eta > 0) & bsdf.has(Kind::mirror); is_polished.any())
        share = select(is_polished, 1 - fresnel_dielectric(cosine, coat_eta), share);
    if (const Mask is_rough = (coat_eta > 0) & !bsdf.has(Kind::mirror); is_rough.any()) {
        const Floats position = cosine * (CoatTransmittance::nodes - 1);
        const Uints below = truncate(clamp(position, 0, CoatTransmittance::nodes - 2));
        const Columns nodes = gather_quads([&](uint32_t lane) {
            const float* node = transmittances_[bsdf.material[lane]] + below[lane];
            return Quad{node[0], node[1], 0, 0};
        });
        share = select(is_rough, mix(nodes[0], nodes[1], position - to_floats(below)), share);
    }
    return share;
}

void StandardBsdfs::place(Uints material, const SpectrumPack& matte, const Vec3Pack& shading_normal,
                          const Vec3Pack& to_viewer, BsdfPack& bsdf) const {
    const Coat coat = coats_[material];
    bsdf.material = material;
    bsdf.highlight = coat.flags & highlight_bits;
    bsdf.normal = select(has_any(coat.flags, two_sided_flag), facing(shading_normal, to_viewer), shading_normal);
    bsdf.wo = FramePack::around(bsdf.normal).to_local(to_viewer);
    bsdf.base = matte * inv_pi;
    bsdf.chance = select(bsdf.has(Kind::none), 0, Floats(1));
    const Mask is_coated = coat.eta > 0;
    if (!is_coated.any()) return;

    const Floats entering = transmittance(bsdf, coat.eta, bsdf.wo.z);
    const auto under_coat = [&](Floats colour) {
        const Floats returned =
            select(has_any(coat.flags, deepens_flag), min(colour, 1), 1) * coat.internal_reflectance;
        return colour * entering / (sqr(coat.eta) * (1 - returned));
    };
    const SpectrumPack base = SpectrumPack::map(under_coat, matte);
    // A highlight carries little of the flux but shows bright lights, so it is sampled beyond its share.
    const Floats shine = 2 * max(1 - entering, 0.01f) * coat.mean_tint;
    bsdf.base = select(is_coated, base * inv_pi, bsdf.base);
    bsdf.chance = select(is_coated, select(shine > 0, shine / (shine + base.mean()), 0), bsdf.chance);
}

BsdfValuePack StandardBsdfs::evaluate_with(const Highlight& highlight, const BsdfPack& bsdf, const Vec3Pack& wi) const {
    BsdfValuePack shine{SpectrumPack::all(0), 0};
    const Mask is_ggx = bsdf.has(Kind::ggx);
    const Mask is_beckmann = bsdf.has(Kind::beckmann);
    if ((is_ggx | is_beckmann).any()) {
        const Vec3Pack h = normalize(bsdf.wo + wi);
        FacetTermsPack terms{0, 0};
        const auto take = [&](Mask mask, const FacetTermsPack& own) {
            terms = {select(mask, own.value, terms.value), select(mask, own.pdf, terms.pdf)};
        };
        if (is_ggx.any()) take(is_ggx, GgxPack{highlight.alpha}.terms(bsdf.wo, wi, h));
        if (is_beckmann.any()) take(is_beckmann, BeckmannPack{highlight.alpha}.terms(bsdf.wo, wi, h));
        shine =
            kept(is_ggx | is_beckmann, {highlight.reflectance(dot(bsdf.wo, h)) * terms.value, terms.pdf * bsdf.chance});
    }
    return kept(are_above(bsdf.wo, wi), {bsdf.base * (transmittance(bsdf, highlight.coat_eta, wi.z) * wi.z) + shine.f,
                                         (1 - bsdf.chance) * (wi.z * inv_pi) + shine.pdf});
}

BsdfValuePack StandardBsdfs::evaluate(const BsdfPack& bsdf, const Vec3Pack& direction) const {
    const Vec3Pack wi = FramePack::around(bsdf.normal).to_local(direction);
    if ((!bsdf.has(Kind::none)).any()) return evaluate_with(highlights_[bsdf.material], bsdf, wi);
    return kept(are_above(bsdf.wo, wi), {bsdf.base * wi.z, wi.z * inv_pi});
}

BsdfSamplePack StandardBsdfs::sample(const BsdfPack& bsdf, const Vec2Pack& u, Floats lobe, Mask is_given,
                                     const Vec3Pack& given) const {
    const FramePack frame = FramePack::around(bsdf.normal);
    const SinCosPack azimuth = sin_cos_turns(u.y);
    Vec3Pack wi = select(is_given, frame.to_local(given),
                         spherical_direction(sqrt(u.x), sqrt(max(1 - u.x, unit_roundoff)), azimuth));
    BsdfSamplePack sample;
    if ((!bsdf.has(Kind::none)).any()) {
        const Highlight highlight = highlights_[bsdf.material];
        const Mask shines = (lobe < bsdf.chance) & !is_given;
        Vec3Pack h{0, 0, 1};
        if (const Mask mask = shines & bsdf.has(Kind::ggx); mask.any())
            h = select(mask, GgxPack{highlight.alpha}.sample_normal(bsdf.wo, u.x, azimuth), h);
        if (const Mask mask = shines & bsdf.has(Kind::beckmann); mask.any())
            h = select(mask, BeckmannPack{highlight.alpha}.sample_normal(bsdf.wo, u.x, azimuth), h);
        wi = select(shines, h * (2 * dot(bsdf.wo, h) / max(length_squared(h), 1e-30f)) - bsdf.wo, wi);
        sample.value = evaluate_with(highlight, bsdf, wi);
        sample.is_delta = shines & bsdf.has(Kind::mirror) & are_above(bsdf.wo, wi);
        if (sample.is_delta.any()) {
            sample.value = {select(sample.is_delta, highlight.reflectance(bsdf.wo.z), sample.value.f),
                            select(sample.is_delta, bsdf.chance, sample.value.pdf)};
        }
    } else {
        sample.value = kept(are_above(bsdf.wo, wi), {bsdf.base * wi.z, wi.z * inv_pi});
    }
    // One Newton step keeps the length at 1, which a long chain of mirrors would let drift.
    const Vec3Pack direction = frame.to_world(wi);
    sample.wi = direction * (1.5f - 0.5f * length_squared(direction));
    return sample;
}

}  // namespace nacre
