#include "integrators/guided/simd/arrivals.h"

#include "integrators/guided/simd/emission.h"
#include "integrators/guided/simd/plan.h"

namespace nacre {
namespace {

/// Writes the sites of the lanes of `kept` from `count` on, and may write one more. Returns the new count.
size_t add_sites(std::span<Site> sites, size_t count, const SurfacePack& surface, const Vec3Pack& arriving,
                 Mask is_matte, Mask kept) {
    const Vec3Pack& normal = surface.shading_normal;
    const Vec3Pack axis =
        select(is_matte, facing(surface.anchor.normal, -arriving), arriving - normal * (2 * dot(arriving, normal)));
    const Vec3Pack& at = surface.anchor.position;
    std::array<Quad, pack_size> ends{};
    scatter_quads({at.z, axis.x, axis.y, axis.z}, [&](uint32_t lane, Quad end) { ends[lane] = end; });
    scatter_quads({at.x, at.y, at.z, axis.x}, [&](uint32_t lane, Quad start) {
        std::memcpy(sites[count].data(), &start, sizeof start);
        std::memcpy(&sites[count][2], &ends[lane], sizeof(Quad));
        count += kept[lane] ? 1 : 0;
    });
    return count;
}

}  // namespace

void Arrivals::advance(const Bounce& bounce, const Guide& guide, Group& group, uint32_t count) {
    const PackedScene& packed = bounce.packed;
    const uint32_t packs = (count + pack_size - 1) / pack_size;
    const auto used_of = [&](uint32_t pack) { return lanes_before(size_t{pack} * pack_size, count); };
    for (uint32_t pack = 0; pack < packs; ++pack) rays_[pack] = group.paths[pack].ray;
    packed.scene.geometry().intersect(rays_, count, hits_, bounce.number == 0);
    bounce.batch.rays_traced += count;

    for (uint32_t pack = 0; pack < packs; ++pack) {
        Arrival& arrival = arrivals_[pack];
        const Mask found = used_of(pack) & hits_[pack].found();
        packed.surfaces.describe(rays_[pack], hits_[pack], found, arrival.surface,
                                 &surfaces_[size_t{pack} * pack_size]);
        arrival.traits = select(found, packed.traits(arrival.surface.shape), 0);
    }
    for (uint32_t pack = 0; pack < packs; ++pack) {
        has_any(arrivals_[pack].traits, PackedScene::is_textured).for_each([&](uint32_t lane) {
            packed.bsdfs.texture(arrivals_[pack].surface.shape[lane])->prefetch(whole_surface(bounce, pack, lane));
        });
    }
    arena_.reset();
    size_t visits = 0;
    for (uint32_t pack = 0; pack < packs; ++pack) {
        if (packed.scene.nesting().is_used()) {
            used_of(pack).for_each([&](uint32_t lane) {
                SpectrumPack& throughput = group.paths[pack].throughput;
                const Interior& interior = group.singles[pack * pack_size + lane].interior;
                throughput.set(lane, throughput[lane] * interior.transmittance(hits_[pack].distance[lane]));
            });
        }
        gather_emission(bounce, group.paths[pack], pack, used_of(pack));
        read_materials(bounce, group, pack, used_of(pack));
        const Arrival& arrival = arrivals_[pack];
        visits = add_sites(group.sites, visits, arrival.surface, rays_[pack].direction,
                           has_any(arrival.traits, PackedScene::has_matte_lobe), arrival.is_visit);
    }

    guide.locate(std::span(group.sites).first(visits), std::span(cells_).first(visits));
    for (const uint16_t cell : std::span(cells_).first(visits)) {
        for (size_t line = 0; line < offsetof(Cell, sky); line += 64)
            __builtin_prefetch(reinterpret_cast<const char*>(&bounce.cells[cell]) + line);
    }
    cells_[visits] = 0;
    group.visits.clear();
    group.light_errands.clear();
    group.ray_errands.clear();
    for (uint32_t pack = 0; pack < packs; ++pack) list_visits(bounce, !guide.cells.empty(), group, pack);
}

const Surface& Arrivals::whole_surface(const Bounce& bounce, uint32_t pack, uint32_t lane) {
    Surface& surface = surfaces_[pack * pack_size + lane];
    bounce.packed.surfaces.complete(rays_[pack], hits_[pack], arrivals_[pack].surface, lane, surface);
    return surface;
}

inline void Arrivals::gather_emission(const Bounce& bounce, const PathPack& paths, uint32_t pack, Mask is_used) {
    const Mask escaped = is_used & !hits_[pack].found();
    const Mask glows = has_any(arrivals_[pack].traits, PackedScene::glows);
    const Scene& scene = bounce.packed.scene;
    const bool sees_sky = escaped.any() && (scene.has_environment() || scene.camera().background() != nullptr);
    if (!sees_sky && !glows.any()) return;
    SpectrumPack light = sees_sky ? sky_of(bounce, paths, escaped) : SpectrumPack::all(0);
    glows.for_each(
        [&](uint32_t lane) { light.set(lane, glow_of(bounce, paths, lane, whole_surface(bounce, pack, lane))); });
    const Mask is_lit = (escaped | glows) & !light.is_black();
    add_to(bounce.batch.radiance, paths.slot, select(is_lit, paths.throughput * light, SpectrumPack::all(0)));
}

inline void Arrivals::read_materials(const Bounce& bounce, Group& group, uint32_t pack, Mask is_used) {
    const PackedScene& packed = bounce.packed;
    Arrival& arrival = arrivals_[pack];
    const Mask goes_on = is_used & (group.paths[pack].segments < packed.settings.most_segments());
    arrival.is_single = has_any(arrival.traits, PackedScene::is_single);
    arrival.surface.is_whole.for_each([&](uint32_t lane) {
        if (surfaces_[pack * pack_size + lane].is_lifted) arrival.is_single.set(lane, true);
    });
    arrival.is_visit = goes_on & has_any(arrival.traits, PackedScene::scatters) & !arrival.is_single;
    arrival.is_smooth = has_any(arrival.traits, PackedScene::is_smooth);

    const Uints material = arrival.surface.shape;
    SpectrumPack matte = packed.bsdfs.matte(material);
    if (const Mask is_textured = arrival.is_visit & has_any(arrival.traits, PackedScene::is_textured);
        is_textured.any()) {
        std::array<Spectrum, pack_size> colours;
        is_textured.for_each([&](uint32_t lane) {
            colours[lane] = max(packed.bsdfs.texture(material[lane])->colour(surfaces_[pack * pack_size + lane]), 0);
        });
        matte = select(is_textured, gather_spectra([&](uint32_t lane) { return colours[lane]; }), matte);
    }
    packed.bsdfs.place(material, matte, arrival.surface.shading_normal, -rays_[pack].direction, arrival.bsdf);

    // Crossing a surface costs no depth.
    (arrival.is_single & (goes_on | Mask::all(packed.shadows.is_needed()))).for_each([&](uint32_t lane) {
        read_single(bounce, group, pack, lane);
    });
    arrival.is_smooth = arrival.is_smooth & goes_on;
}

void Arrivals::read_single(const Bounce& bounce, Group& group, uint32_t pack, uint32_t lane) {
    const Scene& scene = bounce.packed.scene;
    Single& single = group.singles[pack * pack_size + lane];
    single.surface = whole_surface(bounce, pack, lane);
    single.arriving = lane_of(rays_[pack].direction, lane);
    const Material& material = scene.material(single.surface);
    const Bsdf* bsdf = &material.at(single.surface, arena_);
    BsdfContext context = scene.nesting().open_context();
    if (scene.nesting().is_used()) {
        const auto met = scene.nesting().meet(single.interior, single.surface, single.arriving, *bsdf);
        single.is_false_hit = !met;
        context = met.value_or(BsdfContext{});
        if (!met) bsdf = &false_hit_;
    }
    context.rng = &single.rng.emplace(group.paths[pack].id[lane].rng(2 * bounce.number));
    single.bsdf.emplace(*bsdf, material.frame(single.surface), -single.arriving, context);
    arrivals_[pack].is_visit.set(lane, bsdf->lobes() != Lobe::none);
    arrivals_[pack].is_smooth.set(lane, has(bsdf->lobes(), Lobe::smooth));
}

inline void Arrivals::list_visits(const Bounce& bounce, bool has_learned, Group& group, uint32_t pack) {
    const Arrival& arrival = arrivals_[pack];
    const PathPack& paths = group.paths[pack];
    const uint32_t kept = arrival.is_visit.bits();
    if (kept == 0) return;
    auto next = static_cast<uint32_t>(group.visits.size());
    VisitPack visit{
        .bsdf = arrival.bsdf,
        .anchor = arrival.surface.anchor,
        .time = paths.ray.time,
        .id = paths.id,
        .segments = paths.segments,
        .cell = Uints::generate([&](uint32_t lane) { return cells_[next + std::popcount(kept & ((1u << lane) - 1))]; }),
        .is_single = arrival.is_single,
        .throughput = paths.throughput,
        .slot = paths.slot,
        .member = lane_numbers() + pack * pack_size,
        .eta = paths.eta,
        .splits = paths.splits};
    visit.first_cell = select(paths.segments == 1, visit.cell, paths.first_cell);
    has_learned
        ? plan_by_cells(visit, bounce.cells, arrival.is_smooth, has_any(arrival.traits, PackedScene::has_matte_lobe))
        : plan_plainly(visit);
    visit.lighting = select(arrival.is_smooth & Mask::all(!bounce.packed.scene.lights().is_dark()), visit.lighting, 0);

    // A number closer to 1 could round a whole mean up.
    const auto rounded = [&](Floats mean, Bounce::Stream stream) {
        return truncate(mean + min(bounce.uniform(visit.id, stream), 0.999999f));
    };
    const Uints rays = rounded(visit.scattering, Bounce::Stream::ray_count);
    const Uints lights = rounded(visit.lighting, Bounce::Stream::light_count);
    visit.splits += count_of(rays > 1) + count_of(rays > 2) + count_of(rays > 4);
    group.visits.append(visit, arrival.is_visit);
    arrival.is_visit.for_each([&](uint32_t lane) {
        if (bounce.recorder != nullptr) bounce.recorder->land(visit.slot[lane], group.sites[next]);
        group.ray_errands.add(next, rays[lane]);
        group.light_errands.add(next++, lights[lane]);
    });
}

}  // namespace nacre
