// What the wavefront knows of its paths, a pack at a time.
#pragma once

#include "core/simd/ray_pack.h"
#include "core/simd/rows.h"
#include "core/simd/sample_pack.h"
#include "core/simd/wavelength_pack.h"
#include "integrators/integrator.h"

namespace nacre::wavefront {

/// The last vertex at which a path scattered, which multiple importance sampling needs.
struct PreviousVertex {
    Vec3Pack position;
    Vec3Pack normal;
    /// This is the density of the path's direction from there. It is 0 where no light sample could have found it.
    Floats scatter_pdf = 0;
    /// The policy may keep anything here.
    Uints tag = 0;
};

/// What paths carry from one vertex to the next.
struct PathPack {
    SpectrumPack throughput = 1;
    /// This is the index of refraction here, relative to that at the camera.
    Floats eta = 1;
    PreviousVertex previous;
    SampleIdPack id{0, 0};
    /// This is where in the batch its light is added.
    Uints slot = 0;
    /// This is its place in the InteriorTable.
    Uints interior = 0;
    /// The count includes the one being traced.
    Uints segments = 1;
    /// Unlike `segments`, this counts the surfaces that it has crossed too. It starts at 0.
    Uints bounce = 0;
    Uints lossless_bounces = 0;
    /// Where caustics are left out, this is 1 from a matte surface in view until the path's next matte bounce.
    Uints seeks_caustic = 0;
    spectral::WavelengthPack wavelengths;
    /// The policy may keep anything here.
    Uints tag = 0;
};

/// Does for each lane what CameraBatch::add does.
inline void add_light(const CameraBatch& batch, Uints slot, Uints layer, const SpectrumPack& light) {
    add_to(batch.radiance, slot, light);
    if (batch.layer_count > 0) add_to(batch.layered, slot * batch.layer_count + layer, light);
}

/// A ray, and what it has hit.
struct IntersectionPack {
    RayPack ray;
    HitPack hit;
    /// This is the shape's number in the scene.
    Uints shape;
};

/// Points at which paths may scatter. One in a medium has a normal of 0, and its direction for a shading normal.
struct VertexPack {
    PathPack path;
    SurfacePack surface;
    /// The ray arrived along this.
    Vec3Pack direction;
    Floats time;
    /// This holds the ray's RayKind.
    Uints ray_kind;
    /// This holds the shape's PackedScene::Binding.
    Uints binding;
    /// This is its place among the wave's intersections.
    Uints intersection;
    /// This is its place in the batch's log, if there is one.
    Uints log_entry = 0;
    TangentsPack tangents;
    /// Its light samples count this much. In a medium it shares them with the vertices that are only lit.
    Floats light_share = 1;
};

}  // namespace nacre::wavefront
