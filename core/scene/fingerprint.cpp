#include "core/scene/fingerprint.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <xxhash.h>

#include <functional>
#include <set>
#include <unordered_map>

namespace nacre {
namespace {

/// These are the settings of a render, which a message should name one by one.
bool is_setting(const Node& node) {
    return node.kind == "sensor" || node.kind == "film" || node.kind == "rfilter" || node.kind == "sampler" ||
           node.kind == "integrator";
}

std::string text_of(const Property& property) {
    return property.recipe.empty() ? to_text(property.value) : property.recipe;
}

/// Calls `visit` with each node at the top that is no setting, and the name of its part. Nodes share parts in groups,
/// so that a million shapes do not make a million parts.
void for_each_object(const Node& root, const std::function<void(const std::string&, const Node&)>& visit) {
    const size_t group_size = root.children.size() / 2000 + 1;
    std::map<std::string, size_t> counts;
    for (const Child& child : root.children) {
        const Node& node = *child.node;
        if (is_setting(node)) continue;
        const size_t first = counts[node.kind]++ / group_size * group_size + 1;
        visit(group_size == 1 ? fmt::format("{} number {}", node.kind, first)
                              : fmt::format("{}s {} to {}", node.kind, first, first + group_size - 1),
              node);
    }
}

std::string hash_node(const Node& node, const std::unordered_map<const Node*, std::string>& hashes) {
    std::set<std::string> properties;
    for (const Property& property : node.properties) properties.insert(property.name + "=" + text_of(property));
    std::string text = fmt::format("{}\n{}", node.label(), fmt::join(properties, "\n"));
    for (const Child& child : node.children) text += fmt::format("\n{}:{}", child.name, hashes.at(child.node.get()));
    return hash_bytes(text);
}

}  // namespace

std::string hash_bytes(std::string_view bytes) {
    return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

Fingerprint fingerprint_of(const SceneDescription& description) {
    Fingerprint parts;
    const auto add_properties = [&](const Node& node) {
        for (const Property& property : node.properties) {
            if (property.name != "sample_count" && property.name != "tonemap")
                parts[node.kind + "'s " + property.name] = text_of(property);
        }
    };
    add_properties(*description.root);

    std::unordered_map<const Node*, std::string> hashes;
    for (const NodePtr& node : descendants(*description.root)) {
        hashes[node.get()] = hash_node(*node, hashes);
        if (!is_setting(*node)) continue;
        parts[node->kind] = node->type;
        add_properties(*node);
        for (const Child& child : node->children) {
            if (!is_setting(*child.node)) parts[node->kind + "'s " + child.node->kind] += hashes[child.node.get()];
        }
    }

    for_each_object(*description.root, [&](const std::string& part, const Node& node) {
        parts[part] = hash_bytes(parts[part] + hashes[&node]);
    });
    return parts;
}

PartPlaces places_of(const SceneDescription& description) {
    PartPlaces places;
    for_each_object(*description.root,
                    [&](const std::string& part, const Node& node) { places.emplace(part, node.where); });
    return places;
}

std::optional<std::string> describe_change(const Fingerprint& before, const Fingerprint& now,
                                           const PartPlaces& places) {
    std::vector<std::string> changes;
    for (const auto& [name, value] : now) {
        const auto old = before.find(name);
        if (old == before.end()) {
            changes.push_back(name + " is new");
        } else if (old->second != value) {
            const auto place = places.find(name);
            changes.push_back(name +
                              (place == places.end() || place->second.line <= 0
                                   ? ""
                                   : fmt::format(", at {}:{},", place->second.file, place->second.line)) +
                              " has changed");
        }
    }
    for (const auto& [name, value] : before) {
        if (!now.contains(name)) changes.push_back(name + " is gone");
    }
    if (changes.empty()) return std::nullopt;
    constexpr size_t most_shown = 5;
    if (changes.size() > most_shown) {
        const size_t hidden = changes.size() - most_shown;
        changes.resize(most_shown);
        changes.push_back(fmt::format("and {} more", hidden));
    }
    return fmt::format("{}", fmt::join(changes, "; "));
}

}  // namespace nacre
