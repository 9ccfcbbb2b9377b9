#pragma once

#include <fmt/ranges.h>

#include <map>

#include "core/medium/volume.h"
#include "core/scene/builder.h"

namespace nacre::media {

/// Builds the volumes that a medium's node holds, by their names. Each must have one of `names`, and no value below 0,
/// nor an albedo above 1.
inline std::map<std::string, const Volume*> named_volumes(const Node& node, Builder& builder,
                                                          const std::vector<std::string_view>& names) {
    std::map<std::string, const Volume*> volumes;
    for (const Child& child : node.children) {
        if (child.node->kind != Volume::kind) continue;
        if (std::ranges::count(names, child.name) == 0)
            throw InputError(child.where, fmt::format("a <volume> here is named one of {}", fmt::join(names, ", ")));
        if (volumes.contains(child.name) || node.find(child.name) != nullptr)
            throw InputError(child.where, "'" + child.name + "' is given twice");
        const Volume* volume = volumes[child.name] = &builder.build<Volume>(*child.node);
        blame(child.where, node.label() + ": '" + child.name + "'",
              [&] { volume->require_within(child.name == "albedo" ? 1 : infinity); });
    }
    return volumes;
}

}  // namespace nacre::media
