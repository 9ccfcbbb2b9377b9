#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/scene/description.h"

namespace nacre {

namespace memory {
class ResidentScene;
}

/// A scene file and the changes to make to it: everything that decides what a sample is. Values are as the command
/// line spells them, and an empty one keeps the scene's own.
struct SceneOptions {
    std::filesystem::path file;
    std::vector<std::filesystem::path> plugins;
    /// NAME=VALUE.
    std::vector<std::string> defines;
    /// ID.PARAMETER=VALUE.
    std::vector<std::string> sets;
    /// NAME[:KEY=VALUE...].
    std::string integrator;
    std::string sampler;
    /// WxH.
    std::string size;
    /// X,Y,W,H.
    std::string crop;
    /// See `position_of_sensor`.
    std::string camera;
    std::string max_depth;
    std::string seed;
    std::string bvh;
    bool repair_normals = false;
    /// Cells in a stratified sampler's grid; 0 takes its sample count.
    uint32_t strata = 0;
    /// Empty tells it from the content.
    std::string format;
    /// Leaves out a parameter, an element or an integrator that Nacre does not know, with a warning.
    bool lenient = false;
    /// Rises whenever the same file and options come to mean another scene. A checkpoint goes on with the one that it
    /// began with. At 0 a bare mesh has fewer of its colours and maps, and `repair_normals` leaves normal maps alone.
    /// Before 2, a `d65` that holds a texture has no scale. Before 3, a film's `pixel_format` is left out.
    int revision = 3;
    /// Chooses wavelengths or RGB.
    std::optional<bool> spectral;
    /// This is N or N:FROM-TO, as a film's `bands` is.
    std::string bands;
    /// If it is set, the scene is taken from here, and the file is only its name.
    std::shared_ptr<memory::ResidentScene> resident;
    /// This image of latitude and longitude replaces the scene's sky.
    std::optional<std::filesystem::path> environment;
    /// Adds alpha, and hides the sky from the camera.
    bool alpha = false;
    /// These two are a film's `layers` and `clamp`.
    std::string layers;
    std::string clamp;
};

/// Splits "KEY=VALUE". An error names `option`.
std::pair<std::string, std::string> split_assignment(std::string_view text, const SourcePosition& option);

/// The node that "TYPE[:KEY=VALUE...]" stands for.
NodePtr parse_plugin_spec(const std::string& kind, const std::string& spec, const SourcePosition& option);

/// Of the sensor with this id, or else at this position from 0. @N is always a position, and nothing is the first.
size_t position_of_sensor(const std::vector<NodePtr>& sensors, const std::string& wanted);

/// The integrator that the options make of a scene's own.
NodePtr edited_integrator(const Node& own, const SceneOptions& options);

/// Edits the tree. Afterwards it has exactly one integrator, and one sensor with a film and a sampler. Returns the
/// integrator that it had.
NodePtr apply_options(const SceneOptions& options, SceneDescription& scene);

}  // namespace nacre
