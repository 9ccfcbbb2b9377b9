#include "bsdf/btdf/btdf.h"

#include "bsdf/btdf/dielectric_formulas.h"

namespace nacre {
namespace {

using generic::is_grazing;

/// Between equal indices only a coating, as on a soap bubble, reflects anything.
Boundary::Split split_straight(const Vec3& wo, const Boundary& boundary, const BsdfContext& context) {
    return context.coating != nullptr ? boundary.split(std::abs(wo.z)) : Boundary::Split{0, 1, 0};
}

BsdfSample sample_straight(const Vec3& wo, float u, const Boundary::Split& split) {
    const float chance = split.reflect_chance;
    if (u < chance) return {mirror_direction(wo), chance, split.reflected / chance, Lobe::delta_reflection};
    return {-wo, 1 - chance, split.transmitted / (1 - chance), Lobe::delta_transmission};
}

}  // namespace

Boundary Btdf::boundary_from(const Vec3& wo, const BsdfContext& context) const {
    if (indices_.inner == 0) return {1, 1, true, context};
    const float inner = context.inner_ior > 0 ? context.inner_ior : indices_.inner;
    const float outer = context.outer_ior > 0 ? context.outer_ior : indices_.outer;
    return {outer, inner, wo.z > 0, context};
}

bool Btdf::vanishes(const BsdfContext& context) const {
    return is_straight(boundary_from({0, 0, 1}, context)) && context.coating == nullptr && tints_.transmitted == 1;
}

std::optional<Substrate> Btdf::substrate() const {
    if (indices_.inner == 0) return std::nullopt;
    return Substrate{indices_.outer, indices_.inner, 0};
}

Spectrum Btdf::scale(bool transmitted, const Boundary& boundary, const BsdfContext& context) const {
    if (!transmitted) return tints_.reflected;
    return context.transport == Transport::radiance ? generic::transmitted_radiance(tints_.transmitted, boundary.eta())
                                                    : tints_.transmitted;
}

BsdfSample Btdf::finish(BsdfSample sample, const Boundary& boundary, const BsdfContext& context) const {
    const bool transmitted = has(sample.lobe, Lobe::transmission);
    sample.weight *= scale(transmitted, boundary, context);
    sample.eta = transmitted ? boundary.eta() : 1;
    return sample;
}

BsdfValue Btdf::evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& context) const {
    const Boundary boundary = boundary_from(wo, context);
    if (is_grazing(wo) || is_grazing(wi) || is_straight(boundary)) return {};
    const auto [f, pdf] = flux(wo, wi, boundary);
    return {f * scale(!same_side(wo, wi), boundary, context), pdf};
}

std::optional<BsdfSample> Btdf::sample(const Vec3& wo, BsdfRandom u, const BsdfContext& context) const {
    if (is_grazing(wo)) return std::nullopt;
    const Boundary boundary = boundary_from(wo, context);
    const auto sample = is_straight(boundary) ? sample_straight(wo, u.lobe, split_straight(wo, boundary, context))
                                              : sample_flux(wo, u, boundary);
    if (!sample) return std::nullopt;
    return finish(*sample, boundary, context);
}

void Btdf::for_each_delta(const Vec3& wo, const BsdfContext& context, DeltaVisitor visit) const {
    if (is_grazing(wo)) return;
    const Boundary boundary = boundary_from(wo, context);
    const auto finish_and_visit = [&](const BsdfSample& lobe) { visit(finish(lobe, boundary, context)); };
    if (is_straight(boundary)) {
        const Boundary::Split split = split_straight(wo, boundary, context);
        if (split.reflect_chance > 0)
            finish_and_visit({mirror_direction(wo), 1, split.reflected, Lobe::delta_reflection});
        finish_and_visit({-wo, 1, split.transmitted, Lobe::delta_transmission});
    } else {
        for_each_delta_flux(wo, boundary, finish_and_visit);
    }
}

std::optional<BsdfSample> Btdf::weigh_flux(const Vec3& wo, const Vec3& wi, Lobe lobe, const Boundary& boundary) const {
    // A facet can send light to the wrong side of the surface.
    if (is_grazing(wi) || same_side(wo, wi) == has(lobe, Lobe::transmission)) return std::nullopt;
    const auto [f, pdf] = flux(wo, wi, boundary);
    if (pdf <= 0) return std::nullopt;
    return BsdfSample{wi, pdf, f * (std::abs(wi.z) / pdf), lobe};
}

}  // namespace nacre
