#pragma once

#include <mutex>

#include "app/job/scene_options.h"
#include "core/scene/fingerprint.h"
#include "integrators/scene.h"

namespace nacre::memory {

/// A scene that stays in memory from one render to the next. Each may edit it, and loads only the meshes, images and
/// other data that its edits have changed. Any thread may use it.
class ResidentScene {
public:
    /// The options of a scene that was made in code have this for its file.
    static constexpr std::string_view no_file = "<dictionary>";

    /// The options are those that it was read with.
    ResidentScene(SceneDescription description, const SceneOptions& options);

    /// Gives a copy to edit, unless these options would read another scene from the file.
    std::optional<SceneDescription> description_for(const SceneOptions& options) const;

    /// Gives the builder the shapes and the data of an edited copy, and forgets any others. Returns the hashes of their
    /// files, as they were when they were read.
    Fingerprint lend(const SceneDescription& edited, Builder& builder);

    /// That of the last scene that was made of it, or null.
    std::shared_ptr<const Accelerator> geometry() const;
    void keep_geometry(const Scene& scene);

private:
    struct Batch;
    /// An object, which keeps alive those that were built with it.
    struct Part {
        std::shared_ptr<Batch> batch;
        const SceneObject* object;
    };
    struct Geometry {
        std::vector<Part> shapes;
        std::shared_ptr<const Accelerator> accelerator;
    };

    SceneDescription description_;
    SceneOptions reading_;
    mutable std::mutex mutex_;
    std::map<std::string, Part> parts_;
    std::shared_ptr<const Geometry> geometry_;
};

}  // namespace nacre::memory
