#include "core/geometry/embree_geometry.h"

#include "core/geometry/coincident_shapes.h"
#include "core/geometry/curves.h"
#include "core/geometry/quadric.h"
#include "core/geometry/triangle_mesh.h"

namespace nacre::embree {
namespace {

Ray ray_of(RTCRayN* rays, unsigned width, unsigned lane) {
    return {{RTCRayN_org_x(rays, width, lane), RTCRayN_org_y(rays, width, lane), RTCRayN_org_z(rays, width, lane)},
            {RTCRayN_dir_x(rays, width, lane), RTCRayN_dir_y(rays, width, lane), RTCRayN_dir_z(rays, width, lane)},
            RTCRayN_tfar(rays, width, lane),
            0,
            static_cast<RayKind>(RTCRayN_id(rays, width, lane) % (1u << lane_shift))};
}

/// Drops the hits that their rays do not see.
void filter_hits(const RTCFilterFunctionNArguments* call) {
    const auto& data = *static_cast<const ShapeData*>(call->geometryUserPtr);
    const unsigned width = call->N;
    for (unsigned lane = 0; lane < width; ++lane) {
        if (call->valid[lane] == 0) continue;
        // Embree has put the hit's distance in the ray's reach.
        const Ray ray = ray_of(call->ray, width, lane);
        const Hit hit{ray.reach,
                      {RTCHitN_u(call->hit, width, lane), RTCHitN_v(call->hit, width, lane)},
                      RTCHitN_primID(call->hit, width, lane)};
        if (!is_seen(data, ray, hit)) call->valid[lane] = 0;
    }
}

/// Whether a shape that a shadow ray has met ends it.
template <class Call>
bool stops(const Call* call, unsigned lane) {
    // Embree's own context comes first in ours.
    auto& context = *const_cast<Context*>(reinterpret_cast<const Context*>(call->context));
    if (!context.notes_crossings || !static_cast<const ShapeData*>(call->geometryUserPtr)->is_crossable) return true;
    context.crossed |= 1u << (RTCRayN_id(call->ray, call->N, lane) >> lane_shift);
    return false;
}

void filter_shadows(const RTCFilterFunctionNArguments* call) {
    filter_hits(call);
    for (unsigned lane = 0; lane < call->N; ++lane) {
        if (call->valid[lane] != 0 && !stops(call, lane)) call->valid[lane] = 0;
    }
}

const Quadric& quadric_of(const ShapeData& data) {
    return static_cast<const Quadric&>(*data.shape);  // NOLINT(*-static-cast-downcast)
}

/// Calls `on_hit(lane, distance)` for each active ray that meets the quadric.
template <class Call, class OnHit>
void for_each_hit(const Call* call, RTCRayN* rays, OnHit on_hit) {
    const auto& data = *static_cast<const ShapeData*>(call->geometryUserPtr);
    const unsigned width = call->N;
    for (unsigned lane = 0; lane < width; ++lane) {
        if (call->valid[lane] == 0) continue;
        const Ray ray = ray_of(rays, width, lane);
        const float distance = quadric_of(data).intersect(ray.origin, ray.direction, ray.reach);
        if (distance < infinity && is_seen(data, ray, {distance})) on_hit(lane, distance);
    }
}

void intersect_quadric(const RTCIntersectFunctionNArguments* call) {
    RTCRayN* rays = RTCRayHitN_RayN(call->rayhit, call->N);
    RTCHitN* hits = RTCRayHitN_HitN(call->rayhit, call->N);
    for_each_hit(call, rays, [&](unsigned lane, float distance) {
        RTCRayN_tfar(rays, call->N, lane) = distance;
        RTCHitN_u(hits, call->N, lane) = 0;
        RTCHitN_v(hits, call->N, lane) = 0;
        RTCHitN_primID(hits, call->N, lane) = 0;
        RTCHitN_geomID(hits, call->N, lane) = call->geomID;
        RTCHitN_instID(hits, call->N, lane, 0) = call->context->instID[0];
    });
}

void occlude_by_quadric(const RTCOccludedFunctionNArguments* call) {
    for_each_hit(call, call->ray, [&](unsigned lane, float) {
        if (stops(call, lane)) RTCRayN_tfar(call->ray, call->N, lane) = -infinity;
    });
}

void bound_quadric(const RTCBoundsFunctionArguments* call) {
    const auto [lower, upper] = static_cast<const ShapeData*>(call->geometryUserPtr)->shape->bounds(0);
    *call->bounds_o = {lower.x, lower.y, lower.z, 0, upper.x, upper.y, upper.z, 0};
}

/// A hair's BSDF accounts for the light's whole way through the fibre, so a ray must not meet the far wall.
template <RTCFilterFunctionN Next>
void filter_insides(const RTCFilterFunctionNArguments* call) {
    for (unsigned lane = 0; lane < call->N; ++lane) {
        const Vec3 normal{RTCHitN_Ng_x(call->hit, call->N, lane), RTCHitN_Ng_y(call->hit, call->N, lane),
                          RTCHitN_Ng_z(call->hit, call->N, lane)};
        if (call->valid[lane] != 0 && dot(normal, ray_of(call->ray, call->N, lane).direction) > 0)
            call->valid[lane] = 0;
    }
    Next(call);
}

void set_filters(RTCGeometry triangles, const ShapeData& data) {
    if (data.may_be_unseen()) rtcSetGeometryIntersectFilterFunction(triangles, filter_hits);
    if (data.may_be_unseen() || data.is_crossable) rtcSetGeometryOccludedFilterFunction(triangles, filter_shadows);
}

RTCGeometry make_curves(RTCDevice device, const Curves& curves) {
    constexpr std::array types{RTC_GEOMETRY_TYPE_ROUND_LINEAR_CURVE, RTC_GEOMETRY_TYPE_ROUND_BSPLINE_CURVE,
                               RTC_GEOMETRY_TYPE_ROUND_BEZIER_CURVE};
    RTCGeometry geometry = rtcNewGeometry(device, types[static_cast<size_t>(curves.basis())]);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT4, curves.points().data(), 0,
                               sizeof(Curves::ControlPoint), curves.points().size());
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT, curves.segments().data(), 0,
                               sizeof(uint32_t), curves.segments().size());
    rtcSetGeometryIntersectFilterFunction(geometry, filter_insides<filter_hits>);
    rtcSetGeometryOccludedFilterFunction(geometry, filter_insides<filter_shadows>);
    return geometry;
}

