#pragma once

#include <map>
#include <unordered_map>

#include "core/scene/description.h"

namespace nacre::mitsuba {

/// Of elements, includes and references together. It keeps recursion far from the end of a thread's stack.
inline constexpr int deepest_nesting = 100;

/// A scene's ids. A reference may come before its object, so it is read as a stand-in and replaced at the end.
class References {
public:
    static NodePtr stand_in(const std::string& id, const SourcePosition& where = {}) {
        return make_node("ref", id, where);
    }

    /// The node may be a stand-in, which makes the id an alias.
    void define(const std::string& id, const NodePtr& node);

    /// Replaces every stand-in under `node`, and returns the height of its tree. A cycle is an InputError.
    int resolve(Node& node, int depth = 0);

private:
    NodePtr find(std::string id) const;

    std::map<std::string, NodePtr> nodes_;
    /// Each node met so far has its height here, which is 0 while it is being resolved.
    std::unordered_map<const Node*, int> heights_;
    /// Of each BSDF and texture, counting a shared one as often as it is used.
    std::unordered_map<const Node*, size_t> parts_;
};

}  // namespace nacre::mitsuba
