#pragma once

#include "io/gltf/textures.h"

namespace nacre::gltf {

/// What a material gives a shape, and what it needs of the mesh.
struct Material {
    NodePtr bsdf;
    NodePtr emitter;
    NodePtr interior;
    bool culls_back_faces = false;
    bool is_unlit = false;
    bool needs_tangents = false;
    std::vector<size_t> uv_sets;

    void apply_to(Draft& shape) const;
};

/// `material` may be missing. `color_channels` counts those of the mesh's COLOR_0. `solid_glass` makes a solid of all
/// that transmits.
Material read_material(const Json& material, size_t color_channels, bool solid_glass, Textures& textures);

}  // namespace nacre::gltf
