#include "integrators/wavefront/wavefront.h"

#include <numeric>

#include "integrators/wavefront/emission.h"

namespace nacre::wavefront {
namespace {

/// Materials whose numbers differ by this much share their packs, which costs them only time.
constexpr uint32_t sort_buckets = 256;
/// These two follow the materials' keys.
constexpr uint32_t key_of_misses = sort_buckets;
constexpr uint32_t key_of_scattered = sort_buckets + 1;

RayPack gather_rays(std::span<const Ray> rays, Uints index) {
    const auto ray = [&](uint32_t lane) -> const Ray& { return rays[index[lane]]; };
    static_assert(offsetof(Ray, reach) == offsetof(Ray, direction) + sizeof(Vec3));
    const Columns start = gather_quads([&](uint32_t lane) { return quad_at(&ray(lane).origin); });
    const Columns aim = gather_quads([&](uint32_t lane) { return quad_at(&ray(lane).direction); });
    return {{start[0], start[1], start[2]},
            aim[3],
            {aim[0], aim[1], aim[2]},
            Floats::generate([&](uint32_t lane) { return ray(lane).time; }),
            Uints::generate([&](uint32_t lane) { return ray(lane).kind; })};
}

}  // namespace

void Wavefront::trace(CameraBatch& batch) {
    if (scene_->rules.most_segments == 0) return;
    reuses_ = !batch.group_places.empty();
    batch_ = reuses_ ? &reuse_.start(batch) : &batch;
    sampler_.emplace(batch.sampler);
    interiors_.start_batch();
    for (size_t unstarted = refill(0); next_.size() > 0; unstarted = refill(unstarted)) {
        std::swap(current_, next_);
        next_.paths.clear();
        next_.rays.clear();
        media_.start_wave(*batch_);
        scene_->scene.nesting().is_used() ? intersect<true>() : intersect<false>();
        sort_by_material();
        for (size_t first = 0; first < order_.size(); first += pack_size)
            arrive(entries_from(order_, first), lanes_before(first, order_.size()));
        shade_in_media();
        policy_->finish_wave(*this);
        glints_.split_off(*this);
        shadows_.trace(*scene_, interiors_, *batch_);
    }
    if (!reuses_) return;
    reuse_.finish(*this, intersections_);
    for (size_t i = 0; batch.log != nullptr && i < batch.log->size(); ++i)
        (*batch.log)[i].slot = reuse_.camera_slot((*batch.log)[i].slot);
}

size_t Wavefront::refill(size_t first) {
    const Nesting& nesting = scene_->scene.nesting();
    const size_t count = batch_->rays.size();
    for (; first < count && next_.size() < wave_size; first += pack_size) {
        const Mask wanted = lanes_before(first, count);
        PathPack paths{.slot = indices_from(first, count)};
        paths.id = {look_up(paths.slot, [&](uint32_t slot) { return batch_->ids[slot].key; }),
                    look_up(paths.slot, [&](uint32_t slot) { return batch_->ids[slot].index; })};
        if (!batch_->wavelengths.empty())
            paths.wavelengths = spectral::WavelengthPack::gather(batch_->wavelengths, paths.slot);
        const auto interior_of = [&](size_t slot) {
            return interiors_.number_of(nesting.at_camera(batch_->rays[slot]));
        };
        if (nesting.is_used())
            paths.interior = nesting.has_priorities() ? look_up(paths.slot, interior_of) : interior_of(first);
        next_.paths.append(paths, wanted);
        next_.rays.append(gather_rays(batch_->rays, paths.slot), wanted);
    }
    return first;
}

template <bool Nests>
void Wavefront::intersect() {
    constexpr size_t packs = 64 / pack_size;
    std::array<RayPack, packs> rays;
    std::array<HitPack, packs> hits;
    std::array<MediumStage::Departure, Nests ? packs : 0> departures;
    const size_t total = current_.size();
    intersections_.clear();
    sort_keys_.resize(total + pack_size);
    for (size_t first = 0; first < total; first += packs * pack_size) {
        const size_t count = std::min(packs * pack_size, total - first);
        for (size_t i = 0; i < count; i += pack_size) {
            current_.rays.gather(indices_from(first + i, total), rays[i / pack_size]);
            if constexpr (Nests) {
                current_.paths.gather(indices_from(first + i, total), departures[i / pack_size].paths);
                media_.depart(departures[i / pack_size], *sampler_, rays[i / pack_size]);
            }
        }
        scene_->scene.geometry().intersect(rays, count, hits, false);
        for (size_t i = 0; i < count; i += pack_size) {
            const HitPack& hit = hits[i / pack_size];
            const Uints shape = scene_->surfaces.shapes_of(hit);
            intersections_.append({rays[i / pack_size], hit, shape}, lanes_before(i, count));
            Uints key =
                select(hit.found(), (scene_->bindings(shape) >> PackedScene::material_shift) & (sort_buckets - 1),
                       key_of_misses);
            if constexpr (Nests) {
                key = select(media_.fly(departures[i / pack_size], rays[i / pack_size], hit, lanes_before(i, count)),
                             key_of_scattered, key);
            }
            std::memcpy(&sort_keys_[first + i], &key, sizeof key);
        }
    }
    sort_keys_.resize(total);
    batch_->rays_traced += total;
}

/// The sort is stable, so the order of one camera ray's paths does not depend on the others.
void Wavefront::sort_by_material() {
    std::array<uint32_t, key_of_scattered + 1> starts{};
    for (const uint32_t key : sort_keys_) ++starts[key];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0u);
    order_.resize(sort_keys_.size());
    for (uint32_t index = 0; index < sort_keys_.size(); ++index) order_[starts[sort_keys_[index]]++] = index;
    // Paths that have scattered in a medium never get to their ray's end.
    order_.resize(starts[key_of_misses]);
}

