#pragma once

#include "core/geometry/motion.h"
#include "core/geometry/shape.h"

namespace nacre {

/// Shapes that are drawn only through instances.
class ShapeGroup final : public SceneObject {
public:
    static constexpr std::string_view kind = Shape::kind;

    struct Settings {
        Nodes shapes;

        void declare(Parameters& parameters) {
            parameters.nested(shapes, Shape::kind, "any shapes, lamps and instances", at_least(0));
        }
    };

    explicit ShapeGroup(const Settings& settings) : members_(settings.shapes) {}

    Nodes members() const { return members_; }

private:
    Nodes members_;
};

/// One placement of a ShapeGroup.
class Instance final : public SceneObject {
public:
    static constexpr std::string_view kind = Shape::kind;

    struct Settings {
        Nodes group;
        Transform to_world;
        Nodes keyframes;

        void declare(Parameters& parameters) {
            parameters.nested(group, Shape::kind, "a reference to a shapegroup", {1, 1});
            parameters.add(to_world, "to_world", "places the group");
            declare_keyframes(parameters, keyframes);
        }
    };

    explicit Instance(const Settings& settings);

    const Node& group() const { return *group_; }
    const Transform& to_world() const { return to_world_; }

private:
    const Node* group_;
    Transform to_world_;
};

}  // namespace nacre
