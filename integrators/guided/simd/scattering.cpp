#include "integrators/guided/simd/scattering.h"

#include "integrators/guided/simd/cell_warps.h"

namespace nacre {
namespace {

/// A pack of scattered rays, as the stages fill it in.
struct Draw {
    Errands::Pack errands;
    SampleIdPack id;
    Sample4Pack u;
    Mask by_lobes;
    Vec3Pack from_lobes;
    BsdfSamplePack sample;
    // Only single paths refract, or go straight on.
    Floats eta;
    Mask passes;
};

void draw_numbers(const Bounce& bounce, const Group& group, Draw& draw) {
    const VisitPack visit = group.visits[draw.errands.visit];
    draw.id = visit.id_of(draw.errands.repeat, visit.scattering, bounce.number);
    draw.u = bounce.draw(draw.id, 0);
    const Floats share = visit.guided_share;
    draw.by_lobes = draw.u.third < share;
    draw.u.third = reuse_sample(draw.u.third, select(draw.by_lobes, 0, share), select(draw.by_lobes, share, 1 - share));
    draw.from_lobes = draw.by_lobes.any()
                          ? CellPack{bounce.cells.data(), visit.cell}.sample_lobes(draw.u.third, draw.u.pair)
                          : Vec3Pack{0, 0, 1};
}

void sample_alone(const Scattering& bsdf, uint32_t lane, Draw& draw) {
    BsdfSamplePack& pack = draw.sample;
    pack.is_delta.set(lane, false);
    if (draw.by_lobes[lane]) {
        set_lane(pack.wi, lane, lane_of(draw.from_lobes, lane));
        return pack.value.set(lane, bsdf.evaluate(lane_of(draw.from_lobes, lane)));
    }
    const auto sample = bsdf.sample({draw.u.pair[lane], draw.u.third[lane]});
    if (!sample) return pack.value.set(lane, {});
    set_lane(pack.wi, lane, sample->wi);
    pack.value.set(lane, {sample->weight * sample->pdf, sample->pdf});
    pack.is_delta.set(lane, sample->is_delta());
    draw.eta.set(lane, sample->eta);
    draw.passes.set(lane, sample->lobe == Lobe::pass_through);
}

void sample_bsdfs(const Bounce& bounce, const Group& group, Draw& draw) {
    const VisitPack visit = group.visits[draw.errands.visit];
    draw.sample = bounce.packed.bsdfs.sample(visit.bsdf, draw.u.pair, draw.u.third, draw.by_lobes, draw.from_lobes);
    draw.eta = 1;
    draw.passes = {};
    (draw.errands.is_used & visit.is_single).for_each([&](uint32_t lane) {
        sample_alone(*group.singles[visit.member[lane]].bsdf, lane, draw);
    });
}

/// Returns the slots for their light.
Uints record(Recorder& recorder, const Group& group, const Draw& draw, const Floats& pdf) {
    const VisitPack visit = group.visits[draw.errands.visit];
    const BsdfSamplePack& sample = draw.sample;
    Uints slot = visit.slot;
    draw.errands.is_used.for_each([&](uint32_t lane) {
        Record seen;
        if (const Spectrum weight = sample.value.f[lane] / pdf[lane]; weight.is_finite() && !weight.is_black()) {
            seen = {.weight = weight,
                    .direction = lane_of(sample.wi, lane),
                    .pdf = pdf[lane],
                    .other_pdf = sample.value.pdf[lane],
                    .kind = sample.is_delta[lane] ? Record::Kind::delta : Record::Kind::smooth};
        }
        slot.set(lane, group.record(recorder, visit, lane, draw.errands.visit[lane], seen, visit.scattering[lane]));
    });
    return slot;
}

/// Corrects a lane of `next` for all that only a single path can do. Returns whether it goes on.
bool follow_alone(const Bounce& bounce, const Group& group, uint32_t member, bool passes, uint32_t lane,
                  PathPack& next) {
    const Integrator::Settings& settings = bounce.packed.settings;
    const Single& single = group.singles[member];
    const PathPack& last = group.paths[member / pack_size];
    const uint32_t own = member % pack_size;
    if (single.surface.is_lifted)
        set_lane(next.ray.origin, lane, single.surface.origin_towards(lane_of(next.ray.direction, lane)));
    // It stays a camera ray until it first changes direction.
    if (passes) next.ray.kind.set(lane, last.ray.kind[own]);
    if (!passes || !(settings.transparent_shadows || single.is_false_hit))
        return last.segments[own] < settings.most_segments();
    // Where shadow rays see through a surface, it is no vertex: the last real one still competes for the lights.
    set_lane(next.from, lane, lane_of(last.from, own));
    set_lane(next.from_normal, lane, lane_of(last.from_normal, own));
    next.from_cell.set(lane, last.from_cell[own]);
    next.scatter_pdf.set(lane, last.scatter_pdf[own]);
    next.eta.set(lane, last.eta[own]);
    next.segments.set(lane, last.segments[own]);
    return true;
}

void follow(const Bounce& bounce, const Group& group, const Draw& draw, PathQueue& queue) {
    const VisitPack visit = group.visits[draw.errands.visit];
    const auto& [wi, value, is_delta] = draw.sample;
    const Floats pdf = select(is_delta, (1 - visit.guided_share) * value.pdf,
                              CellPack{bounce.cells.data(), visit.cell}.mixed_pdf(wi, value.pdf, visit.guided_share));
    const Floats density = pdf * visit.scattering;
    PathPack next{
        .ray = {visit.anchor.origin_towards(wi), infinity, wi, visit.time, static_cast<uint32_t>(RayKind::bounce)},
        .throughput = visit.throughput * value.f / density,
        .from = visit.anchor.position,
        .from_normal = visit.anchor.normal,
        .from_cell = visit.cell,
        .scatter_pdf = select(is_delta | (visit.lighting == 0), 0, density / visit.lighting),
        .eta = visit.eta * draw.eta,
        .segments = visit.segments + 1,
        .slot = bounce.recorder == nullptr ? visit.slot : record(*bounce.recorder, group, draw, pdf),
        .id = draw.id,
        .first_cell = visit.first_cell,
        .splits = visit.splits};
    Mask goes_on = draw.errands.is_used & !value.f.is_black() & !next.throughput.is_black();
    // A broken BSDF's sample must be reported, and must not reach Embree.
    const Mask is_sound = abs(next.throughput.mean() + length_squared(wi)) < infinity;
    (goes_on & !is_sound).for_each([&](uint32_t lane) {
        bounce.batch.radiance[next.slot[lane]] = std::numeric_limits<float>::quiet_NaN();
    });
    goes_on = goes_on & is_sound;

    const Nesting& nesting = bounce.packed.scene.nesting();
    (goes_on & visit.is_single).for_each([&](uint32_t lane) {
        const uint32_t member = visit.member[lane];
        goes_on.set(lane, follow_alone(bounce, group, member, draw.passes[lane], lane, next));
        if (goes_on[lane] && nesting.is_used())
            queue.interiors.push_back(group.singles[member].interior_towards(nesting, lane_of(wi, lane)));
    });
    queue.rows.append(next, goes_on);
}

}  // namespace

void scatter_rays(const Bounce& bounce, const Group& group, PathQueue& next) {
    // Each stage is a long chain of steps, and a short loop lets the processor overlap several.
    std::array<Draw, 8> storage;
    for (size_t first = 0; first < group.ray_errands.size();) {
        size_t count = 0;
        for (; count < storage.size() && first < group.ray_errands.size(); first += pack_size)
            storage[count++].errands = group.ray_errands.run_from(first);
        const std::span<Draw> draws = std::span(storage).first(count);
        for (Draw& draw : draws) draw_numbers(bounce, group, draw);
        for (Draw& draw : draws) sample_bsdfs(bounce, group, draw);
        for (const Draw& draw : draws) follow(bounce, group, draw, next);
    }
}

}  // namespace nacre