void Wavefront::shade_in_media() {
    for (const Rows<VertexPack>* vertices : media_.vertices()) {
        for (size_t first = 0; first < vertices->size(); first += pack_size) {
            VertexPack own = (*vertices)[indices_from(first, vertices->size())];
            if (reuses_) reuse_.arrive(own, nullptr, false, lanes_before(first, vertices->size()));
            policy_->shade(*this, own, lanes_before(first, vertices->size()));
        }
    }
}

void Wavefront::arrive(Uints index, Mask wanted) {
    const PackedScene& packed = *scene_;
    const IntersectionPack found = intersections_[index];
    const bool has_sky = packed.scene.has_environment() || packed.scene.shows_background();
    if (!any(found.hit.found()) && !has_sky && batch_->log == nullptr) return;
    VertexPack vertices{.path = current_.paths[index],
                        .direction = found.ray.direction,
                        .time = found.ray.time,
                        .ray_kind = found.ray.kind,
                        .binding = packed.bindings(found.shape),
                        .intersection = index};
    PathPack& paths = vertices.path;
    if (packed.scene.nesting().is_used()) paths.throughput = media_.throughputs()[index];
    (wanted && batch_->log != nullptr).for_each([&](uint32_t lane) {
        vertices.log_entry.set(lane, static_cast<uint32_t>(batch_->log->size()));
        batch_->log->push_back({paths.slot[lane], found.ray[lane], found.hit.distance[lane],
                                found.hit.found()[lane] ? found.shape[lane] : Hit::none, paths.throughput[lane]});
    });

    const Mask counts = wanted && paths.segments >= packed.rules.fewest_segments;
    const Mask emits =
        counts && has_any(vertices.binding, PackedScene::emits) && (paths.seeks_caustic == 0 || paths.segments == 2);
    const Mask escaped = counts && !found.hit.found() && has_sky;
    if (any(emits || escaped)) add_emitted_light(*batch_, packed, *policy_, paths, found, emits, escaped);

    // Crossing a surface costs no depth.
    const Mask goes_on =
        wanted && has_any(vertices.binding, PackedScene::scatters) &&
        (paths.segments < packed.rules.most_segments || has_any(vertices.binding, PackedScene::may_be_crossed));
    const Mask from_pivot = reuses_ ? reuse_.leaves_pivot(paths.slot, goes_on || emits) : Mask();
    if (!any(goes_on || from_pivot)) return;
    if (const Mask disperses = has_any(vertices.binding, PackedScene::disperses); any(disperses))
        paths.throughput = paths.throughput * paths.wavelengths.terminate_secondary(disperses);
    const Detail detail{.uv = any(has_any(vertices.binding, PackedScene::needs_uv)),
                        .tangents = any(has_any(vertices.binding, PackedScene::needs_tangents))};
    packed.surfaces.describe(found.ray, found.hit, found.shape, goes_on || from_pivot, detail, vertices.surface,
                             vertices.tangents);
    if (reuses_) reuse_.arrive(vertices, &found, from_pivot, goes_on);
    glints_.add(packed, vertices, goes_on);
    if (any(goes_on)) policy_->shade(*this, vertices, goes_on);
}

}  // namespace nacre::wavefront
