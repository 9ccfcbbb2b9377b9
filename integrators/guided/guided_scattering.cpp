#include "integrators/guided/guided_scattering.h"

namespace nacre {

void GuidedScattering::sample(std::span<const Visit> visits, const Errands& errands,
                              std::span<const PathVertex> vertices, std::span<bool> survives) {
    const std::span<Draw> draws = std::span(draws_).first(errands.list().size());
    size_t guided = 0;
    for (size_t i = 0; i < draws.size(); ++i) {
        const auto [visit, repeat] = errands.list()[i];
        Draw& draw = draws[i];
        draw.visit = &visits[visit];
        draw.repeat = repeat;
        draw.u = draw.visit->numbers(0, repeat, draw.visit->scattering);
        by_lobes_[guided] = by_bsdf_[i - guided] = &draw;
        guided += draw.u.third < draw.visit->guided_share ? 1 : 0;
    }
    for (Draw* draw : std::span(by_lobes_).first(guided)) {
        const float choice = reuse_sample(draw->u.third, 0, draw->visit->guided_share);
        draw->sample.emplace(draw->visit->cell->lobes.sample(choice, draw->u.pair), 0.f, 0.f, Lobe::glossy_reflection);
    }
    for (Draw* draw : std::span(by_lobes_).first(guided)) {
        const auto [f, pdf] = draw->visit->vertex->bsdf().evaluate(draw->sample->wi);
        draw->sample->weight = f;
        draw->sample->pdf = pdf;
    }
    for (Draw* draw : std::span(by_bsdf_).first(draws.size() - guided)) {
        const float share = draw->visit->guided_share;
        new (&draw->sample) std::optional(
            draw->visit->vertex->bsdf().sample({draw->u.pair, reuse_sample(draw->u.third, share, 1 - share)}));
        if (draw->sample) draw->sample->weight *= draw->sample->pdf;
    }
    for (Draw& draw : draws) weigh(draw);
    for (const Draw& draw : draws) survives[draw.visit->vertex - vertices.data()] = follow(draw);
}

inline void GuidedScattering::weigh(Draw& draw) {
    if (!draw.sample) return;
    const Visit& visit = *draw.visit;
    BsdfSample& sample = *draw.sample;
    draw.pdf = sample.is_delta() ? (1 - visit.guided_share) * sample.pdf : visit.pdf(sample.wi, sample.pdf);
    sample.weight /= draw.pdf * visit.scattering;
}

inline bool GuidedScattering::follow(const Draw& draw) const {
    const Visit& visit = *draw.visit;
    PathVertex& vertex = *visit.vertex;
    uint32_t slot = vertex.path().slot;
    if (recorder_ != nullptr) [[unlikely]] {
        Record seen;
        if (draw.sample && draw.sample->weight.is_finite()) {
            seen = {.weight = draw.sample->weight * visit.scattering,
                    .direction = draw.sample->wi,
                    .pdf = draw.pdf,
                    .other_pdf = draw.sample->pdf,
                    .kind = draw.sample->is_delta() ? Record::Kind::delta : Record::Kind::smooth};
        }
        slot = visit.record(*recorder_, scene_, seen, visit.scattering);
    }
    if (!draw.sample || draw.sample->weight.is_black()) return false;
    Memory next = visit.memory;
    if (!vertex.is_crossed_by(*draw.sample)) next.last_cell = vertex.annotation();
    // The next vertex weighs this against the density of one light sample.
    const float pdf = draw.sample->is_delta() || visit.lighting == 0 ? 0 : draw.pdf * visit.scattering / visit.lighting;
    const auto id = visit.id_of(draw.repeat, visit.scattering);
    if (!vertex.follow(*draw.sample, pdf, {slot, std::bit_cast<uint32_t>(next), draw.repeat})) return false;
    if (id) vertex.rename(draw.repeat, *id);
    return true;
}

}  // namespace nacre
