#include "app/job/loaded_scene.h"

#include "app/job/plugin_parts.h"
#include "app/job/resident_scene.h"
#include "app/job/scene_warnings.h"
#include "app/plugins.h"
#include "core/scene/coercion.h"
#include "core/scene/registry.h"
#include "io/named_files.h"
#include "io/scene_file.h"
#include "io/staging.h"

namespace nacre {
namespace {

constexpr std::array<std::string_view, 4> bvh_names{"fast", "quality", "compact", "auto"};

BvhKind bvh_of(const SceneOptions& options) {
    if (options.bvh.empty()) return Scene::Options{}.bvh;
    return static_cast<BvhKind>(blame({"--bvh"}, "", [&] { return as_choice(options.bvh, bvh_names); }));
}

/// A research fork's own integrator gives way to the one that it wraps, or else to a path tracer of its depth.
void replace_if_unknown(Node& integrator, Diagnostics& diagnostics) try {
    find_plugin(integrator.kind, integrator.type);
} catch (const InputError& error) {
    diagnostics.report_unknown(integrator.where, error.what());
    const std::vector<NodePtr> inner = integrator.children_of_kind(Integrator::kind);
    const NodePtr plain = edited_integrator(integrator, {.integrator = "mis"});
    integrator = inner.empty() ? *plain : *inner[0];
    for (const Property& kept : plain->properties) integrator.set(kept.name, kept.value, kept.where);
    replace_if_unknown(integrator, diagnostics);
}

/// Returns the scene's own integrator.
NodePtr prepare(const SceneOptions& options, SceneDescription& description, Diagnostics& diagnostics) {
    NodePtr own = apply_options(options, description);
    replace_if_unknown(*description.root->children_of_kind(Integrator::kind).front(), diagnostics);
    // A resident scene goes on without the files that it has read.
    options.resident ? note_named_files(description) : require_named_files(description);
    return own;
}

}  // namespace

SceneDescription read_description(const SceneOptions& options, Diagnostics& diagnostics) {
    for (const std::filesystem::path& plugin : options.plugins) load_plugin(plugin);
    std::map<std::string, std::string> defines;
    for (const std::string& define : options.defines) {
        const auto [name, value] = split_assignment(define, {"-D"});
        defines[name] = value;
    }
    diagnostics.set_unknowns(options.lenient ? Diagnostics::Unknowns::left_out
                                             : Diagnostics::Unknowns::refused_with_hint);
    std::optional<SceneDescription> scene =
        options.resident ? options.resident->description_for(options) : std::nullopt;
    if (!scene) scene = read_scene_file(options.file, options.format, defines, diagnostics, options.revision > 0);
    if (options.environment)
        replace_environment(*scene, *options.environment, {"--environment " + options.environment->string()});
    return *scene;
}

LoadedScene::LoadedScene(const SceneOptions& options, Diagnostics& diagnostics)
    : LoadedScene(read_description(options, diagnostics), options, diagnostics) {}

LoadedScene::LoadedScene(SceneDescription description, const SceneOptions& options, Diagnostics& diagnostics)
    : options_(options),
      description_(std::move(description)),
      own_integrator_(prepare(options, description_, diagnostics)),
      assets_(description_.folders, &diagnostics),
      builder_(assets_, diagnostics, Builder::Purpose::rendering, description_.root->find("spectral") != nullptr),
      resident_files_(options.resident ? options.resident->lend(description_, builder_) : Fingerprint{}),
      integrator_(builder_.build<Integrator>(integrator_node())),
      scene_(description_, builder_,
             {bvh_of(options), integrator_.settings().hide_emitters,
              options.resident ? options.resident->geometry() : nullptr}) {
    if (options.resident) options.resident->keep_geometry(scene_);
    for (const NodePtr& node : descendants(*description_.root)) {
        if (const Plugin& plugin = find_plugin(node->kind, node->type); plugin.shadows_built_in) {
            diagnostics.warn({plugin.library},
                             "its " + node->label() + " is used in place of the one that Nacre now has");
            break;
        }
    }
    integrator_.require_supported_media(scene_, integrator_node().type);
    integrator_.require_supported_colour(scene_, integrator_node().type);
    if (integrator_.facts().is_view && !options.bands.empty())
        throw InputError({"--aov bands"}, integrator_node().type + " shows no light, and so has no bands");
    if (scene_.camera().film().request().lights && !integrator_.facts().keeps_light_layers)
        throw InputError({"--aov lights"},
                         integrator_node().type + " keeps no light layers; the path tracers, bdpt and vcm do");
    integrator_.require_support(scene_);
    warn_of_surprises(scene_, integrator_, diagnostics);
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
    parts.insert(resident_files_.begin(), resident_files_.end());
    add_plugin_parts(changed, parts);
    // Another tree may break a tie between coincident triangles the other way.
    parts["--bvh"] = bvh_names[static_cast<size_t>(scene_.geometry().kind())];
    for (const NodePtr& node : descendants(*description_.root)) {
        const Property* repair = node->find("repair_normals");
        if (repair != nullptr && as_boolean(repair->value)) parts[repaired_normals_part] = "on";
    }
    // Layers take their names from ids, which are in no other part.
    if (const std::string text = scene_.layers().assignment(); !text.empty())
        parts["the naming of the layers"] = hash_bytes(text);
    return parts;
}

}  // namespace nacre
