#pragma once

#include "app/job/scene_options.h"
#include "integrators/integrator.h"
#include "io/file_assets.h"

namespace nacre {

/// The part that a fingerprint has if any mesh is biased by that repair.
inline constexpr const char* repaired_normals_part = "the repair of normals";

/// The file as its reader gives it. Of the options, only the plugins, the format and the defines are used.
SceneDescription read_description(const SceneOptions& options, Diagnostics& diagnostics);

/// A scene read, edited and built, with its integrator. Bad input is an InputError.
class LoadedScene {
public:
    LoadedScene(const SceneOptions& options, Diagnostics& diagnostics);
    /// Takes a scene made in code. The options' file and defines are not used.
    LoadedScene(SceneDescription description, const SceneOptions& options, Diagnostics& diagnostics);

    const SceneDescription& description() const { return description_; }
    const Scene& scene() const { return scene_; }
    const Integrator& integrator() const { return integrator_; }
    const Node& integrator_node() const { return *description_.root->children_of_kind(Integrator::kind).front(); }
    /// That of the file, before any option.
    const NodePtr& own_integrator() const { return own_integrator_; }

    /// Makes further objects for this scene, such as another integrator.
    Builder& builder() { return builder_; }

    /// Gives the tone map for 8-bit images, as --tonemap spells it. It may be empty.
    std::string tone_map() const {
        return std::string(integrator_.tone_map().empty() ? scene_.camera().film().tone_map() : integrator_.tone_map());
    }

    /// It covers the description, the files read and the outside plugins.
    Fingerprint fingerprint() const;
    /// The same, were this the integrator.
    Fingerprint fingerprint_with(const NodePtr& integrator) const;

private:
    SceneOptions options_;
    SceneDescription description_;
    NodePtr own_integrator_;
    FileAssets assets_;
    Builder builder_;
    /// The hashes of the files that a resident scene has read.
    Fingerprint resident_files_;
    const Integrator& integrator_;
    Scene scene_;
};

}  // namespace nacre
