#include "core/geometry/accelerator.h"

#include <tbb/parallel_for.h>

#include <stdexcept>

#include "core/geometry/coincident_shapes.h"
#include "core/geometry/embree_packets.h"
#include "core/geometry/few_quadrics.h"
#include "core/geometry/few_triangles.h"

namespace nacre {
namespace {

using embree::Owned;
using embree::throw_on_error;

/// A compact tree traces more slowly in half the memory. The other two are alike, but checkpoints record the name.
BvhKind kind_for(const Accelerator::Contents& contents) {
    size_t parts = contents.placements.size();
    for (const Accelerator::Item& item : contents.items) parts += item.shape->part_count();
    return parts < 2'000'000 ? BvhKind::quality : parts < 10'000'000 ? BvhKind::fast : BvhKind::compact;
}

struct Tree {
    Owned<RTCScene, rtcReleaseScene> scene;
    std::optional<embree::CoincidentShapes> coincident;
};

RTCRay single_ray(const Ray& ray) {
    const auto& [origin, direction, reach, time, kind] = ray;
    return {origin.x,
            origin.y,
            origin.z,
            0,
            direction.x,
            direction.y,
            direction.z,
            time,
            reach,
            ~0u,
            static_cast<unsigned>(kind),
            0};
}

}  // namespace

struct Accelerator::Embree {
    // By default Embree keeps to 4-wide trees on some Intel processors, where they are slower.
    Owned<RTCDevice, rtcReleaseDevice> device{rtcNewDevice("frequency_level=simd256")};
    std::vector<embree::ShapeData> shapes;
    std::optional<embree::FewQuadrics> quadrics;
    /// Packs use these in place of the tree, in a world that is small enough.
    std::optional<embree::FewTriangles> triangles;
    /// There is one for each group, and then the world's.
    std::vector<Tree> trees;
    RTCScene world = nullptr;
    bool has_wide_packets = false;

    template <class Work>
    void with_packets(Work work) const {
        if constexpr (pack_size <= 8) {
            if (!has_wide_packets) return work(embree::Packets<8>{world});
        }
        work(embree::Packets<16>{world});
    }

