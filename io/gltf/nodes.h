#pragma once

#include "io/gltf/accessors.h"
#include "io/gltf/meshes.h"

namespace nacre::gltf {

/// The tree of a document's nodes.
class Nodes {
public:
    /// Refuses a node that has two parents, or is its own ancestor.
    explicit Nodes(const Json& root);

    const Transform& to_world(size_t node) const { return to_world_[node]; }
    /// Lists the nodes that the default scene shows, each before its children.
    std::vector<size_t> drawn() const;
    /// Gives each placement of a node's mesh: one, or those of EXT_mesh_gpu_instancing.
    std::vector<Transform> placements(size_t node, Accessors& accessors) const;
    Pose pose(size_t node, Accessors& accessors) const;

private:
    Json root_;
    Json nodes_;
    std::vector<std::vector<size_t>> children_;
    std::vector<Transform> to_world_;
};

}  // namespace nacre::gltf
