#include "integrators/guided/simd/lighting.h"

#include "integrators/guided/simd/cell_warps.h"

namespace nacre {
namespace {

/// A pack of light samples, as the stages fill it in.
struct Draw {
    Errands::Pack errands;
    SampleIdPack id;
    Sample4Pack u;
    Uints group;
    Floats group_chance;
    /// Of the tree, or else what PackedScene says of the group.
    Uints item;
    Floats chance_in_group;
    /// Those that the sky's own sampling is given, and their density.
    CellPack::Warped warped;
    LightSamplePack light;
    Mask is_delta;
};

constexpr uint32_t packs_together = LightTree::most_descents / pack_size;

void choose_group(const Bounce& bounce, const Group& group, Draw& draw) {
    const VisitPack visit = group.visits[draw.errands.visit];
    draw.id = visit.id_of(draw.errands.repeat, visit.lighting, bounce.number);
    draw.u = bounce.draw(draw.id, 1);
    const PickPack pick = CellPack{bounce.cells.data(), visit.cell}.pick_light_group(draw.u.third);
    draw.group = pick.index;
    draw.group_chance = pick.probability();
    draw.item = bounce.packed.contents(pick.index);
    draw.chance_in_group = 1;
}

void descend_tree(const LightTree& tree, const Group& group, std::span<Draw> draws) {
    const auto descends = [](const Draw& draw) {
        return draw.errands.is_used & (draw.item == PackedScene::several_lamps);
    };
    if (std::ranges::none_of(draws, [&](const Draw& draw) { return descends(draw).any(); })) return;
    std::array<LightTree::Descent, LightTree::most_descents> descents;
    size_t count = 0;
    for (const Draw& draw : draws) {
        const AnchorPack anchor = group.visits[draw.errands.visit].anchor;
        descends(draw).for_each(
            [&](uint32_t lane) { descents[count++] = {anchor[lane], draw.u.fourth[lane], {draw.group[lane], 1}}; });
    }
    tree.choose(std::span(descents).first(count));
    count = 0;
    for (Draw& draw : draws) {
        descends(draw).for_each([&](uint32_t lane) {
            const auto [item, probability] = descents[count++].pick;
            draw.item.set(lane, item);
            draw.chance_in_group.set(lane, probability);
        });
    }
}

void sample_alone(const LightSet& lights, const Anchor& from, float time, uint32_t lane, Draw& draw) {
    const bool is_loose = draw.item[lane] == PackedScene::loose_lights;
    const LightSet::Choice choice =
        is_loose ? lights.choose_in(draw.group[lane], from, draw.u.fourth[lane]) : lights.tree_item(draw.item[lane]);
    if (is_loose) draw.chance_in_group.set(lane, choice.probability);
    draw.is_delta.set(lane, choice.light->is_delta());
    draw.light.set(lane, choice.sample(from.position, draw.u.pair[lane], time).value_or(LightSample{.pdf = 0}));
}

void sample_chosen(const Bounce& bounce, const Group& group, Draw& draw) {
    const PackedScene& packed = bounce.packed;
    const VisitPack visit = group.visits[draw.errands.visit];
    const Mask is_lamp = draw.item < PackedScene::loose_lights;
    const Mask is_sky = draw.item == PackedScene::packed_sky;
    draw.is_delta = {};
    draw.warped = {draw.u.pair, 1};
    Mask is_served = is_sky;
    if (is_lamp.any()) {
        is_served = is_sky | (is_lamp & packed.lamps.sample(select(is_lamp, draw.item, 0), visit.anchor.position,
                                                            draw.u.pair, draw.light));
    } else {
        draw.light = {};
    }
    if (is_sky.any()) {
        draw.warped = CellPack{bounce.cells.data(), visit.cell}.warp_sky(draw.u.pair, is_sky);
        const PackedSky::View view = packed.sky->sample(draw.warped.numbers);
        LightSamplePack& light = draw.light;
        light.direction = select(is_sky, view.direction, light.direction);
        light.pdf = select(is_sky, view.pdf, light.pdf);
        light.radiance = select(is_sky, view.radiance, light.radiance);
        light.has_target = light.has_target & !is_sky;
    }
    (draw.errands.is_used & !is_served).for_each([&](uint32_t lane) {
        sample_alone(packed.scene.lights(), visit.anchor[lane], visit.time[lane], lane, draw);
    });
}

/// Returns the slots for their light.
Uints record(Recorder& recorder, const Group& group, const Draw& draw) {
    // A shadow ray and its sample, over a scattered ray and its.
    const float cost = 0.7f;
    const VisitPack visit = group.visits[draw.errands.visit];
    Uints slot = visit.slot;
    draw.errands.is_used.for_each([&](uint32_t lane) {
        const bool is_sky = draw.item[lane] == PackedScene::packed_sky;
        const Record seen{
            .pdf = draw.group_chance[lane],
            .other_pdf = draw.warped.density[lane],
            .cost = cost,
            .kind = Record::Kind::light,
            .group = static_cast<uint8_t>(draw.group[lane]),
            .sky_part = static_cast<uint8_t>(is_sky ? SkyWarp::part_of(draw.warped.numbers[lane]) : 0xff)};
        slot.set(lane, group.record(recorder, visit, lane, draw.errands.visit[lane], seen, visit.lighting[lane]));
    });
    return slot;
}

void connect(const Bounce& bounce, const Group& group, const Draw& draw, ShadowQueue& shadows) {
    const PackedScene& packed = bounce.packed;
    const VisitPack visit = group.visits[draw.errands.visit];
    const LightSamplePack& light = draw.light;
    const Uints slot = bounce.recorder == nullptr ? visit.slot : record(*bounce.recorder, group, draw);
    const Mask is_drawn = draw.errands.is_used & (light.pdf > 0);
    BsdfValuePack reflected = packed.bsdfs.evaluate(visit.bsdf, light.direction);
    (is_drawn & visit.is_single).for_each([&](uint32_t lane) {
        reflected.set(lane, group.singles[visit.member[lane]].bsdf->evaluate(lane_of(light.direction, lane)));
    });

    const Floats density = visit.lighting * draw.group_chance * draw.chance_in_group * draw.warped.density * light.pdf;
    const Floats rival =
        CellPack{bounce.cells.data(), visit.cell}.mixed_pdf(light.direction, reflected.pdf, visit.guided_share);
    const Floats weight = select(draw.is_delta, 1, power_heuristic(density, visit.scattering * rival));
    const SpectrumPack estimate = reflected.f * light.radiance * (weight / density);
    // Light that could add little is seldom worth its shadow ray. Training must see all of it, and so must the count of
    // invalid samples: `min` turns a NaN into 1.
    const Floats survival =
        bounce.recorder != nullptr ? 1 : max(min(2 * sqrt((visit.stake * sqr(estimate)).mean()), 1), 0.02f);
    const Mask is_kept = is_drawn & !reflected.f.is_black() & !estimate.is_black() &
                         (bounce.uniform(draw.id, Bounce::Stream::shadow_roulette) < survival);

    RayPack rays = light.shadow_rays(visit.anchor, visit.time);
    (is_kept & visit.is_single).for_each([&](uint32_t lane) {
        const Single& single = group.singles[visit.member[lane]];
        if (single.surface.is_lifted) rays.set(lane, light[lane].shadow_ray(single.surface, visit.time[lane]));
        if (packed.scene.nesting().is_used())
            shadows.add(single.interior_towards(packed.scene.nesting(), lane_of(light.direction, lane)));
    });
    shadows.add(ShadowQueue::Pending{rays.origin, rays.reach, rays.direction, rays.time,
                                     visit.throughput * estimate / survival, slot},
                is_kept);
    if (packed.shadows.is_needed())
        shadows.add(ShadowQueue::Crossing{light.target, light.has_target, draw.id}, is_kept);
}

}  // namespace

void sample_lights(const Bounce& bounce, const Group& group, ShadowQueue& shadows) {
    std::array<Draw, packs_together> storage;
    for (size_t first = 0; first < group.light_errands.size();) {
        size_t count = 0;
        for (; count < storage.size() && first < group.light_errands.size(); first += pack_size)
            storage[count++].errands = group.light_errands.run_from(first);
        const std::span<Draw> draws = std::span(storage).first(count);
        for (Draw& draw : draws) choose_group(bounce, group, draw);
        descend_tree(bounce.packed.scene.lights().tree(), group, draws);
        for (Draw& draw : draws) sample_chosen(bounce, group, draw);
        for (const Draw& draw : draws) connect(bounce, group, draw, shadows);
    }
}

}  // namespace nacre
