#pragma once

#include <optional>

#include "core/scene/description.h"
#include "core/scene/registry.h"

namespace nacre::workbench {

/// Lists the root, and then the BSDFs and phase functions under it. A deep copy has them in the same order.
std::vector<NodePtr> parts_of(const NodePtr& root);

/// A number or a colour of one of those parts.
struct NestedParameter {
    size_t part;
    ParameterSummary summary;
    /// The first is for showing. It is PARAMETER in the root, and ID.PARAMETER under it, where a part's type may stand
    /// for its id. Parts of one type are TYPE_1, TYPE_2 and so on.
    std::vector<std::string> names;
};

std::vector<NestedParameter> numeric_parameters_of(const NodePtr& root);

/// Gives its place in the list, if it is there.
std::optional<size_t> find_parameter(std::span<const NestedParameter> all, const std::string& name);

/// Says that it is not there, and which name is nearest.
std::string no_such_parameter(std::span<const NestedParameter> all, const std::string& name);

}  // namespace nacre::workbench
