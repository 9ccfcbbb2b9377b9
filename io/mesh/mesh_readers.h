// Decoders of mesh files. A fault is an InputError with the file's `name`, and the line where the format has lines.
// What they leave out is reported to `diagnostics`.
#pragma once

#include <string>
#include <string_view>

#include "core/geometry/mesh_data.h"
#include "core/scene/diagnostics.h"

namespace nacre {

/// A vertex is a distinct triple of position, texture coordinates and normal. Colours become `vertex_color`.
MeshData read_obj(std::string_view text, const std::string& name, Diagnostics* diagnostics = nullptr);

struct ObjFile {
    /// What follows a keyword, and the line where it first does.
    struct Mention {
        std::string name;
        int line;
    };

    MeshData mesh;
    std::vector<Mention> libraries;
    /// Those that faces use, in order. Faces before any usemtl have an empty name.
    std::vector<Mention> materials;
    /// The triangles of each.
    std::vector<std::vector<uint32_t>> parts;
};

ObjFile read_obj_with_parts(std::string_view text, const std::string& name, Diagnostics* diagnostics = nullptr);

/// ASCII or binary in either byte order, with polygons or strips. Other properties become attributes, by Mitsuba's
/// rules.
MeshData read_ply(std::string_view bytes, const std::string& name, Diagnostics* diagnostics = nullptr);

/// Mitsuba's own format, versions 3 and 4.
MeshData read_serialized(std::string_view bytes, const std::string& name, int index);

}  // namespace nacre
