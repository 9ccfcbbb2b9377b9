#include "io/mitsuba/dictionary.h"

#include <fmt/format.h>

#include "core/scene/registry.h"
#include "core/scene/unsupported.h"
#include "core/text/words.h"
#include "io/mitsuba/conventions.h"
#include "io/mitsuba/old_materials.h"
#include "io/mitsuba/references.h"

namespace nacre::mitsuba {
namespace {

// A name of two kinds, such as hair, means the first.
constexpr std::array kinds{"bsdf",    "shape",      "texture", "emitter", "sensor", "film",    "rfilter",
                           "sampler", "integrator", "medium",  "phase",   "volume", "keyframe"};

void rebuild_if_old(Node& node, Diagnostics& diagnostics) {
    if (node.kind == "bsdf" && !is_registered(node.kind, node.type)) rebuild_old_material(node, false, diagnostics);
}

/// A translation that complains of what an empty node lacks knows its type too.
bool is_translated(const std::string& kind, const std::string& type) try {
    Diagnostics unheard([](const std::string&) {});
    const NodePtr node = make_node(kind, type);
    rebuild_if_old(*node, unheard);
    translate_node(*node, unheard);
    return node->type != type;
} catch (const InputError&) {
    return true;
}

}  // namespace

std::string kind_of_type(const std::string& type) {
    if (type == "scene") return type;
    std::vector<std::string_view> names;
    for (const char* kind : kinds) {
        if (is_registered(kind, type)) return kind;
        for (const Plugin* plugin : plugins_of_kind(kind)) names.push_back(plugin->name);
    }
    for (const char* kind : kinds) {
        if (is_translated(kind, type) || is_unsupported_plugin(kind, type)) return kind;
    }
    throw InputError(fmt::format("unknown type '{}'; {}", type, suggest(type, names)));
}

void finish_dictionary(const NodePtr& root, const std::map<std::string, NodePtr>& ids, Diagnostics& diagnostics) {
    References references;
    for (const auto& [id, node] : ids) references.define(id, node);
    references.resolve(*root);
    lift_sensors_from_shapes(*root);
    warn_of_ignored_media(*root, diagnostics);
    std::vector<NodePtr> nodes = descendants(*root);
    nodes.push_back(root);
    for (const NodePtr& node : nodes) {
        blame(node->where, "", [&] {
            rebuild_if_old(*node, diagnostics);
            translate_node(*node, diagnostics);
        });
    }
}

}  // namespace nacre::mitsuba
