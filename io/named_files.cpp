#include "io/named_files.h"

#include <fmt/ranges.h>

#include <set>

#include "core/scene/registry.h"
#include "io/file_assets.h"
#include "io/file_guard.h"

namespace nacre {
namespace {

/// Returns a message for each file that is missing.
std::vector<std::string> find_all(const SceneDescription& scene) {
    std::vector<std::string> missing;
    std::set<std::string> seen;
    for (const NodePtr& node : descendants(*scene.root)) {
        const Property* property = node->find("filename");
        if (property == nullptr || property->array || !is_registered(node->kind, node->type)) continue;
        const std::string name = to_text(property->value);
        if (!seen.insert(name).second) continue;
        try {
            const std::filesystem::path path = find_file(name, scene.folders);
            if (std::error_code ignored; !exists(path, ignored))
                throw InputError(fmt::format("cannot find '{}'", name));
            note_input(path);
        } catch (const InputError& error) {
            // An outside plugin may mean anything by its parameter.
            if (find_plugin(node->kind, node->type).library.empty())
                missing.push_back(property->where.prefix(node->label() + ": " + error.what()));
        }
    }
    return missing;
}

}  // namespace

void note_named_files(const SceneDescription& scene) { find_all(scene); }

void require_named_files(const SceneDescription& scene, std::vector<std::string> missing) {
    std::ranges::move(find_all(scene), std::back_inserter(missing));
    if (missing.empty()) return;
    if (missing.size() > 1) missing.insert(missing.begin(), fmt::format("{} files are missing:", missing.size()));
    throw InputError({}, fmt::format("{}", fmt::join(missing, "\n")));
}

}  // namespace nacre
