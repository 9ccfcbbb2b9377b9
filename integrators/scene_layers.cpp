#include "integrators/scene_layers.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "core/scene/coercion.h"
#include "integrators/scene.h"

namespace nacre::compositing {
namespace {

/// The node is a light or a shape that glows. The name is empty if it has none.
std::string name_of_light(const Node& node) {
    std::vector<const Node*> nodes{&node};
    for (const NodePtr& emitter : node.children_of_kind(Light::kind)) nodes.insert(nodes.begin(), emitter.get());
    std::string name;
    for (const Node* one : nodes) {
        const Property* group = one->find("light_group");
        if (group != nullptr && name.empty())
            name = blame(group->where, "'light_group'", [&] { return as_string(group->value); });
    }
    for (const Node* one : nodes) {
        if (name.empty()) name = one->id;
    }
    // A dot separates the parts of a channel's name in an EXR, which may have 255 bytes.
    if (name.size() > 200)
        throw InputError(node.where, "a light layer's name has at most 200 bytes; give it a shorter light_group");
    std::ranges::replace(name, '.', '_');
    return name;
}

/// A wrapper that has no id goes by that of the material in it, and a mesh by its file.
std::string own_name(const Node& node) {
    if (!node.id.empty()) return node.id;
    const std::vector<NodePtr> inner = node.children_of_kind(Material::kind);
    if (node.kind == Material::kind && inner.size() == 1) return own_name(*inner[0]);
    const Property* file = node.find("filename");
    return file != nullptr && !file->array ? std::filesystem::path(as_string(file->value)).stem().string() : "";
}

}  // namespace

SceneLayers::SceneLayers(const Scene& scene, std::span<const Node* const> sources,
                         std::span<const Node* const> placements)
    : of_sources_(sources.size()) {
    const Request& request = scene.camera().film().request();
    layers_.alpha = request.alpha;
    if (request.lights) group_lights(scene, sources);
    const auto origins = [&](const Node* Scene::Origin::* part) {
        std::vector<const Node*> nodes(scene.geometry().items().size());
        for (uint32_t shape = 0; shape < nodes.size(); ++shape) nodes[shape] = scene.origin(shape).*part;
        return nodes;
    };
    if (request.objects) add_matte("object", origins(&Scene::Origin::shape), placements);
    if (request.materials) add_matte("material", origins(&Scene::Origin::material), {});
}

std::string SceneLayers::assignment() const {
    std::string text =
        layers_.lights.empty() ? "" : fmt::format("{} {}", fmt::join(layers_.lights, "."), fmt::join(of_sources_, ","));
    for (const Ids& ids : ids_)
        text += fmt::format(" {} {}", fmt::join(ids.of_shapes, ","), fmt::join(ids.of_placements, ","));
    return text;
}

void SceneLayers::group_lights(const Scene& scene, std::span<const Node* const> sources) {
    const auto layer_named = [&](const std::string& name, const SourcePosition& where) {
        std::vector<std::string>& names = layers_.lights;
        const auto layer = static_cast<uint32_t>(std::ranges::find(names, name) - names.begin());
        if (layer == most_light_layers) {
            throw InputError(where,
                             fmt::format("a render keeps at most {} light layers, and '{}' would be one more; give "
                                         "lights that belong together the same <string name=\"light_group\">",
                                         layer, name));
        }
        if (layer == names.size()) names.push_back(name);
        return layer;
    };
    if (std::ranges::any_of(scene.media(), [](const Scene::UsedMedium& used) { return used.medium->emits(); }))
        of_glowing_media_ = layer_named("media", {});
    if (scene.shows_background()) of_background_ = layer_named("background", {});
    std::vector<uint32_t> unnamed;
    for (uint32_t source = 0; source < sources.size(); ++source) {
        const std::string name = name_of_light(*sources[source]);
        if (name.empty()) unnamed.push_back(source);
        if (!name.empty()) of_sources_[source] = layer_named(name, sources[source]->where);
    }
    const bool has_room = layers_.lights.size() + unnamed.size() <= most_light_layers;
    for (const uint32_t source : unnamed)
        of_sources_[source] =
            layer_named(has_room ? fmt::format("light{}", source + 1) : "others", sources[source]->where);
    if (layers_.lights.empty())
        throw InputError(scene.root().where, "nothing in the scene gives light, so it has no light layers");
}

void SceneLayers::add_matte(std::string kind, std::span<const Node* const> shapes,
                            std::span<const Node* const> placements) {
    std::set<std::string> names;
    const auto id_named = [&](const std::string& name) { return cryptomatte_id(*names.insert(name).first); };
    Ids& ids = ids_.emplace_back();
    std::map<const Node*, size_t> numbers;
    for (const Node* node : shapes) {
        const size_t number = numbers.try_emplace(node, numbers.size() + 1).first->second;
        const std::string name = own_name(*node);
        ids.of_shapes.push_back(id_named(name.empty() ? fmt::format("{}{}", node->type, number) : name));
    }
    for (const Node* node : placements) ids.of_placements.push_back(node->id.empty() ? 0 : id_named(node->id));
    layers_.mattes.push_back({std::move(kind), {names.begin(), names.end()}});
}

}  // namespace nacre::compositing
