#include "io/mitsuba/references.h"

#include <fmt/format.h>

#include "core/text/words.h"

namespace nacre::mitsuba {

void References::define(const std::string& id, const NodePtr& node) {
    const auto [known, is_new] = nodes_.try_emplace(id, node);
    const SourcePosition& first = known->second->where;
    if (!is_new) throw InputError(fmt::format("the id '{}' is already used at {}:{}", id, first.file, first.line));
}

NodePtr References::find(std::string id) const {
    for (int step = 0; step < deepest_nesting; ++step) {
        const auto found = nodes_.find(id);
        if (found == nodes_.end()) {
            std::vector<std::string_view> ids;
            ids.reserve(nodes_.size());
            for (const auto& [known, node] : nodes_) ids.push_back(known);
            throw InputError(fmt::format("nothing has the id '{}'{}{}", id, ids.empty() ? "" : "; ", suggest(id, ids)));
        }
        if (found->second->kind != "ref") return found->second;
        id = found->second->type;
    }
    throw InputError("the alias '" + id + "' stands for itself");
}

int References::resolve(Node& node, int depth) {
    if (const auto [known, is_new] = heights_.try_emplace(&node, 0); !is_new) {
        if (known->second == 0) throw InputError("'" + node.id + "' refers to itself");
        return known->second;
    }
    int height = 1;
    size_t parts = 1;
    for (Child& child : node.children) {
        blame(child.where, "", [&] {
            if (depth + height > deepest_nesting)
                throw InputError(fmt::format("references go more than {} deep", deepest_nesting));
            // Linked only once it is known to close no cycle, which would never be freed.
            const NodePtr target = child.node->kind == "ref" ? find(child.node->type) : child.node;
            height = std::max(height, 1 + resolve(*target, depth + 1));
            child.node = target;
            parts += parts_[target.get()];
        });
    }
    if (height > deepest_nesting)
        throw InputError(node.where, fmt::format("references go more than {} deep", deepest_nesting));
    // Each hit builds every part, as often as it is referred to.
    constexpr size_t most_parts = 1000;
    if (node.kind == "bsdf" || node.kind == "texture") parts_[&node] = parts;
    if (parts_[&node] > most_parts)
        throw InputError(node.where,
                         fmt::format("{} has more than {} BSDFs and textures in it", node.label(), most_parts));
    return heights_[&node] = height;
}

}  // namespace nacre::mitsuba
