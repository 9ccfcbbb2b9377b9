#pragma once

#include <array>
#include <cstring>

#include "core/geometry/accelerator.h"
#include "core/geometry/embree.h"

namespace nacre::embree {

/// Traces single rays, or packs of them, in Embree's packets of a given width. A pack must be no wider than a packet.
template <int Width>
class Packets {
public:
    explicit Packets(RTCScene scene) : scene_(scene) {}

    template <class Rays, class Hits>
    void intersect(Rays rays, size_t count, Hits hits, bool coherent) {
        typename Packet<Width>::RaysAndHits packet{};
        for (size_t first = 0; first < count; first += Width) {
            const size_t used = std::min<size_t>(Width, count - first);
            fill(rays, first, used, packet.ray);
            std::ranges::fill(packet.hit.geomID, RTC_INVALID_GEOMETRY_ID);
            std::ranges::fill(packet.hit.instID[0], RTC_INVALID_GEOMETRY_ID);
            embree::intersect(Packet<Width>::intersect, scene_, &packet, coherent, valid_.data());
            read(packet, first, used, hits);
        }
    }

    /// A result is an Obstacle, or else 1 for a ray that meets anything.
    template <class Rays, class Result>
    void occlude(Rays rays, std::span<Result> results, bool coherent) {
        typename Packet<Width>::Rays packet{};
        for (size_t first = 0; first < results.size(); first += Width) {
            const size_t used = std::min<size_t>(Width, results.size() - first);
            fill(rays, first, used, packet);
            Context context{.notes_crossings = std::is_same_v<Result, Obstacle>};
            occluded(Packet<Width>::occluded, scene_, context, &packet, coherent, valid_.data());
            for (size_t lane = 0; lane < used; ++lane) {
                const Obstacle passed =
                    ((context.crossed >> lane) & 1) != 0 ? Obstacle::maybe_crossable : Obstacle::none;
                results[first + lane] = static_cast<Result>(packet.tfar[lane] < 0 ? Obstacle::opaque : passed);
            }
        }
    }

private:
    using RayPacket = typename Packet<Width>::Rays;
    using HitPacket = typename Packet<Width>::RaysAndHits;

    /// Spare lanes repeat the last ray.
    void fill(std::span<const Ray> rays, size_t first, size_t used, RayPacket& packet) {
        for (size_t lane = 0; lane < Width; ++lane) {
            const Ray& ray = rays[first + std::min(lane, used - 1)];
            packet.org_x[lane] = ray.origin.x;
            packet.org_y[lane] = ray.origin.y;
            packet.org_z[lane] = ray.origin.z;
            packet.dir_x[lane] = ray.direction.x;
            packet.dir_y[lane] = ray.direction.y;
            packet.dir_z[lane] = ray.direction.z;
            packet.tfar[lane] = ray.reach;
            packet.time[lane] = ray.time;
            packet.id[lane] = static_cast<unsigned>(ray.kind) | static_cast<unsigned>(lane << lane_shift);
        }
        open(used, packet);
    }

    /// Spare packs repeat the last one.
    template <class Pack>
    void fill(std::span<const Pack> packs, size_t first, size_t used, RayPacket& packet) {
        constexpr size_t lanes = sizeof packs[0].reach / sizeof(float);
        for (size_t lane = 0; lane < Width; lane += lanes) {
            const Pack& rays = packs[(first + std::min(lane, used - 1)) / lanes];
            const auto put = [&](auto* field, auto pack) { std::memcpy(field + lane, &pack.raw, sizeof pack); };
            put(packet.org_x, rays.origin.x);
            put(packet.org_y, rays.origin.y);
            put(packet.org_z, rays.origin.z);
            put(packet.dir_x, rays.direction.x);
            put(packet.dir_y, rays.direction.y);
            put(packet.dir_z, rays.direction.z);
            put(packet.tfar, rays.reach);
            put(packet.time, rays.time);
            put(packet.id,
                rays.kind | decltype(rays.kind)::generate([&](uint32_t own) { return (lane + own) << lane_shift; }));
        }
        open(used, packet);
    }

    void open(size_t used, RayPacket& packet) {
        for (int lane = 0; lane < Width; ++lane) valid_[lane] = lane < static_cast<int>(used) ? -1 : 0;
        std::ranges::fill(packet.mask, ~0u);
    }

    static void read(const HitPacket& packet, size_t first, size_t used, std::span<Hit> hits) {
        const auto& hit = packet.hit;
        for (size_t lane = 0; lane < used; ++lane) {
            hits[first + lane] = {packet.ray.tfar[lane],
                                  {hit.u[lane], hit.v[lane]},
                                  hit.primID[lane],
                                  hit.geomID[lane],
                                  hit.instID[0][lane]};
        }
    }

    template <class Pack>
    static void read(const HitPacket& packet, size_t first, size_t used, std::span<Pack> packs) {
        constexpr size_t lanes = sizeof packs[0].distance / sizeof(float);
        for (size_t lane = 0; lane < used; lane += lanes) {
            Pack& hits = packs[(first + lane) / lanes];
            const auto take = [&](const auto* field, auto& pack) { std::memcpy(&pack.raw, field + lane, sizeof pack); };
            take(packet.ray.tfar, hits.distance);
            take(packet.hit.u, hits.barycentric.x);
            take(packet.hit.v, hits.barycentric.y);
            take(packet.hit.primID, hits.primitive);
            take(packet.hit.geomID, hits.shape);
            take(packet.hit.instID[0], hits.instance);
        }
    }

    alignas(64) std::array<int, Width> valid_{};
    RTCScene scene_;
};

}  // namespace nacre::embree
