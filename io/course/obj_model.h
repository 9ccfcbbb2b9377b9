#pragma once

#include <filesystem>

#include "core/math/bounds.h"
#include "io/course/draft.h"
#include "io/course/readers.h"

namespace nacre {

/// A material of an MTL file.
struct Mtl {
    std::string name;
    /// Of its file.
    SourcePosition where;
    Spectrum diffuse = 0.5f;
    Spectrum specular;
    Spectrum emission;
    Spectrum transmission_filter;
    float exponent = 1;
    float index = 1;
    int illumination = 2;
    /// From the scene's folder; empty if it has none.
    std::string diffuse_map;
};

/// What an OBJ file holds, with a material for each of its parts.
struct ObjModel {
    /// From the scene's folder.
    std::string filename;
    std::vector<Mtl> parts;
    Bounds bounds;
    size_t triangles = 0;
    bool has_normals = false;

    /// A missing MTL file, material or texture gets a warning, and grey stands in.
    static ObjModel read(const std::string& filename, const std::string& folder, Diagnostics& diagnostics);

    /// With no material yet. Faces with no normals are flat.
    Draft shape_of(size_t part, const SourcePosition& where) const;
};

/// Makes a shape of this material: a light by its Ke; a mirror or glass by its illum; else glossy or diffuse.
void apply_mtl(Draft& shape, const Mtl& mtl, MtlRules rules);

}  // namespace nacre