RTCGeometry make_triangles(RTCDevice device, const MeshData& mesh, const ShapeData& data) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, mesh.positions.data(), 0,
                               sizeof(Vec3), mesh.positions.size() - 1);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, mesh.triangles.data(), 0,
                               sizeof(Triangle), mesh.triangles.size());
    set_filters(geometry, data);
    return geometry;
}

RTCGeometry make_quadric(RTCDevice device) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_USER);
    rtcSetGeometryUserPrimitiveCount(geometry, 1);
    rtcSetGeometryBoundsFunction(geometry, bound_quadric, nullptr);
    rtcSetGeometryIntersectFunction(geometry, intersect_quadric);
    rtcSetGeometryOccludedFunction(geometry, occlude_by_quadric);
    return geometry;
}

void attach(RTCScene scene, RTCGeometry geometry, uint32_t id) {
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(scene, geometry, id);
    rtcReleaseGeometry(geometry);
}

}  // namespace

void attach_shape(RTCDevice device, RTCScene scene, ShapeData& data, uint32_t id) {
    const auto* mesh = dynamic_cast<const TriangleMesh*>(data.shape);
    const auto* curves = dynamic_cast<const Curves*>(data.shape);
    RTCGeometry geometry = mesh != nullptr     ? make_triangles(device, mesh->data(), data)
                           : curves != nullptr ? make_curves(device, *curves)
                                               : make_quadric(device);
    rtcSetGeometryUserData(geometry, &data);
    attach(scene, geometry, id);
}

void update_filters(RTCScene scene, const ShapeData& data, uint32_t id) {
    if (dynamic_cast<const TriangleMesh*>(data.shape) == nullptr) return;
    RTCGeometry geometry = rtcGetGeometry(scene, id);
    set_filters(geometry, data);
    rtcCommitGeometry(geometry);
}

void attach_instance(RTCDevice device, RTCScene scene, RTCScene group, const Placement& placement, uint32_t id) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_INSTANCE);
    rtcSetGeometryInstancedScene(geometry, group);
    rtcSetGeometryTimeStepCount(geometry, static_cast<unsigned>(placement.steps().size()));
    for (unsigned step = 0; step < placement.steps().size(); ++step)
        rtcSetGeometryTransform(geometry, step, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, &placement.steps()[step]);
    attach(scene, geometry, id);
}

}  // namespace nacre::embree
