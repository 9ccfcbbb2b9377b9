#include "bsdf/wrappers/composite_pack.h"

#include "core/sampling/warp.h"

namespace nacre {

void CompositePack::add_part(const BsdfPack& bsdf, Floats weight) {
    Part& part =
        points_.make<Part>(Part{weight, select(weight > 0, weight * bsdf.albedo_estimate(), 0), &bsdf, nullptr});
    total_ += part.share;
    *std::exchange(end_, &part.next) = &part;
}

BsdfValuePack CompositePack::evaluate(const Vec3Pack& wi) const {
    BsdfValuePack sum;
    for (const Part* part = first_; part != nullptr; part = part->next) {
        if (!any(wanted_ && part->share > 0)) continue;
        const auto [f, pdf] = part->bsdf->evaluate(wi).where(part->share > 0);
        sum = {sum.f + f * part->weight, sum.pdf + pdf * part->share};
    }
    return {sum.f, select(total_ > 0, sum.pdf / total_, 0)};
}

DirectionPack CompositePack::sample(const Vec2Pack& u, Floats lobe) const {
    DirectionPack chosen;
    Floats start = 0;
    for (const Part* part = first_; part != nullptr; part = part->next) {
        const Floats chance = part->share / total_;
        if (const Mask picks = wanted_ && lobe >= start && lobe < start + chance; any(picks)) {
            DirectionPack own = part->bsdf->sample(u, generic::reuse_sample(lobe, start, chance));
            own.delta = {own.delta.f * part->weight, own.delta.pdf * chance};
            chosen = select(picks, own, chosen);
        }
        start += chance;
    }
    return chosen;
}

}  // namespace nacre
