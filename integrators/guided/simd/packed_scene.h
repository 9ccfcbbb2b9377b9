#pragma once

#include "bsdf/simd/standard_bsdfs.h"
#include "core/simd/surface_reader.h"
#include "integrators/guided/guide.h"
#include "integrators/integrator.h"
#include "integrators/transmittance.h"
#include "lights/simd/lamps.h"
#include "lights/simd/packed_sky.h"

namespace nacre {

/// A scene's tables for shading packs of paths. Threads share it.
class PackedScene {
public:
    /// Bits that describe a shape.
    enum Trait : uint32_t {
        glows = 1,
        /// Its material is shaded one hit at a time. Otherwise it has the standard form.
        is_single = 2,
        /// Only of the standard form.
        is_textured = 4,
        // Of its typical BSDF.
        scatters = 8,
        is_smooth = 16,
        has_matte_lobe = 32,
    };

    // What a group of lights holds, where it is not one item of the tree.
    static constexpr uint32_t several_lamps = ~0u;
    static constexpr uint32_t packed_sky = ~1u;
    static constexpr uint32_t loose_lights = ~2u;

    PackedScene(const Scene& whole, const Integrator::Settings& common);

    Uints traits(Uints shape) const {
        return Uints::generate([&](uint32_t lane) { return traits_[shape[lane]]; });
    }
    Uints contents(Uints group) const {
        return Uints::generate([&](uint32_t lane) { return contents_[group[lane]]; });
    }

    const Scene& scene;
    const Integrator::Settings settings;
    const ShadowTracer shadows;
    const SurfaceReader surfaces;
    const Lamps lamps;
    /// One for each shape.
    StandardBsdfs bsdfs;
    /// Only where it is the one environment, at rest, and has a group to itself.
    std::optional<PackedSky> sky;
    uint32_t sky_group = 0;
    /// Stands for everywhere before anything is learned.
    Cell blank_cell;

private:
    void add_shape(uint32_t shape);
    void find_sky();

    std::vector<uint8_t> traits_;
    std::array<uint32_t, LightSet::group_count> contents_{};
};

}  // namespace nacre
