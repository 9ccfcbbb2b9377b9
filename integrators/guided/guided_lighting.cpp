#include "integrators/guided/guided_lighting.h"

#include <utility>

#include "core/sampling/power_heuristic.h"

namespace nacre {

GuidedLighting::GuidedLighting(const Scene& scene, Recorder* recorder) : scene_(scene), recorder_(recorder) {
    for (uint32_t source = 0; source < scene.lights().source_count() && sky_ == nullptr && scene.has_environment();
         ++source) {
        const auto* sky = dynamic_cast<const Environment*>(scene.lights().parts(source)[0]);
        if (sky == nullptr || scene.lights().motion(source) != nullptr || !sky->numbers_for({0, 0, 1})) continue;
        sky_ = sky;
        sky_source_ = source;
    }
}

float GuidedLighting::pdf(const Cell* last, const PathVertex& vertex, const EmitterHit& emitter) const {
    if (last == nullptr) return vertex.light_pdf(emitter);
    const LightSet& lights = scene_.lights();
    const auto group = lights.group_of(emitter.source, emitter.part());
    if (!group) return 0;
    const Anchor& from = vertex.path().scattered_at;
    float chance = last->groups.probability(*group) * lights.probability_in_group(from, emitter.source, emitter.part());
    if (last->warps_sky && emitter.source == sky_source_)
        chance *= last->sky.density(SkyWarp::part_of(*sky_->numbers_for(vertex.ray().direction)));
    return chance * scene_.sampling_pdf(from, emitter, vertex.ray().time);
}

void GuidedLighting::choose(const Visit& visit, const Sample4& u, Draw& draw) const {
    const LightSet& lights = scene_.lights();
    const Surface& surface = visit.vertex->surface();
    const Cell* cell = visit.cell;
    const auto group = cell != nullptr ? cell->groups.sample(u.third) : decltype(cell->groups)::Pick{0, 1, 0};
    const auto& choice = *new (&draw.choice) LightSet::Choice(
        cell != nullptr ? lights.choose_in(group.index, surface, u.fourth) : lights.choose(surface, u.third, u.fourth));
    const bool is_sky = choice.source == sky_source_;
    const auto [numbers, warp_density] =
        is_sky && cell != nullptr && cell->warps_sky ? cell->sky.warp(u.pair) : SkyWarp::Warped{u.pair, 1};
    draw.visit = &visit;
    draw.numbers = numbers;
    draw.density = visit.lighting * group.probability * choice.probability * warp_density;
    draw.slot = visit.vertex->path().slot;
    if (recorder_ == nullptr) [[likely]]
        return;

    // A shadow ray and its sample, over a scattered ray and its.
    constexpr float cost = 0.7f;
    const float chance = cell != nullptr
                             ? group.probability
                             : choice.probability / lights.probability_in_group(surface, choice.source, choice.part);
    draw.slot = visit.record(*recorder_, scene_,
                             {.pdf = chance,
                              .other_pdf = warp_density,
                              .cost = cost,
                              .kind = Record::Kind::light,
                              .group = static_cast<uint8_t>(*lights.group_of(choice.source, choice.part)),
                              .sky_part = static_cast<uint8_t>(is_sky ? SkyWarp::part_of(numbers) : 0xff)},
                             visit.lighting);
}

void GuidedLighting::sample(std::span<const Visit> visits, const Errands& errands) {
    const std::span<Draw> draws = std::span(draws_).first(errands.list().size());
    for (size_t i = 0; i < draws.size(); ++i) {
        const auto [visit, repeat] = errands.list()[i];
        choose(visits[visit], visits[visit].numbers(1, repeat, visits[visit].lighting), draws[i]);
    }
    size_t count = 0;
    for (Draw& draw : draws) {
        const PathVertex& vertex = *draw.visit->vertex;
        new (&draw.sample)
            std::optional(draw.choice.sample(vertex.surface().position, draw.numbers, vertex.ray().time));
        lit_[count] = &draw;
        count += draw.sample ? 1 : 0;
    }
    for (Draw* draw : std::span(lit_).first(std::exchange(count, 0))) {
        new (&draw->reflected) BsdfValue(draw->visit->vertex->bsdf().evaluate(draw->sample->direction));
        lit_[count] = draw;
        count += draw->reflected.f.is_black() ? 0 : 1;
    }
    for (Draw* draw : std::span(lit_).first(std::exchange(count, 0))) {
        const float density = draw->density * draw->sample->pdf;
        const float rivals = draw->choice.light->is_delta() ? 0 : draw->visit->scattering;
        const float rival = rivals * draw->visit->pdf(draw->sample->direction, draw->reflected.pdf);
        const Spectrum estimate =
            draw->reflected.f * draw->sample->radiance * (power_heuristic(density, rival) / density);
        // Light that could add little is seldom worth its shadow ray. Training must see all of it.
        const float survival =
            recorder_ != nullptr
                ? 1
                : std::min(1.f, std::max(0.02f, 2 * std::sqrt((draw->visit->stake * sqr(estimate)).mean())));
        draw->reflected.f = estimate / survival;
        lit_[count] = draw;
        count += draw->visit->vertex->rng().uniform() < survival ? 1 : 0;
    }
    for (const Draw* draw : std::span(lit_).first(count))
        draw->visit->vertex->add_if_visible(*draw->sample, draw->reflected.f, draw->slot);
}

}  // namespace nacre
