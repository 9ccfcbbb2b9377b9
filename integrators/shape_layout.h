#pragma once

#include <map>

#include "core/geometry/instance.h"
#include "core/scene/builder.h"

namespace nacre {

/// Flattens a scene's shapes, groups and instances to what Embree and the lights can take: one level of instances, with
/// no lamps in them. Each placement of a lamp becomes a shape of the world.
class ShapeLayout {
public:
    struct Member {
        const Node* node;
        const Shape* shape;
    };

    /// Either a group's members, or one shape that moves.
    struct Placed {
        const std::vector<Member>* group;
        Member single;
        Transform to_world;
        /// Its keyframes act after `to_world`.
        const Node* mover;
    };

    /// Throws an InputError past 2^24 placements and copied triangles.
    ShapeLayout(const Node& root, Builder& builder);

    const std::vector<Member>& world() const { return world_; }
    const std::vector<Placed>& placed() const { return placed_; }

private:
    struct Group {
        std::vector<Member> shared;
        std::vector<Member> lamps;
        std::vector<const Node*> instances;
        /// It counts the placements and the copied triangles that one placement of the group makes.
        size_t cost = 1;
    };

    void add_to_world(const Node& node);
    void add_to_group(Group& group, const Node& node);
    const Group& group_of(const Node& instance);
    void place(const Node& instance, const Transform& outer, const Node& mover);
    Member copy(const Member& lamp, const Transform& to_world) const;
    bool glows(const Node& shape) const;

    Builder& builder_;
    std::map<const Node*, Group> groups_;
    std::vector<Member> world_;
    std::vector<Placed> placed_;
    size_t cost_ = 0;
};

}  // namespace nacre
