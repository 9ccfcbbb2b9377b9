#include "app/bsdf/check/claims.h"

#include <fmt/format.h>

#include "app/bsdf/nested_parameters.h"
#include "core/scene/coercion.h"

namespace nacre::workbench {
namespace {

constexpr std::array<std::string_view, 5> claim_names{"reciprocal", "conserving", "isotropic", "physical", "lossless"};
constexpr std::array claims{&Traits::reciprocal, &Traits::conserving, &Traits::isotropic, &Traits::physical,
                            &Traits::lossless};

}  // namespace

Traits traits_of(const Node& node, std::span<const std::string> overrides) {
    Traits traits = find_plugin(node.kind, node.type).traits;
    for (const NodePtr& child : node.children_of_kind(Material::kind)) {
        const Traits part = traits_of(*child, {});
        for (bool Traits::* claim : claims) traits.*claim = traits.*claim && part.*claim;
    }
    for (const std::string& text : overrides) {
        const size_t equals = text.find('=');
        blame({"--trait"}, "", [&] {
            traits.*claims[as_choice(text.substr(0, equals), claim_names)] =
                equals == std::string::npos || as_boolean(text.substr(equals + 1));
        });
    }
    return traits;
}

NodePtr whitened(const Node& node) {
    NodePtr white = node.deep_copy();
    const std::vector<NodePtr> parts = parts_of(white);
    for (const auto& [part, summary, names] : numeric_parameters_of(white)) {
        if (summary.type == "colour" && summary.range.lowest == 0 && summary.range.highest == 1 &&
            summary.name != "opacity")
            parts[part]->set(summary.name, 1.0, {});
    }
    return white;
}

std::string reason_to_skip(Law law, const Node& node, const Traits& traits, Lobe lobes) {
    if (node.kind != Material::kind && law != Law::normalisation && law != Law::sampling && law != Law::variance)
        return "a phase function depends on the angle alone";
    constexpr std::array guarded{Law::reciprocity, Law::energy, Law::isotropy, Law::transport, Law::lossless};
    if (const auto i = static_cast<size_t>(std::ranges::find(guarded, law) - guarded.begin());
        i < guarded.size() && !(traits.*claims[i])) {
        return fmt::format("{} the trait {}; --trait {} tests it",
                           node.children_of_kind(Material::kind).empty() ? "it does not claim" : "it or a part lacks",
                           claim_names[i], claim_names[i]);
    }
    if (has(lobes, Lobe::stochastic) && law != Law::weights && law != Law::transport)
        return "its value is a random estimate, which only weights and transport test, by its mean";
    if (!has(lobes, Lobe::smooth)) return "it has only mirror or clear lobes, which have no density";
    return "the ends of a range are tested only for finite and energy";
}

}  // namespace nacre::workbench
