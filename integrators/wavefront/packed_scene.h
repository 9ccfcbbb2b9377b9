#pragma once

#include <set>

#include "bsdf/packed_phase.h"
#include "core/simd/surface_reader.h"
#include "integrators/path/path_tracer.h"
#include "integrators/transmittance.h"
#include "lights/simd/packed_lights.h"

namespace nacre::wavefront {

/// A scene's tables for shading packs of paths, and the rules that the paths follow. Threads share it.
class PackedScene {
public:
    /// A shape's binding has these bits, and above them the number of its packed material. The lobes are those that the
    /// material has anywhere.
    enum Binding : uint32_t {
        emits = 1,
        scatters = 2,
        has_smooth_lobe = 4,
        has_diffuse_lobe = 8,
        is_stochastic = 16,
        /// Its hits are shaded one at a time.
        is_scalar = 32,
        may_be_crossed = 64,
        /// A ray's Interior may change there.
        is_boundary = 128,
        needs_uv = 256,
        needs_tangents = 512,
        /// A medium has a binding too, with this bit. Its phase function is the packed material.
        is_medium = 1024,
        /// No shadow ray gets from this medium to a light, so none is traced, and scattered rays count in full.
        is_sealed = 2048,
        /// The path does not go on from this vertex, which was placed only to sample the lights.
        is_light_only = 4096,
        /// A path drops all but its hero wavelength there.
        disperses = 8192,
        /// PathReuse marks single vertices with these two.
        is_pivot = 16384,
        ends_shared_ray = 32768,
        /// It has a mirror lobe among others, under a packed sky, and glints are to be split off.
        may_glint = 65536,
    };
    static constexpr uint32_t material_shift = 17;

    enum class Glints : uint8_t { left_to_chance, split_off };

    PackedScene(const Scene& whole, const PathRules& path_rules, Glints glints = Glints::left_to_chance);

    /// The shape after the last stands for a miss, and has a binding of 0.
    Uints bindings(Uints shape) const {
        return look_up(shape, [&](uint32_t i) { return bindings_[i]; });
    }
    uint32_t binding_of(uint32_t shape) const { return bindings_[shape]; }
    uint32_t binding_of(const Medium& medium) const { return medium_bindings_.at(&medium); }
    const PackedMaterial& material(uint32_t number) const { return *materials_[number]; }

    const Scene& scene;
    const PathRules rules;
    const ShadowTracer shadows;
    const SurfaceReader surfaces;
    const PackedLights lights;
    /// Whether camera rays see the packed sky, and not a background or nothing.
    bool camera_sees_sky = false;
    /// Whether every lamp's radiance is the same in all directions on one side of its surface.
    bool has_even_lamps = true;
    /// Whether it has so few triangles that shading takes longer than tracing, and all of that is done in packs.
    bool has_cheap_rays = false;
    /// Whether paths leave out the caustics that glowing shapes cast on matte surfaces in view. A surface is matte if
    /// its material has a diffuse lobe. A caustic's light has bounced at least once on its way there, and never off a
    /// smooth lobe of a matte surface. It must not change once a path of the picture has been traced.
    bool leaves_out_caustics = false;

private:
    uint32_t flags_of(uint32_t shape) const;
    bool emits_evenly(uint32_t shape) const;
    void mark_glints();
    void bind_media();
    std::set<const Medium*> media_that_lights_reach() const;

    std::vector<uint32_t> bindings_;
    /// The first is null, and stands for every material that has no packed form.
    std::vector<const PackedMaterial*> materials_{nullptr};
    std::deque<media::PackedPhase> phases_;
    std::map<const Medium*, uint32_t> medium_bindings_;
};

}  // namespace nacre::wavefront
