#include "core/scene/description.h"

#include <fmt/format.h>

#include <unordered_map>
#include <unordered_set>

namespace nacre {
namespace {

std::string text_of(double number) { return fmt::format("{}", number); }
std::string text_of(bool flag) { return flag ? "true" : "false"; }
std::string text_of(const std::string& text) { return text; }
std::string text_of(const Untyped& untyped) { return untyped.text; }
std::string text_of(const Vec3d& v) { return fmt::format("{},{},{}", v.x, v.y, v.z); }
std::string text_of(Spectrum colour) { return fmt::format("{},{},{}", colour[0], colour[1], colour[2]); }

std::string text_of(const SpectralCurve& curve) {
    std::string text = curve.points.empty() ? fmt::format("spectrum {}", curve.uniform) : "spectrum";
    for (const auto& [nanometres, value] : curve.points) text += fmt::format(" {}:{}", nanometres, value);
    return text;
}

std::string text_of(const Transform& transform) {
    return fmt::format("{} {} {} {}", text_of(transform.x), text_of(transform.y), text_of(transform.z),
                       text_of(transform.origin));
}

void collect(const Node& parent, std::unordered_set<const Node*>& seen, std::vector<NodePtr>& nodes) {
    for (const Child& child : parent.children) {
        if (!seen.insert(child.node.get()).second) continue;
        collect(*child.node, seen, nodes);
        nodes.push_back(child.node);
    }
}

}  // namespace

std::string to_text(const Value& value) {
    return std::visit([](const auto& held) { return text_of(held); }, value);
}

const Property* Node::find(std::string_view name) const {
    const auto found = std::ranges::find(properties, name, &Property::name);
    return found == properties.end() ? nullptr : &*found;
}

void Node::set(std::string name, Value value, SourcePosition position) {
    remove(name);
    properties.push_back({std::move(name), std::move(value), std::move(position)});
}

void Node::set_array(std::string name, std::shared_ptr<const memory::Array> array, SourcePosition position) {
    set(std::move(name), array->name(), std::move(position));
    properties.back().array = std::move(array);
}

void Node::remove(std::string_view name) {
    std::erase_if(properties, [&](const Property& property) { return property.name == name; });
    std::erase_if(children, [&](const Child& child) { return child.name == name; });
}

std::vector<NodePtr> Node::children_of_kind(std::string_view wanted) const {
    std::vector<NodePtr> nodes;
    for (const Child& child : children) {
        if (child.node->kind == wanted) nodes.push_back(child.node);
    }
    return nodes;
}

Node& Node::add(std::string child_kind, std::string child_type, std::string name) {
    children.push_back({std::move(name), make_node(std::move(child_kind), std::move(child_type), where), where});
    return *children.back().node;
}

NodePtr make_node(std::string kind, std::string type, SourcePosition where) {
    auto node = std::make_shared<Node>();
    node->kind = std::move(kind);
    node->type = std::move(type);
    node->where = std::move(where);
    return node;
}

NodePtr Node::deep_copy() const {
    std::unordered_map<const Node*, NodePtr> copies;
    const auto copy_of = [&](const Node& node) {
        NodePtr copy = std::make_shared<Node>(node);
        for (Child& child : copy->children) child.node = copies.at(child.node.get());
        return copy;
    };
    for (const NodePtr& node : descendants(*this)) copies[node.get()] = copy_of(*node);
    return copy_of(*this);
}

std::vector<NodePtr> descendants(const Node& root) {
    std::unordered_set<const Node*> seen;
    std::vector<NodePtr> nodes;
    collect(root, seen, nodes);
    return nodes;
}

}  // namespace nacre
