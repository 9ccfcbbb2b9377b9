#include "integrators/shape_layout.h"

#include <fmt/format.h>

#include "bsdf/material.h"
#include "core/geometry/outline.h"
#include "core/scene/coercion.h"

namespace nacre {
namespace {

bool moves(const Node& node) { return !node.children_of_kind("keyframe").empty(); }

void add_cost(size_t& total, size_t more, const Node& node) {
    constexpr size_t most = size_t{1} << 24;
    total += more;
    if (total > most)
        throw InputError(node.where,
                         fmt::format("the instances come to more than {} placements and triangles of lamps", most));
}

}  // namespace

ShapeLayout::ShapeLayout(const Node& root, Builder& builder) : builder_(builder) {
    for (const NodePtr& node : root.children_of_kind(Shape::kind)) add_to_world(*node);
}

void ShapeLayout::add_to_world(const Node& node) {
    const SceneObject& object = builder_.build_object(node);
    if (const auto* shape = dynamic_cast<const Shape*>(&object)) {
        // Embree moves only instances, so a moving shape becomes a group of one.
        if (moves(node)) return placed_.push_back({nullptr, {&node, shape}, {}, &node});
        world_.push_back({&node, shape});
    } else if (dynamic_cast<const Instance*>(&object) != nullptr) {
        // What the scene lists itself has no limit.
        add_cost(cost_, group_of(node).cost - 1, node);
        place(node, {}, node);
    } else if (node.type == "merge") {
        for (const NodePtr& member : node.children_of_kind(Shape::kind)) add_to_world(*member);
    }
}

void ShapeLayout::add_to_group(Group& group, const Node& node) {
    if (moves(node)) throw InputError(node.where, "a shape in a shapegroup cannot move, but an instance can");
    if (node.type == "merge" && dynamic_cast<const ShapeGroup*>(&builder_.build_object(node)) != nullptr) {
        for (const NodePtr& member : node.children_of_kind(Shape::kind)) add_to_group(group, *member);
    } else if (dynamic_cast<const Instance*>(&builder_.build_object(node)) != nullptr) {
        group.instances.push_back(&node);
        add_cost(group.cost, group_of(node).cost, node);
    } else if (const auto& shape = builder_.build<Shape>(node); glows(node)) {
        group.lamps.push_back({&node, &shape});
        add_cost(group.cost, shape.part_count(), node);
    } else {
        group.shared.push_back({&node, &shape});
    }
}

const ShapeLayout::Group& ShapeLayout::group_of(const Node& instance) {
    const Node& node = builder_.build<Instance>(instance).group();
    const auto [known, is_new] = groups_.try_emplace(&node);
    if (is_new) {
        for (const Node* member : builder_.build<ShapeGroup>(node).members()) add_to_group(known->second, *member);
    }
    return known->second;
}

void ShapeLayout::place(const Node& instance, const Transform& outer, const Node& mover) {
    const Transform& own = builder_.build<Instance>(instance).to_world();
    const Transform to_world = &instance == &mover ? own : outer * own;
    const Group& group = group_of(instance);
    if (!group.shared.empty()) placed_.push_back({&group.shared, {}, to_world, &mover});
    for (const Member& lamp : group.lamps) {
        const Member placed = blame(instance.where, instance.label(), [&] { return copy(lamp, to_world); });
        moves(mover) ? placed_.push_back({nullptr, placed, {}, &mover}) : world_.push_back(placed);
    }
    for (const Node* inner : group.instances) place(*inner, to_world, mover);
}

/// The copy keeps its front under a mirror, as all else in the instance does.
ShapeLayout::Member ShapeLayout::copy(const Member& lamp, const Transform& to_world) const {
    Shape::Settings settings = lamp.shape->settings();
    if (const auto* mesh = dynamic_cast<const TriangleMesh*>(lamp.shape)) {
        MeshData data = mesh->data();
        data.positions.pop_back();
        settings.to_world = to_world;
        const TriangleMesh::Shading shading{
            .repair = mesh->repairs_normals(), .smoothing = Smoothing::none, .keep_front = true};
        return {lamp.node, &builder_.keep<PlainMesh>(settings, std::move(data), shading)};
    }
    Node& node = builder_.keep<Node>(*lamp.node);
    node.set("to_world", to_world * settings.to_world, node.where);
    if (node.type == "sphere" && to_world.mirrors()) {
        const Property* flip = node.find("flip_normals");
        node.set("flip_normals", flip == nullptr || !as_boolean(flip->value), node.where);
    }
    return {lamp.node, &builder_.build<Shape>(node)};
}

bool ShapeLayout::glows(const Node& shape) const {
    const std::vector<NodePtr> bsdfs = shape.children_of_kind(Material::kind);
    return !shape.children_of_kind("emitter").empty() ||
           (!bsdfs.empty() && builder_.build<Material>(*bsdfs[0]).emits());
}

}  // namespace nacre
