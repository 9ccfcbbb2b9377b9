#pragma once

// The courses' formats, and bare meshes. Each ends in the same tree as a native scene.

#include <filesystem>

#include "core/scene/description.h"
#include "core/scene/diagnostics.h"
#include "io/course/tag.h"

namespace nacre {

/// METU CENG 795. In CENG 477's dialect, a material with a MirrorReflectance is a mirror.
SceneDescription read_metu(const Tag& root, bool is_ceng477, Diagnostics& diagnostics);

/// Utah CS 6620.
SceneDescription read_utah(const Tag& root, Diagnostics& diagnostics);

/// How MTL files are read.
struct MtlRules {
    /// Whether a glossy material keeps its diffuse part.
    bool glossy_diffuse = false;
    bool all_diffuse = false;
    /// Modelling programs write an illum of 3 or 4 for matte materials too, and mean their d and Tr. Brown's files do
    /// not.
    bool as_exported = false;
    /// A bare mesh shows all of its colours and maps, and is brought to the origin if it lies far away.
    bool is_whole = true;
};

/// Brown CS 2240: the scene XML, and the job that names one.
SceneDescription read_brown(const Tag& root, MtlRules rules, Diagnostics& diagnostics);
SceneDescription read_brown_job(const std::filesystem::path& path, MtlRules rules, Diagnostics& diagnostics);

/// A mesh framed by a camera, and lit by its emitters or else by a sky.
SceneDescription read_bare_obj(const std::filesystem::path& path, MtlRules rules, Diagnostics& diagnostics);
SceneDescription read_bare_ply(const std::filesystem::path& path, MtlRules rules = {});

}  // namespace nacre
