#include "core/geometry/accelerator.h"

#include <array>
#include <stdexcept>

#include "core/geometry/embree_geometry.h"
#include "core/geometry/embree_packets.h"

namespace nacre {
namespace {

using embree::Owned;
using embree::throw_on_error;

/// The best tree takes several times as long to build, and a compact one traces more slowly in half the memory.
BvhKind kind_for(const Accelerator::Contents& contents) {
    size_t parts = contents.placements.size();
    for (const Accelerator::Item& item : contents.items) parts += item.shape->part_count();
    return parts < 2'000'000 ? BvhKind::quality : parts < 10'000'000 ? BvhKind::fast : BvhKind::compact;
}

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
    std::vector<Owned<RTCScene, rtcReleaseScene>> scenes;
    RTCScene world = nullptr;
    bool has_wide_packets = false;

    template <class Work>
    void with_packets(Work work) const {
        has_wide_packets ? work(embree::Packets<16>{world}) : work(embree::Packets<8>{world});
    }

    RTCScene make_scene(Group group, BvhKind bvh) {
        RTCScene scene = scenes.emplace_back(rtcNewScene(device.get())).get();
        rtcSetSceneFlags(
            scene, bvh == BvhKind::compact ? RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_COMPACT : RTC_SCENE_FLAG_ROBUST);
        rtcSetSceneBuildQuality(scene, bvh == BvhKind::quality ? RTC_BUILD_QUALITY_HIGH : RTC_BUILD_QUALITY_MEDIUM);
        for (uint32_t id = 0; id < group.count; ++id)
            embree::attach_shape(device.get(), scene, shapes[group.first + id], id);
        return scene;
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
        embree_->shapes.push_back({item.shape, item.visibility, item.is_crossable});

    for (const Group& group : contents_.groups) rtcCommitScene(embree_->make_scene(group, kind_));
    embree_->world = embree_->make_scene({0, contents_.world_items}, kind_);
    uint32_t id = contents_.world_items;
    for (const Placement& placement : contents_.placements) {
        embree::attach_instance(device, embree_->world, embree_->scenes[placement.group()].get(), placement, id++);
    }
    rtcCommitScene(embree_->world);
    throw_on_error(device);

    RTCBounds box{};
    rtcGetSceneBounds(embree_->world, &box);
    bounds_ = {{box.lower_x, box.lower_y, box.lower_z}, {box.upper_x, box.upper_y, box.upper_z}};
}

Accelerator::~Accelerator() = default;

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
    return {query.ray.tfar, {query.hit.u, query.hit.v}, query.hit.primID, query.hit.geomID, query.hit.instID[0]};
}

bool Accelerator::occluded(const Ray& ray) const {
    RTCRay query = single_ray(ray);
    embree::Context context;
    embree::occluded(rtcOccluded1, embree_->world, context, &query, false);
    return query.tfar < 0;
}

void Accelerator::intersect(std::span<const Ray> rays, std::span<Hit> hits, bool coherent) const {
    embree_->with_packets([&](auto packets) { packets.intersect(rays, rays.size(), hits, coherent); });
}

void Accelerator::intersect(std::span<const RayPack> rays, size_t count, std::span<HitPack> hits, bool coherent) const {
    embree_->with_packets([&](auto packets) { packets.intersect(rays, count, hits, coherent); });
}

void Accelerator::occluded(std::span<const Ray> rays, std::span<uint8_t> blocked, bool coherent) const {
    embree_->with_packets([&](auto packets) { packets.occlude(rays, blocked.first(rays.size()), coherent); });
}

void Accelerator::find_obstacles(std::span<const Ray> rays, std::span<Obstacle> obstacles) const {
    embree_->with_packets([&](auto packets) { packets.occlude(rays, obstacles.first(rays.size()), false); });
}

void Accelerator::find_obstacles(std::span<const RayPack> rays, std::span<Obstacle> obstacles) const {
    embree_->with_packets([&](auto packets) { packets.occlude(rays, obstacles, false); });
}

}  // namespace nacre