    /// `placements` refer to trees that are built already.
    void build(Tree& tree, const Contents& contents, Group group, BvhKind bvh, std::span<const uint32_t> left_out = {},
               std::span<const Placement> placements = {}) {
        tree.scene.reset(rtcNewScene(device.get()));
        RTCScene scene = tree.scene.get();
        rtcSetSceneFlags(
            scene, bvh == BvhKind::compact ? RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_COMPACT : RTC_SCENE_FLAG_ROBUST);
        const std::span<embree::ShapeData> own = std::span(shapes).subspan(group.first, group.count);
        for (uint32_t id = 0; id < own.size(); ++id) {
            if (!std::ranges::binary_search(left_out, id)) embree::attach_shape(device.get(), scene, own[id], id);
        }
        uint32_t next_id = group.count;
        for (const Placement& placement : placements)
            embree::attach_instance(device.get(), scene, trees[placement.group()].scene.get(), placement, next_id++);
        rtcCommitScene(scene);
        // Embree keeps an error for each thread.
        throw_on_error(device.get());

        tree.coincident.emplace(scene, std::span(contents.items).subspan(group.first, group.count), own, left_out);
        for (uint32_t id = 0; id < own.size(); ++id) {
            if (own[id].coincident != nullptr) embree::update_filters(scene, own[id], id);
        }
        rtcCommitScene(scene);
        throw_on_error(device.get());
    }
};

Accelerator::Accelerator(Contents contents, BvhKind bvh)
    : contents_(std::move(contents)),
      kind_(bvh == BvhKind::by_size ? kind_for(contents_) : bvh),
      embree_(std::make_unique<Embree>()) {
    RTCDevice device = embree_->device.get();
    throw_on_error(device);
    embree_->has_wide_packets = rtcGetDeviceProperty(device, RTC_DEVICE_PROPERTY_NATIVE_RAY16_SUPPORTED) != 0;
    for (const Item& item : contents_.items)
        embree_->shapes.push_back(
            {item.shape, item.visibility, item.is_crossable, nullptr, item.shape->settings().cull_back_faces});
    const std::span<const embree::ShapeData> in_world = std::span(embree_->shapes).first(contents_.world_items);
    embree_->quadrics.emplace(in_world);

    std::vector<Tree>& trees = embree_->trees;
    trees.resize(contents_.groups.size() + 1);
    tbb::parallel_for(size_t{0}, contents_.groups.size(),
                      [&](size_t group) { embree_->build(trees[group], contents_, contents_.groups[group], kind_); });
    embree_->build(trees.back(), contents_, {0, contents_.world_items}, kind_, embree_->quadrics->ids(),
                   contents_.placements);
    embree_->world = trees.back().scene.get();
    if (contents_.placements.empty() && embree::FewTriangles::can_hold(in_world, embree_->quadrics->ids().size()))
        embree_->triangles.emplace(in_world);

    RTCBounds box{};
    rtcGetSceneBounds(embree_->world, &box);
    bounds_ = {{box.lower_x, box.lower_y, box.lower_z}, {box.upper_x, box.upper_y, box.upper_z}};
    for (const uint32_t id : embree_->quadrics->ids()) {
        const auto [lower, upper] = contents_.items[id].shape->bounds(0);
        bounds_ = {min(bounds_.lower, lower), max(bounds_.upper, upper)};
    }
}

Accelerator::~Accelerator() = default;

bool Accelerator::serves(const Contents& contents, BvhKind bvh) const {
    const auto of_item = [](const Item& item) {
        return std::tuple(item.shape, item.visibility.kinds, item.detail.uv, item.detail.tangents, item.is_crossable,
                          item.precedence);
    };
    const auto of_group = [](const Group& group) { return std::pair(group.first, group.count); };
    const auto stand_alike = [](const Placement& a, const Placement& b) {
        return !a.moves() && !b.moves() && a.group() == b.group() && a.to_world() == b.to_world();
    };
    return kind_ == (bvh == BvhKind::by_size ? kind_for(contents) : bvh) &&
           contents.world_items == contents_.world_items &&
           std::ranges::equal(contents.items, contents_.items, {}, of_item, of_item) &&
           std::ranges::equal(contents.groups, contents_.groups, {}, of_group, of_group) &&
           std::ranges::equal(contents.placements, contents_.placements, stand_alike);
}

std::vector<std::pair<uint32_t, uint32_t>> Accelerator::face_to_face() const {
    std::vector<std::pair<uint32_t, uint32_t>> pairs;
    for (size_t tree = 0; tree < embree_->trees.size(); ++tree) {
        const uint32_t first = tree < contents_.groups.size() ? contents_.groups[tree].first : 0;
        for (const auto& [one, other] : embree_->trees[tree].coincident->face_to_face())
            pairs.emplace_back(first + one, first + other);
    }
    return pairs;
}

std::vector<Bounds> Accelerator::boxes() const {
    std::vector<Bounds> all;
    const auto add = [&](Group group, const Affine<float>& to_world, bool as_one) {
        if (as_one) all.emplace_back();
        for (const Item& item : std::span(contents_.items).subspan(group.first, group.count)) {
            for (uint32_t part = 0; part < item.shape->part_count(); ++part) {
                const Bounds box = item.shape->bounds(part);
                const Vec3 reach = to_world.magnitude((box.upper - box.lower) / 2);
                if (!as_one) all.emplace_back();
                all.back().extend(to_world.point(box.centre()) - reach);
                all.back().extend(to_world.point(box.centre()) + reach);
            }
        }
    };
    add({0, contents_.world_items}, {}, false);
    for (const Placement& placement : contents_.placements)
        add(contents_.groups[placement.group()], placement.steps()[0], contents_.placements.size() > 64);
    std::erase_if(all, [](const Bounds& box) { return box.empty(); });
    return all;
}

Hit Accelerator::intersect(const Ray& ray) const {
    RTCRayHit query{single_ray(ray), {}};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    query.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
    embree::intersect(rtcIntersect1, embree_->world, &query, false);
    Hit hit{query.ray.tfar, {query.hit.u, query.hit.v}, query.hit.primID, query.hit.geomID, query.hit.instID[0]};
    embree_->quadrics->intersect(ray, hit);
    return hit;
}

bool Accelerator::occluded(const Ray& ray) const {
    RTCRay query = single_ray(ray);
    embree::Context context;
    embree::occluded(rtcOccluded1, embree_->world, context, &query, false);
    Obstacle obstacle = query.tfar < 0 ? Obstacle::opaque : Obstacle::none;
    embree_->quadrics->obstruct(ray, obstacle);
    return obstacle != Obstacle::none;
}

void Accelerator::intersect(std::span<const Ray> rays, std::span<Hit> hits, bool /*coherent*/) const {
    embree_->with_packets([&](auto packets) { packets.intersect(rays, rays.size(), hits, false); });
    for (size_t i = 0; i < rays.size(); ++i) embree_->quadrics->intersect(rays[i], hits[i]);
}

void Accelerator::intersect(std::span<const RayPack> rays, size_t count, std::span<HitPack> hits,
                            bool /*coherent*/) const {
    if (!embree_->triangles) embree_->with_packets([&](auto packets) { packets.intersect(rays, count, hits, false); });
    for (size_t i = 0; i * pack_size < count; ++i) {
        if (embree_->triangles) hits[i] = embree_->triangles->intersect(rays[i]);
        embree_->quadrics->intersect(rays[i], hits[i]);
    }
}

void Accelerator::occluded(std::span<const Ray> rays, std::span<uint8_t> blocked, bool /*coherent*/) const {
    std::vector<Obstacle> obstacles(rays.size());
    find_obstacles(rays, obstacles);
    std::ranges::transform(obstacles, blocked.begin(), [](Obstacle obstacle) { return obstacle != Obstacle::none; });
}

void Accelerator::find_obstacles(std::span<const Ray> rays, std::span<Obstacle> obstacles) const {
    embree_->with_packets([&](auto packets) { packets.occlude(rays, obstacles.first(rays.size()), false); });
    for (size_t i = 0; i < rays.size(); ++i) embree_->quadrics->obstruct(rays[i], obstacles[i]);
}

void Accelerator::find_obstacles(std::span<const RayPack> rays, std::span<Obstacle> obstacles) const {
    if (!embree_->triangles) embree_->with_packets([&](auto packets) { packets.occlude(rays, obstacles, false); });
    for (size_t i = 0; i * pack_size < obstacles.size(); ++i) {
        if (embree_->triangles) embree_->triangles->find_obstacles(rays[i], obstacles.subspan(i * pack_size));
        embree_->quadrics->obstruct(rays[i], obstacles.subspan(i * pack_size));
    }
}

}  // namespace nacre
