#include "app/job/loaded_scene.h"

#include "app/job/plugin_parts.h"
#include "app/plugins.h"
#include "core/scene/coercion.h"
#include "core/scene/registry.h"
#include "io/scene_file.h"

namespace nacre {
namespace {

constexpr std::array<std::string_view, 4> bvh_names{"fast", "quality", "compact", "auto"};

BvhKind bvh_of(const SceneOptions& options) {
    if (options.bvh.empty()) return Scene::Options{}.bvh;
    return static_cast<BvhKind>(blame({"--bvh"}, "", [&] { return as_choice(options.bvh, bvh_names); }));
}

}  // namespace

SceneDescription read_description(const SceneOptions& options, Diagnostics& diagnostics) {
    for (const std::filesystem::path& plugin : options.plugins) load_plugin(plugin);
    std::map<std::string, std::string> defines;
    for (const std::string& define : options.defines) {
        const auto [name, value] = split_assignment(define, {"-D"});
        defines[name] = value;
    }
    return read_scene_file(options.file, options.format, defines, diagnostics);
}

LoadedScene::LoadedScene(const SceneOptions& options, Diagnostics& diagnostics)
    : LoadedScene(read_description(options, diagnostics), options, diagnostics) {}

LoadedScene::LoadedScene(SceneDescription description, const SceneOptions& options, Diagnostics& diagnostics)
    : options_(options),
      description_(std::move(description)),
      own_integrator_(apply_options(options, description_)),
      assets_(description_.folders, &diagnostics),
      builder_(assets_, diagnostics),
      integrator_(builder_.build<Integrator>(integrator_node())),
      scene_(description_, builder_, {bvh_of(options), integrator_.settings().hide_emitters}) {
    for (const NodePtr& node : descendants(*description_.root)) {
        if (const Plugin& plugin = find_plugin(node->kind, node->type); plugin.shadows_built_in) {
            diagnostics.warn({plugin.library},
                             "its " + node->label() + " is used in place of the one that Nacre now has");
            break;
        }
    }
    integrator_.require_support(scene_);
    if (const std::string warning = integrator_.warning(scene_); !warning.empty()) diagnostics.warn({}, warning);
    // The square of a triangle's area must fit in a float.
    if (const float radius = scene_.geometry().bounds().radius(); radius > 1e9f || (radius > 0 && radius < 1e-6f))
        diagnostics.warn(
            {}, "the scene's radius is not within 1e-6 to 1e9 units, so its picture may be too dark: scale it");
}

Fingerprint LoadedScene::fingerprint() const {
    return fingerprint_with(description_.root->children_of_kind(Integrator::kind).front());
}

Fingerprint LoadedScene::fingerprint_with(const NodePtr& integrator) const {
    const SceneDescription changed{std::make_shared<Node>(*description_.root)};
    for (Child& child : changed.root->children) {
        if (child.node->kind == Integrator::kind) child.node = integrator;
    }
    Fingerprint parts = fingerprint_of(changed);
    parts.merge(assets_.fingerprint());
    add_plugin_parts(changed, parts);
    // Another tree may break a tie between coincident triangles the other way.
    parts["--bvh"] = bvh_names[static_cast<size_t>(scene_.geometry().kind())];
    for (const NodePtr& node : descendants(*description_.root)) {
        const Property* repair = node->find("repair_normals");
        if (repair != nullptr && as_boolean(repair->value)) parts[repaired_normals_part] = "on";
    }
    return parts;
}

}  // namespace nacre
