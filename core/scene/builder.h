#pragma once

#include <memory>
#include <optional>
#include <span>

#include "core/camera/footprint.h"
#include "core/math/bounds.h"
#include "core/scene/assets.h"
#include "core/scene/description.h"
#include "core/scene/diagnostics.h"
#include "core/scene/scene_object.h"

namespace nacre {

/// Turns nodes into objects, each node once, and owns the objects. Any thread may call it.
class Builder {
public:
    /// What is only evaluated needs no tables for sampling.
    enum class Purpose : uint8_t { rendering, evaluation };

    Builder(Assets& assets, Diagnostics& diagnostics, Purpose purpose = Purpose::rendering, bool is_spectral = false);
    Builder(const Builder&) = delete;
    Builder& operator=(const Builder&) = delete;
    ~Builder();

    const SceneObject& build_object(const Node& node);

    template <class Object>
    const Object& build(const Node& node) {
        const auto* object = dynamic_cast<const Object*>(&build_object(node));
        if (object == nullptr) throw InputError(node.where, node.label() + " cannot be used in this place");
        return *object;
    }

    /// Builds the nodes in parallel. Of several errors, that of the earliest node is thrown.
    void build_all(std::span<const NodePtr> nodes);

    /// Takes an object that another builder has made as this node's, which must not have been built yet.
    void adopt(const Node& node, std::shared_ptr<const SceneObject> object);

    /// Makes an object that lives as long as the scene.
    template <class T, class... Arguments>
    T& keep(Arguments&&... arguments) {
        auto object = std::make_shared<T>(std::forward<Arguments>(arguments)...);
        own(object);
        return *object;
    }

    /// Whether it makes objects that keep their spectra. A Scene sets that from its description. A change throws an
    /// InputError once a material, a light or a medium has been built.
    bool is_spectral() const { return is_spectral_; }
    void set_spectral(bool spectral);

    /// The cone of the camera's pixels, for materials that ask for their footprint. A Scene sets it.
    const std::optional<filtering::PixelCone>& pixel_cone() const { return pixel_cone_; }
    void set_pixel_cone(const filtering::PixelCone& cone) { pixel_cone_ = cone; }

    /// It holds all shapes. A Scene sets it after all objects are built, so they keep the reference.
    const Bounds& scene_bounds() const { return scene_bounds_; }
    void set_scene_bounds(const Bounds& bounds) { scene_bounds_ = bounds; }

    Purpose purpose() const { return purpose_; }
    Assets& assets() const { return assets_; }
    Diagnostics& diagnostics() const { return diagnostics_; }

private:
    struct Store;

    void own(std::shared_ptr<const void> object);

    Assets& assets_;
    Diagnostics& diagnostics_;
    Purpose purpose_;
    bool is_spectral_;
    std::optional<filtering::PixelCone> pixel_cone_;
    Bounds scene_bounds_;
    std::unique_ptr<Store> store_;
};

}  // namespace nacre
