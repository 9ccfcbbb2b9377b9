#include "io/mitsuba/old_media.h"

#include "core/medium/named_media.h"
#include "core/scene/coercion.h"
#include "core/scene/registry.h"

namespace nacre::mitsuba {
namespace {

/// Mitsuba 0.6 takes the coefficients that are left out from its skin, and counts a measured material's per decimetre.
void upgrade_homogeneous(Node& node) {
    constexpr float millimetres = 100;
    const auto has = [&](std::string_view name) { return node.find(name) != nullptr; };
    if (const Property* g = node.find("g"); g != nullptr && node.children_of_kind("phase").empty()) {
        node.add("phase", "hg").properties = {*g};
        node.remove("g");
    }
    if (has("sigma_t") || has("albedo")) return;
    if (has("sigma_a") && has("sigma_s") && as_colour(node.find("sigma_s")->value, {}).is_black()) {
        // Checkpoints of the first release hold a medium that only absorbs in this form.
        node.remove("sigma_s");
        std::ranges::find(node.properties, "sigma_a", &Property::name)->name = "sigma_t";
        node.set("albedo", 0.0, node.where);
        return;
    }
    if (has("material") && (has("sigma_a") || has("sigma_s"))) return;
    const media::NamedMedium& named =
        media::named_medium(has("material") ? as_string(node.find("material")->value) : "skin1");
    node.remove("material");
    if (!has("sigma_a")) node.set("sigma_a", named.sigma_a * millimetres, node.where);
    if (!has("sigma_s")) node.set("sigma_s", named.sigma_s * millimetres, node.where);
}

void upgrade_mixture(Node& node) {
    const Property* property = node.find("weights");
    const std::vector<float> weights = property != nullptr ? as_list(property->value, {}) : std::vector<float>();
    if (weights.size() != 2 || std::abs(weights[0] + weights[1] - 1) > 1e-3f)
        throw InputError("Nacre reads a mixturephase of two whose weights sum to 1; nest a blendphase for more");
    node.type = "blendphase";
    node.remove("weights");
    node.set("weight", double{weights[1]}, node.where);
}

}  // namespace

void upgrade_old_medium(Node& node) {
    if (node.kind == "medium" && node.type == "homogeneous") upgrade_homogeneous(node);
    if (node.kind == "medium" && node.type == "heterogeneous") {
        for (Child& child : node.children) {
            if (child.name == "density") child.name = "sigma_t";
        }
    }
    if (node.kind == "phase" && node.type == "mixturephase" && !is_registered(node.kind, node.type))
        upgrade_mixture(node);
    if (node.kind == "volume" && node.type == "gridvolume") {
        for (const char* name : {"use_grid_bbox", "voxels_on_faces"}) {
            if (node.find(name) == nullptr) node.set(name, true, node.where);
        }
    }
    if (node.kind == "volume" && node.type == "volcache") {
        const std::vector<NodePtr> inner = node.children_of_kind("volume");
        if (inner.size() != 1 || node.find("to_world") != nullptr)
            throw InputError("Nacre reads a volcache that holds one volume, and has no toWorld of its own");
        node = *inner[0];
    }
}

}  // namespace nacre::mitsuba
