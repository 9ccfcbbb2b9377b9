#pragma once

#include <filesystem>
#include <vector>

#include "core/colour/spectrum.h"
#include "core/math/vector.h"
#include "core/scene/input_error.h"

namespace nacre {

/// A material of an MTL file.
struct Mtl {
    std::string name;
    SourcePosition where;
    Spectrum diffuse = 0.5f;
    Spectrum specular;
    Spectrum emission;
    Spectrum transmission_filter;
    float exponent = 1;
    float index = 1;
    /// From `d`, or else from `Tr`, which is its opposite.
    float opacity = 1;
    int illumination = 2;
    /// Empty if it has none.
    std::string diffuse_map;
    Vec2 map_scale{1, 1};
    Vec2 map_offset;
};

/// Keys match in any letter case, and those that a Mtl has no place for are skipped. Throws an InputError.
std::vector<Mtl> read_mtl(const std::filesystem::path& path);

}  // namespace nacre
