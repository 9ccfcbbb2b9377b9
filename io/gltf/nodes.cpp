#include "io/gltf/nodes.h"

#include <fmt/ranges.h>

#include "core/scene/fingerprint.h"

namespace nacre::gltf {
namespace {

Transform compose(std::span<const double> move, std::span<const double> quaternion, std::span<const double> scale) {
    const Vec3d axis{quaternion[0], quaternion[1], quaternion[2]};
    const double squared = length_squared(axis) + sqr(quaternion[3]);
    const auto turned = [&](const Vec3d& v) {
        return squared > 0 ? v + cross(axis, cross(axis, v) + v * quaternion[3]) * (2 / squared) : v;
    };
    return {turned({scale[0], 0, 0}), turned({0, scale[1], 0}), turned({0, 0, scale[2]}), {move[0], move[1], move[2]}};
}

template <class Numbers>
Transform from_columns(const Numbers& m) {
    return {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
}

Transform to_parent(const Json& node) {
    if (!node["matrix"])
        return compose(node["translation"].numbers({0, 0, 0}), node["rotation"].numbers({0, 0, 0, 1}),
                       node["scale"].numbers({1, 1, 1}));
    const std::vector<double> m = node["matrix"].numbers(std::vector<double>(16));
    if (std::abs(m[3]) + std::abs(m[7]) + std::abs(m[11]) + std::abs(m[15] - 1) > 1e-4)
        node["matrix"].fail("its last row should be 0 0 0 1; are its numbers in rows, and not in columns?");
    return from_columns(m);
}

}  // namespace

Nodes::Nodes(const Json& root)
    : root_(root), nodes_(root["nodes"]), children_(nodes_.size()), to_world_(nodes_.size()) {
    std::vector<bool> has_parent(nodes_.size());
    for (size_t index = 0; index < nodes_.size(); ++index) {
        const Json node = nodes_.at(index).allow("camera children skin matrix mesh rotation scale translation weights");
        to_world_[index] = to_parent(node);
        const Json children = node["children"];
        for (size_t i = 0; i < children.size(); ++i) {
            children.at(i).refers_to(nodes_);
            const size_t child = children_[index].emplace_back(children.at(i).count());
            if (has_parent[child]) children.at(i).fail(fmt::format("nodes[{}] has a parent already", child));
            has_parent[child] = true;
        }
    }
    std::vector<size_t> order;
    for (size_t index = 0; index < nodes_.size(); ++index) {
        if (!has_parent[index]) order.push_back(index);
    }
    for (size_t done = 0; done < order.size(); ++done) {
        for (const size_t child : children_[order[done]]) {
            to_world_[child] = to_world_[order[done]] * to_world_[child];
            has_parent[child] = false;
            order.push_back(child);
        }
    }
    if (const auto lost = std::find(has_parent.begin(), has_parent.end(), true); lost != has_parent.end())
        nodes_.at(lost - has_parent.begin()).fail("its ancestors form a cycle");
}

std::vector<size_t> Nodes::drawn() const {
    if (root_["scenes"].size() == 0) root_.fail("it has no scene, and so nothing to draw");
    const Json roots =
        (root_["scene"] ? root_["scene"].refers_to("scenes") : root_["scenes"].at(0)).allow("nodes")["nodes"];
    std::vector<size_t> pending;
    for (size_t i = roots.size(); i-- > 0;) {
        roots.at(i).refers_to(nodes_);
        pending.push_back(roots.at(i).count());
    }
    std::vector<size_t> order;
    std::vector<bool> is_seen(nodes_.size());
    while (!pending.empty()) {
        const size_t node = pending.back();
        pending.pop_back();
        if (is_seen[node] || !nodes_.at(node).extension("KHR_node_visibility")["visible"].boolean(true)) continue;
        is_seen[node] = true;
        order.push_back(node);
        pending.insert(pending.end(), children_[node].rbegin(), children_[node].rend());
    }
    return order;
}

std::vector<Transform> Nodes::placements(size_t node, Accessors& accessors) const {
    const Json attributes = nodes_.at(node).extension("EXT_mesh_gpu_instancing")["attributes"];
    std::optional<size_t> count;
    const auto read = [&](std::string_view name, size_t columns) {
        Rows rows = attributes[name] ? accessors.floats(attributes[name], {columns}) : nullptr;
        if (rows && count.value_or(rows->shape()[0]) != rows->shape()[0])
            attributes.fail("its accessors differ in length");
        if (rows) count = rows->shape()[0];
        return rows;
    };
    const std::array arrays{read("TRANSLATION", 3), read("ROTATION", 4), read("SCALE", 3)};
    if (!count) return {to_world_[node]};
    // An instance takes the memory of this many numbers.
    accessors.buffers().reserve(*count * 256, attributes);
    std::vector<Transform> all;
    std::array<std::vector<double>, 3> parts{{{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}};
    for (size_t i = 0; i < *count; ++i) {
        for (size_t k = 0; k < parts.size(); ++k) {
            if (arrays[k])
                std::ranges::copy(arrays[k]->floats().subspan(i * parts[k].size(), parts[k].size()), parts[k].begin());
        }
        all.push_back(to_world_[node] * compose(parts[0], parts[1], parts[2]));
    }
    return all;
}

Pose Nodes::pose(size_t node, Accessors& accessors) const {
    const Json json = nodes_.at(node);
    Pose pose{(json["weights"] ? json : json["mesh"].refers_to("meshes"))["weights"].numbers(), {}, {}};
    if (!json["skin"]) return pose;
    const Json skin = json["skin"].refers_to("skins").allow("inverseBindMatrices skeleton joints");
    const Json joints = skin.require("joints");
    const Rows unbind = skin["inverseBindMatrices"] ? accessors.floats(skin["inverseBindMatrices"], {16}) : nullptr;
    if (unbind && unbind->shape()[0] < joints.size()) skin.fail("it has fewer inverseBindMatrices than joints");
    accessors.buffers().reserve(256 * joints.size(), skin);
    std::string recipe = fmt::format("{}", fmt::join(pose.weights, " "));
    for (size_t i = 0; i < joints.size(); ++i) {
        joints.at(i).refers_to(nodes_);
        pose.joints.push_back(to_world_[joints.at(i).count()] *
                              (unbind ? from_columns(unbind->floats().subspan(16 * i)) : Transform{}));
        recipe += recipe_of(pose.joints.back());
    }
    pose.recipe = hash_bytes(recipe);
    return pose;
}

}  // namespace nacre::gltf
