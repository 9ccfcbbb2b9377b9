#include "io/mitsuba/old_media.h"

#include "core/medium/named_media.h"
#include "core/scene/coercion.h"
#include "core/scene/registry.h"

namespace nacre::mitsuba {
namespace {

Spectrum take_colour(Node& node, std::string_view name) {
    const Spectrum colour = as_colour(node.find(name)->value, {});
    node.remove(name);
    return colour;
}

/// The first release read only such media, and its checkpoints hold their shapes as grey.
bool only_absorbs(const NodePtr& medium) {
    const Property* albedo = medium->find("albedo");
    return medium->type == "homogeneous" && albedo != nullptr && as_colour(albedo->value, {}).is_black();
}

/// Mitsuba 0.6 takes the coefficients that are left out from its skin, and counts a measured material's per decimetre.
void upgrade_homogeneous(Node& node) {
    constexpr float millimetres = 100;
    const auto has = [&](std::string_view name) { return node.find(name) != nullptr; };
    if (has("g") && has("sigma_t") && has("albedo")) {
        const Spectrum sigma_t = take_colour(node, "sigma_t");
        const Spectrum albedo = take_colour(node, "albedo");
        node.set("sigma_a", sigma_t * (1 - albedo), node.where);
        node.set("sigma_s", sigma_t * albedo, node.where);
    }
    if (has("sigma_t") || has("albedo")) return;
    if (!has("g") && has("sigma_a") && has("sigma_s") && as_colour(node.find("sigma_s")->value, {}).is_black()) {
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
    // A medium's own g only reduces its scattering, by the similarity relation.
    if (has("g")) node.set("sigma_s", take_colour(node, "sigma_s") * (1 - take_colour(node, "g")), node.where);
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

void upgrade_old_boundary(Node& shape) {
    if (shape.children_of_kind("bsdf").empty() && shape.children_of_kind("emitter").empty() &&
        !std::ranges::all_of(shape.children_of_kind("medium"), only_absorbs))
        shape.add("bsdf", "null");
}

}  // namespace nacre::mitsuba
