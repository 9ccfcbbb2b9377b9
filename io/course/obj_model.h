#pragma once

#include <filesystem>

#include "core/geometry/mesh_data.h"
#include "core/math/bounds.h"
#include "io/course/draft.h"
#include "io/course/mtl.h"
#include "io/course/readers.h"

namespace nacre {

/// What an OBJ file holds, with a material for each of its parts.
struct ObjModel {
    /// The path starts at the scene's folder.
    std::string filename;
    /// Their maps are named from the scene's folder, unless they are missing.
    std::vector<Mtl> parts;
    Bounds bounds;
    size_t triangles = 0;
    bool has_normals = false;
    /// These are the vertices' colours, if it has any.
    std::vector<MeshAttribute> attributes;
    /// A part is painted if any of its vertices has a colour other than white.
    std::vector<bool> painted_parts;

    /// A missing MTL file, material or texture gets a warning, and grey stands in.
    static ObjModel read(const std::string& filename, const std::string& folder, Diagnostics& diagnostics);

    /// The shape has no material yet. Faces with no normals are flat.
    Draft shape_of(size_t part, const SourcePosition& where) const;
};

/// Makes a shape of this material: a light by its Ke; a mirror or glass by its illum; else glossy or diffuse.
void apply_mtl(Draft& shape, const Mtl& mtl, MtlRules rules);

}  // namespace nacre
