#include "app/bsdf/nested_parameters.h"

#include <fmt/format.h>

#include <map>

#include "app/bsdf/check/specimens.h"
#include "core/text/words.h"

namespace nacre::workbench {
namespace {

void collect(const NodePtr& node, std::vector<NodePtr>& parts) {
    if (std::ranges::count(parts, node) > 0) return;
    if (node->kind == "bsdf" || node->kind == "phase") parts.push_back(node);
    for (const Child& child : node->children) collect(child.node, parts);
}

}  // namespace

std::vector<NodePtr> parts_of(const NodePtr& root) {
    std::vector<NodePtr> parts;
    collect(root, parts);
    return parts;
}

std::vector<NestedParameter> numeric_parameters_of(const NodePtr& root) {
    const std::vector<NodePtr> parts = parts_of(root);
    std::vector<NestedParameter> all;
    std::map<std::string, int> seen;
    for (size_t part = 0; part < parts.size(); ++part) {
        const Node& node = *parts[part];
        std::vector<std::string> prefixes;
        if (part == 0) prefixes.emplace_back();
        if (!node.id.empty()) prefixes.push_back(node.id + ".");
        prefixes.push_back(std::ranges::count(parts, node.type, &Node::type) == 1
                               ? node.type + "."
                               : fmt::format("{}_{}.", node.type, ++seen[node.type]));
        for (const ParameterSummary& summary :
             blame(node.where, "", [&] { return find_plugin(node.kind, node.type).parameters(); })) {
            if (!is_numeric(summary)) continue;
            NestedParameter& parameter = all.emplace_back(NestedParameter{part, summary, prefixes});
            for (std::string& name : parameter.names) name += summary.name;
        }
    }
    return all;
}

std::optional<size_t> find_parameter(std::span<const NestedParameter> all, const std::string& name) {
    const auto found =
        std::ranges::find_if(all, [&](const NestedParameter& one) { return std::ranges::count(one.names, name) > 0; });
    return found == all.end() ? std::nullopt : std::optional<size_t>(found - all.begin());
}

std::string no_such_parameter(std::span<const NestedParameter> all, const std::string& name) {
    std::vector<std::string_view> names;
    for (const NestedParameter& one : all) {
        if (one.summary.name == name) return fmt::format("'{}' is nested; did you mean '{}'?", name, one.names[0]);
        names.push_back(one.names[0]);
    }
    return fmt::format("there is no number or colour '{}'{}{}", name, names.empty() ? "" : "; ", suggest(name, names));
}

}  // namespace nacre::workbench
