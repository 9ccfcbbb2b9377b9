#include "tests/support/bsdfs.h"

#include "core/sampling/warp.h"

namespace nacre::test {

NodePtr bsdf_node(const std::string& spec, const std::vector<NodePtr>& nested) {
    NodePtr node = parse_plugin_spec("bsdf", spec, {spec});
    for (const NodePtr& child : nested) node->children.push_back({"", child, {}});
    return node;
}

}  // namespace nacre::test
