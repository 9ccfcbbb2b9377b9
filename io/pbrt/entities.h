#pragma once

#include <array>
#include <deque>
#include <map>

#include "core/scene/diagnostics.h"
#include "io/pbrt/directive.h"

namespace nacre::pbrt {

/// What the directives before a shape, a light or the like have set for it.
struct GraphicsState {
    /// These are the current transforms at the two TransformTimes.
    std::array<Transform, 2> ctm;
    const Entity* material = nullptr;
    /// In version 4 a material may be selected before it is defined.
    const Directive* named_material = nullptr;
    const Entity* area_light = nullptr;
    const Directive* media = nullptr;
    bool is_reversed = false;

    friend bool operator==(const GraphicsState&, const GraphicsState&) = default;
};

struct Entity {
    const Directive* directive;
    GraphicsState state;
};

/// The things that a scene's directives define. It refers to those.
struct Entities {
    int version = 4;
    std::array<double, 2> transform_times{0, 1};
    /// They are the Camera, the Film and the like, by their directives' names.
    std::map<std::string, const Entity*> settings;
    /// The keys are made by `key_of`.
    std::map<std::string, const Entity*> named;
    std::vector<const Entity*> lights;
    /// Shapes and ObjectInstances.
    std::vector<const Entity*> shapes;
    std::map<std::string, std::vector<const Entity*>> objects;
    std::deque<Entity> all;

    /// `kind` is material, medium, "float texture" or "spectrum texture".
    static std::string key_of(std::string_view kind, const std::string& name) {
        return std::string(kind) + " '" + name + "'";
    }
};

/// Follows the state through the directives, and gives them the defaults of any Attribute.
Entities gather_entities(std::deque<Directive>& directives, int version, Diagnostics& diagnostics);

}  // namespace nacre::pbrt
