#include "bsdf/wrappers/composite_bsdf.h"

#include "core/sampling/warp.h"

namespace nacre {
namespace {

Lobe lobes_of(std::span<const CompositeBsdf::Part> parts) {
    Lobe lobes = Lobe::none;
    for (const auto& part : parts) lobes = lobes | part.bsdf->lobes();
    return lobes;
}

/// The parts are picked in proportion to this.
float appeal(const CompositeBsdf::Part& part, const Vec3& wo) { return part.weight * part.bsdf->albedo_estimate(wo); }

}  // namespace

CompositeBsdf::CompositeBsdf(std::span<const Part> parts) : Bsdf(lobes_of(parts)), parts_(parts) {}

const Bsdf& CompositeBsdf::blend(const Bsdf& first, const Bsdf& second, float share, Arena& arena) {
    share = std::clamp(share, 0.f, 1.f);
    const std::span<Part> parts = arena.make_array<Part>(2);
    parts[0] = {&first, 1 - share};
    parts[1] = {&second, share};
    return arena.make<CompositeBsdf>(parts);
}

const Bsdf& CompositeBsdf::sum(std::initializer_list<Part> parts, Arena& arena) {
    const std::span<Part> kept = arena.make_array<Part>(parts.size());
    const auto end = std::ranges::copy_if(parts, kept.begin(), [](const Part& part) { return part.weight > 0; }).out;
    if (end == kept.begin() + 1 && kept[0].weight == 1) return *kept[0].bsdf;
    return arena.make<CompositeBsdf>(std::span(kept.begin(), end));
}

float CompositeBsdf::inner_ior() const {
    float index = 0;
    for (const Part& part : parts_) index = std::max(index, part.bsdf->inner_ior());
    return index;
}

std::optional<Spectrum> CompositeBsdf::ambient_reflectance(const Vec3& wo) const {
    Spectrum total;
    for (const Part& part : parts_) {
        const std::optional<Spectrum> own = part.bsdf->ambient_reflectance(wo);
        if (!own && has(part.bsdf->lobes(), Lobe::smooth)) return std::nullopt;
        total += own.value_or(0) * part.weight;
    }
    return total;
}

Spectrum CompositeBsdf::emitted(const Vec3& wo, const BsdfContext& context) const {
    Spectrum total;
    for (const Part& part : parts_) total += part.bsdf->emitted(wo, context) * part.weight;
    return total;
}

float CompositeBsdf::albedo_estimate(const Vec3& wo) const {
    float total = 0;
    for (const Part& part : parts_) total += appeal(part, wo);
    return total;
}

BsdfValue CompositeBsdf::evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& context) const {
    BsdfValue sum;
    float total = 0;
    for (const Part& part : parts_) {
        const float share = appeal(part, wo);
        if (share <= 0) continue;
        const auto [f, pdf] = part.bsdf->evaluate(wo, wi, context);
        sum.f += f * part.weight;
        sum.pdf += pdf * share;
        total += share;
    }
    if (total > 0) sum.pdf /= total;
    return sum;
}

std::optional<BsdfSample> CompositeBsdf::sample(const Vec3& wo, BsdfRandom u, const BsdfContext& context) const {
    const float total = albedo_estimate(wo);
    float start = 0;
    for (const Part& part : parts_) {
        const float chance = appeal(part, wo) / total;
        if (!(u.lobe < start + chance)) {
            start += chance;
            continue;
        }
        auto sample = part.bsdf->sample(wo, {u.direction, reuse_sample(u.lobe, start, chance)}, context);
        if (!sample) return std::nullopt;
        sample->weight *= part.weight / chance;
        sample->pdf *= chance;
        if (sample->is_delta()) return sample;

        const auto [f, pdf] = evaluate(wo, sample->wi, context);
        if (pdf <= 0) return std::nullopt;
        sample->pdf = pdf;
        // An approximate density may guide MIS, but dividing by it would be biased.
        if (!has(lobes(), Lobe::stochastic)) sample->weight = f * (std::abs(sample->wi.z) / pdf);
        return sample;
    }
    return std::nullopt;
}

void CompositeBsdf::for_each_delta(const Vec3& wo, const BsdfContext& context, DeltaVisitor visit) const {
    for (const Part& part : parts_) {
        if (part.weight == 0) continue;
        part.bsdf->for_each_delta(wo, context, [&](BsdfSample lobe) {
            lobe.weight *= part.weight;
            visit(lobe);
        });
    }
}

}  // namespace nacre
