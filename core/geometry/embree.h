// Embree 4, or Debian's Embree 3 under the same names. Only sources in this folder include it.
#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

namespace nacre::embree {

/// Embree hands it on to the filters.
struct Context {
#if RTC_VERSION_MAJOR >= 4
    RTCRayQueryContext base;
#else
    RTCIntersectContext base;
#endif
    /// If so, a shadow ray passes a shape that may be crossed, and sets the bit of its lane in `crossed`.
    bool notes_crossings = false;
    uint32_t crossed = 0;
};

/// A ray's id holds its kind, and from this bit up its lane. Embree's own masks are compiled out of some distributions.
inline constexpr uint32_t lane_shift = 8;

#if RTC_VERSION_MAJOR >= 4

inline RTCRayQueryFlags flags(bool coherent) {
    return coherent ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;
}

template <class Function, class Rays, class... Valid>
void intersect(Function function, RTCScene scene, Rays* rays, bool coherent, Valid... valid) {
    RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.flags = flags(coherent);
    function(valid..., scene, rays, &arguments);
}

template <class Function, class Rays, class... Valid>
void occluded(Function function, RTCScene scene, Context& context, Rays* rays, bool coherent, Valid... valid) {
    rtcInitRayQueryContext(&context.base);
    RTCOccludedArguments arguments;
    rtcInitOccludedArguments(&arguments);
    arguments.flags = flags(coherent);
    arguments.context = &context.base;
    function(valid..., scene, rays, &arguments);
}

#else

template <class Function, class Rays, class... Valid>
void occluded(Function function, RTCScene scene, Context& context, Rays* rays, bool coherent, Valid... valid) {
    rtcInitIntersectContext(&context.base);
    context.base.flags = coherent ? RTC_INTERSECT_CONTEXT_FLAG_COHERENT : RTC_INTERSECT_CONTEXT_FLAG_INCOHERENT;
    function(valid..., scene, &context.base, rays);
}

template <class Function, class Rays, class... Valid>
void intersect(Function function, RTCScene scene, Rays* rays, bool coherent, Valid... valid) {
    Context context;
    occluded(function, scene, context, rays, coherent, valid...);
}

#endif

/// The types and calls for packets of a given width.
template <int Width>
struct Packet;

template <>
struct Packet<16> {
    using Rays = RTCRay16;
    using RaysAndHits = RTCRayHit16;
    static constexpr auto intersect = rtcIntersect16;
    static constexpr auto occluded = rtcOccluded16;
};

template <>
struct Packet<8> {
    using Rays = RTCRay8;
    using RaysAndHits = RTCRayHit8;
    static constexpr auto intersect = rtcIntersect8;
    static constexpr auto occluded = rtcOccluded8;
};

template <class Handle, auto Release>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, decltype([](Handle handle) { Release(handle); })>;

inline void throw_on_error(RTCDevice device) {
    const RTCError error = rtcGetDeviceError(device);
    if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
    if (error != RTC_ERROR_NONE) throw std::runtime_error("Embree failed with error " + std::to_string(error));
}

}  // namespace nacre::embree
