#include "integrators/guided/guided_policy.h"

#include "core/sampling/power_heuristic.h"

namespace nacre {
namespace {

using namespace wavefront;

/// A path has these streams of unstratified numbers at each vertex.
enum class Stream : uint32_t { ray_count = 16, light_count, shadow_roulette };

Floats uniform(const SampleIdPack& id, Uints bounce, Stream stream) {
    return id.uniform((bounce << 8) + static_cast<uint32_t>(stream));
}

GuideKeyPack keys_of(const VertexPack& vertices) {
    const SurfacePack& surface = vertices.surface;
    const Vec3Pack axis =
        select(has_any(vertices.binding, PackedScene::has_diffuse_lobe), facing(surface.normal, -vertices.direction),
               reflect(-vertices.direction, surface.shading_normal));
    return {surface.position.x, surface.position.y, surface.position.z, axis.x, axis.y, axis.z};
}

GuideKey lane_of(const GuideKeyPack& keys, uint32_t lane) {
    return {keys[0][lane], keys[1][lane], keys[2][lane], keys[3][lane], keys[4][lane], keys[5][lane]};
}

}  // namespace

GuidedPolicy::GuidedPolicy(const PackedScene& packed, const Guide& guide, Recorder* recorder)
    : packed_(packed), guide_(guide), recorder_(recorder) {
    if (!packed.scene.lights().is_dark()) blank_cell_.groups = SmallDistribution(packed.scene.lights().group_shares());
}

Floats GuidedPolicy::emission_weight(const PathPack& paths, const EmitterPack& emitters) const {
    const CellPack cells = cells_at(paths.previous.tag);
    const Floats chance = Floats::generate([&](uint32_t lane) {
        const Cell& cell = cells[lane];
        const bool is_warped = emitters.group[lane] == packed_.lights.sky_group() && cell.warps_sky != 0;
        return cell.groups.probability(emitters.group[lane]) *
               (is_warped ? cell.sky.density(SkyWarp::part_of(emitters.sky_numbers[lane])) : 1);
    });
    return generic::power_heuristic(paths.previous.scatter_pdf, chance * emitters.pdf);
}

void GuidedPolicy::shade(Wavefront& wavefront, const VertexPack& vertices, Mask wanted) {
    const GuideKeyPack keys = keys_of(vertices);
    SampleCounts counts = plan_samples(packed_, guide_.cells, vertices, guide_.locate(keys));
    list_items(vertices, counts, keys, wanted);
    // The vertices are shaded while they are still in the L1 cache.
    if (vertices_.size() >= 128) finish_wave(wavefront);
}

void GuidedPolicy::list_items(const VertexPack& vertices, SampleCounts& counts, const GuideKeyPack& keys, Mask wanted) {
    const PathPack& paths = vertices.path;
    const auto rounded = [&](Floats mean, Stream stream) {
        const Floats whole = floor(mean);
        return to_index(whole) + count_of(uniform(paths.id, paths.bounce, stream) < mean - whole);
    };
    const Mask is_on_path = Shading::can_scatter(vertices);
    const Uints rays = select(is_on_path, rounded(counts.rays, Stream::ray_count), 0);
    const Uints lights = rounded(counts.lights, Stream::light_count);
    counts.tag += (count_of(rays > 1) + count_of(rays > 2) + count_of(rays > 4)) << GuidedPath::splits_shift;
    const Mask kept = wanted && (rays | lights) != 0;

    auto vertex = static_cast<uint32_t>(vertices_.size());
    vertices_.append(vertices, kept);
    counts_.append(counts, kept);
    if (recorder_ != nullptr) {
        (wanted && is_on_path).for_each([&](uint32_t lane) { recorder_->land(paths.slot[lane], lane_of(keys, lane)); });
        kept.for_each([&](uint32_t lane) { keys_.push_back(lane_of(keys, lane)); });
    }
    const Uints items = max(rays, lights);
    kept.for_each([&](uint32_t lane) {
        // A whole pack is written whatever the count, since a loop of a random length is mispredicted.
        if (items_.size() < item_count_ + items[lane] + pack_size)
            items_.resize(2 * (item_count_ + items[lane]) + pack_size);
        for (uint32_t first = 0; first < items[lane]; first += pack_size) {
            const Uints nth = lane_numbers() + first;
            const Uints entries = nth | (vertex << nth_bits) | select(nth < rays[lane], Uints(has_ray), 0) |
                                  select(nth < lights[lane], Uints(has_light), 0);
            std::memcpy(&items_[item_count_ + first], &entries, sizeof entries);
        }
        item_count_ += items[lane];
        ++vertex;
    });
}

void GuidedPolicy::finish_wave(Wavefront& wavefront) {
    for (size_t first = 0; first < item_count_; first += pack_size) {
        const Mask wanted = lanes_before(first, item_count_);
        const Uints entries = entries_from(std::span(items_).first(item_count_), first);
        const Uints vertex = (entries & ~(has_ray | has_light)) >> nth_bits;
        const WorkItems items{vertices_[vertex], counts_[vertex], vertex, entries & ((1u << nth_bits) - 1)};
        const SampleIdPack own_id = items.id_among(0);
        Shading shading(wavefront, items.vertices, own_id, wanted);
        if (const Mask lit = wanted && has_any(entries, has_light); any(lit))
            sample_light(wavefront, shading, items, lit);
        if (const Mask scatters = wanted && has_any(entries, has_ray); any(scatters))
            scatter(wavefront, shading, items, scatters);
    }
    item_count_ = 0;
    vertices_.clear();
    counts_.clear();
    keys_.clear();
}

/// At the first hit a technique's count is a whole number, and a pixel's paths take consecutive points of one sequence,
/// which stratifies them best. At later hits each repeat has its own sequence.
SampleIdPack GuidedPolicy::WorkItems::id_among(Floats count) const {
    const PathPack& paths = vertices.path;
    const Uints whole = to_index(count);
    const Mask is_consecutive = paths.segments == 1 && whole > 1 && to_real(whole) == count;
    const Uints salt = select(is_consecutive, whole ^ ~0u, nth) + (paths.bounce << nth_bits);
    return {select(is_consecutive || nth != 0, generic::combine_keys(paths.id.key, salt), paths.id.key),
            select(is_consecutive, paths.id.index * whole + nth, paths.id.index)};
}

/// Returns the slot for the light that the sample finds. It is one of `count` on average.
uint32_t GuidedPolicy::record(Record sample, const WorkItems& items, uint32_t lane, float count) {
    const PathPack& paths = items.vertices.path;
    sample.key = keys_[items.vertex[lane]];
    sample.importance = items.counts.importance[lane].mean() / sqr(count);
    sample.is_first_hit = paths.segments[lane] == 1;
    return recorder_->add(sample, paths.throughput[lane] / count, paths.slot[lane]);
}

void GuidedPolicy::sample_light(Wavefront& wavefront, Shading& shading, const WorkItems& items, Mask wanted) {
    const auto& [vertices, counts, vertex, nth] = items;
    const CellPack cells = cells_at(counts.cell);
    const SampleIdPack id = items.id_among(counts.lights);
    const Sample4Pack u = wavefront.draw(id, 2 * vertices.path.bounce + 1);
    const PickPack group = cells.pick_light_group(u.third);
    const Mask is_sky = wanted && group.index == packed_.lights.sky_group();
    const CellPack::Warped warped = cells.warp_sky(u.pair, is_sky);
    const LightSamplePack light = packed_.lights.sample(group.index, vertices.surface, vertices.time, u.fourth,
                                                        warped.numbers, vertices.path.wavelengths, wanted);

    Uints slot = vertices.path.slot;
    (wanted && recorder_ != nullptr).for_each([&](uint32_t lane) {
        // A shadow ray and its sample cost this much of a scattered ray and its.
        constexpr float cost = 0.7f;
        const Record seen{
            .pdf = group.probability()[lane],
            .warp_pdf = warped.density[lane],
            .cost = cost,
            .kind = Record::Kind::light,
            .group = static_cast<uint8_t>(group.index[lane]),
            .sky_part = static_cast<uint8_t>(is_sky[lane] ? SkyWarp::part_of(warped.numbers[lane]) : 0xff)};
        slot.set(lane, record(seen, items, lane, counts.lights[lane] / vertices.light_share[lane]));
    });

    const Mask is_drawn = light.pdf != 0;
    const auto [f, bsdf_pdf] = shading.evaluate(light.direction, is_drawn);
    const Floats density = counts.lights * group.probability() * warped.density * light.pdf;
    const Floats rival = counts.rays * cells.mixed_pdf(light.direction, bsdf_pdf, counts.guided_share);
    const SpectrumPack estimate =
        f * light.radiance * (select(light.is_delta, 1, generic::power_heuristic(density, rival)) / density);
    // Light that could add little is seldom worth its shadow ray. Training must see all of it, and so must the count of
    // invalid samples: `min` turns a NaN into 1.
    const Floats survival =
        recorder_ != nullptr
            ? 1
            : max(min(2 * vertices.light_share * sqrt((counts.importance * sqr(estimate)).mean()), 1), 0.02f);
    const Mask is_kept = is_drawn && !f.is_black() && !estimate.is_black() &&
                         uniform(id, vertices.path.bounce, Stream::shadow_roulette) < survival;
    shading.add_if_visible(light, vertices.path.throughput * estimate / survival, slot, is_kept);
}

void GuidedPolicy::scatter(Wavefront& wavefront, Shading& shading, const WorkItems& items, Mask wanted) {
    const auto& [vertices, counts, vertex, nth] = items;
    const CellPack cells = cells_at(counts.cell);
    const SampleIdPack id = items.id_among(counts.rays);
    const Sample4Pack u = wavefront.draw(id, 2 * vertices.path.bounce);
    const Floats share = counts.guided_share;
    const Mask by_lobes = wanted && u.third < share;
    const Floats choice =
        generic::reuse_sample(u.third, select(by_lobes, 0, share), select(by_lobes, share, 1 - share));
    const ScatteringPack sample = shading.sample(u.pair, choice, wanted, by_lobes,
                                                 any(by_lobes) ? cells.sample_lobes(choice, u.pair) : Vec3Pack{});

    const Floats pdf =
        select(sample.is_delta(), (1 - share) * sample.value.pdf, cells.mixed_pdf(sample.wi, sample.value.pdf, share));
    const Floats density = pdf * counts.rays;
    Mask alive = wanted && !sample.value.f.is_black();
    PathPack next = shading.scattered(
        sample, select(sample.is_delta() || counts.lights == 0, 0, density / counts.lights), counts.cell, alive);
    next.throughput = next.throughput * sample.value.f / density;
    next.id = id;
    next.tag = counts.tag;
    (wanted && recorder_ != nullptr).for_each([&](uint32_t lane) {
        Record seen;
        if (const Spectrum weight = sample.value.f[lane] / pdf[lane]; alive[lane] && weight.is_finite()) {
            seen = {.weight = weight,
                    .direction = lane_of(sample.wi, lane),
                    .pdf = pdf[lane],
                    .bsdf_pdf = sample.value.pdf[lane],
                    .kind = sample.is_delta()[lane] ? Record::Kind::delta : Record::Kind::smooth};
        }
        next.slot.set(lane, record(seen, items, lane, counts.rays[lane]));
    });
    shading.extend(next, sample, alive);
}

}  // namespace nacre
