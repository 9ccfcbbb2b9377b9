#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include "core/colour/spectrum.h"
#include "core/math/vector.h"
#include "core/scene/diagnostics.h"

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

    struct Map {
        std::string file;
        SourcePosition where;
        Vec2 scale{1, 1};
        Vec2 offset;
        /// These are the options -bm, -imfchan and -clamp.
        float strength = 1;
        std::string channel;
        bool is_clamped = false;
    };

    /// Every map is here by its key in lower case, that of `diffuse_map` too.
    std::map<std::string, Map> maps;
    /// The numbers of the extension for physically based materials are here by their keys in lower case, such as "pr".
    std::map<std::string, float> principled;
    bool has_diffuse = false;
    bool has_emission = false;
};

/// Keys match in any letter case. One that is not understood is reported to `diagnostics`. Throws an InputError.
std::vector<Mtl> read_mtl(const std::filesystem::path& path, Diagnostics* diagnostics = nullptr);

}  // namespace nacre
