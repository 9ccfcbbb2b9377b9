#pragma once

#include <span>

#include "core/film/film_layers.h"
#include "core/scene/description.h"

namespace nacre {
class Scene;
}

namespace nacre::compositing {

/// Where each of a scene's lights and shapes goes among the layers that its film asks for.
class SceneLayers {
public:
    SceneLayers() = default;
    /// `sources` are the nodes of the LightSet's sources, and `placements` those of the geometry's. Throws an
    /// InputError if the lights have more than `most_light_layers` names.
    SceneLayers(const Scene& scene, std::span<const Node* const> sources, std::span<const Node* const> placements);

    const Layers& layers() const { return layers_; }

    /// Spells out which light and which shape has which name. It is empty if no layer has names.
    std::string assignment() const;

    // These give a light layer, which is 0 if there are none.
    uint32_t of_source(uint32_t source) const { return of_sources_[source]; }
    uint32_t of_glowing_media() const { return of_glowing_media_; }
    uint32_t of_background() const { return of_background_; }

    /// Gives the Cryptomatte id of a hit on this shape. `placement` counts from 0, and is ~0 outside any instance.
    uint32_t id_of(size_t matte, uint32_t shape, uint32_t placement) const {
        const Ids& ids = ids_[matte];
        const uint32_t of_instance = placement < ids.of_placements.size() ? ids.of_placements[placement] : 0;
        return of_instance != 0 ? of_instance : ids.of_shapes[shape];
    }

private:
    struct Ids {
        std::vector<uint32_t> of_shapes;
        /// A placement that has no name has 0.
        std::vector<uint32_t> of_placements;
    };

    void group_lights(const Scene& scene, std::span<const Node* const> sources);
    void add_matte(std::string kind, std::span<const Node* const> shapes, std::span<const Node* const> placements);

    Layers layers_;
    std::vector<uint32_t> of_sources_;
    uint32_t of_glowing_media_ = 0;
    uint32_t of_background_ = 0;
    std::vector<Ids> ids_;
};

}  // namespace nacre::compositing
