#include "app/job/resident_scene.h"

#include <fmt/format.h>

#include <set>

#include "core/scene/registry.h"
#include "io/file_assets.h"

namespace nacre::memory {
namespace {

/// A plain shape never looks into its children. An outside plugin might do anything.
bool can_be_kept(const Node& node) {
    if (!is_registered(node.kind, node.type) || !find_plugin(node.kind, node.type).library.empty()) return false;
    if (node.kind == Shape::kind) return node.type != "instance" && node.type != "shapegroup" && node.type != "merge";
    return node.children.empty() && std::ranges::any_of(node.properties, [](const Property& property) {
               return property.name == "filename" || property.array;
           });
}

/// Nodes with the same key give the same object. The position tells apart shapes that are alike.
std::string key_of(const Node& node, size_t position, bool is_spectral) {
    std::string key = node.label() + (node.kind == Shape::kind ? std::to_string(position) : is_spectral ? "s" : "");
    for (const Property& property : node.properties)
        key += fmt::format("\n{}={} {}", property.name, property.value.index(), to_text(property.value));
    for (const Child& child : node.children) key += fmt::format("\n{}:{}", child.name, child.node->kind);
    return key;
}

}  // namespace

/// What one load had to build.
struct ResidentScene::Batch {
    Batch(std::vector<std::string> folders, bool is_spectral)
        : assets(std::move(folders), &diagnostics),
          builder(assets, diagnostics, Builder::Purpose::rendering, is_spectral) {}

    std::vector<std::string> warnings;
    Diagnostics diagnostics{[this](const std::string& text) { warnings.push_back(text); }};
    FileAssets assets;
    Builder builder;
};

ResidentScene::ResidentScene(SceneDescription description, const SceneOptions& options)
    : description_(std::move(description)),
      reading_{.defines = options.defines,
               .format = options.format,
               .lenient = options.lenient,
               .revision = options.revision} {}

std::optional<SceneDescription> ResidentScene::description_for(const SceneOptions& options) const {
    const auto reading = [](const SceneOptions& one) {
        return std::tie(one.defines, one.format, one.lenient, one.revision);
    };
    if (reading(options) == reading(reading_))
        return SceneDescription{description_.root->deep_copy(), description_.folders, description_.images};
    if (options.file.filename() == no_file)
        throw InputError("a scene that is made from a dictionary has no defines and no format");
    return std::nullopt;
}

Fingerprint ResidentScene::lend(const SceneDescription& edited, Builder& builder) {
    const std::scoped_lock lock(mutex_);
    std::vector<std::pair<NodePtr, std::string>> wanted;
    std::vector<NodePtr> missing;
    size_t shapes = 0;
    for (const NodePtr& node : descendants(*edited.root)) {
        if (!can_be_kept(*node)) continue;
        wanted.emplace_back(node, key_of(*node, node->kind == Shape::kind ? shapes++ : 0, builder.is_spectral()));
        if (!parts_.contains(wanted.back().second)) missing.push_back(node);
    }
    const auto fresh = std::make_shared<Batch>(edited.folders, builder.is_spectral());
    fresh->diagnostics.set_unknowns(reading_.lenient ? Diagnostics::Unknowns::left_out
                                                     : Diagnostics::Unknowns::refused_with_hint);
    fresh->builder.build_all(missing);

    std::map<std::string, Part> used;
    std::map<const Batch*, std::set<std::string>> files;
    for (const auto& [node, key] : wanted) {
        const auto kept = parts_.find(key);
        const Part part = kept != parts_.end() ? kept->second : Part{fresh, &fresh->builder.build_object(*node)};
        used.emplace(key, part);
        builder.adopt(*node, {part.batch, part.object});
        std::set<std::string>& names = files[part.batch.get()];
        if (const Property* file = node->find("filename")) names.insert(to_text(file->value));
    }
    parts_ = std::move(used);

    Fingerprint hashes;
    for (const auto& [batch, names] : files) {
        for (const std::string& warning : batch->warnings) builder.diagnostics().warn({}, warning);
        for (const auto& part : batch->assets.fingerprint()) {
            if (names.contains(FileAssets::names_in({part})[0])) hashes.insert(part);
        }
    }
    return hashes;
}

std::shared_ptr<const Accelerator> ResidentScene::geometry() const {
    const std::scoped_lock lock(mutex_);
    return geometry_ ? std::shared_ptr<const Accelerator>(geometry_, geometry_->accelerator.get()) : nullptr;
}

void ResidentScene::keep_geometry(const Scene& scene) {
    const std::scoped_lock lock(mutex_);
    if (geometry_ && geometry_->accelerator == scene.shared_geometry()) return;
    geometry_.reset();
    std::unordered_map<const SceneObject*, const Part*> kept;
    for (const auto& [key, part] : parts_) kept[part.object] = &part;
    Geometry geometry{{}, scene.shared_geometry()};
    for (const Accelerator::Item& item : scene.geometry().items()) {
        const auto found = kept.find(item.shape);
        if (found == kept.end()) return;
        geometry.shapes.push_back(*found->second);
    }
    geometry_ = std::make_shared<const Geometry>(std::move(geometry));
}

}  // namespace nacre::memory
