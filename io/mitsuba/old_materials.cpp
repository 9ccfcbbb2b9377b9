#include "io/mitsuba/old_materials.h"

#include "core/scene/coercion.h"
#include "core/text/words.h"

namespace nacre::mitsuba {
namespace {

/// Moves a parameter, be it a value or a texture, to another node under a new name. Returns whether it was there.
bool move(Node& from, const std::string& name, Node& to, const std::string& new_name) {
    if (const Property* property = from.find(name)) to.set(new_name, property->value, property->where);
    const auto child = std::ranges::find(from.children, name, &Child::name);
    const bool found = child != from.children.end() || from.find(name) != nullptr;
    if (child != from.children.end()) to.children.push_back({new_name, child->node, child->where});
    from.remove(name);
    return found;
}

void move_or(Node& from, const std::string& name, Node& to, const std::string& new_name, double missing) {
    if (!move(from, name, to, new_name)) to.set(new_name, missing, from.where);
}

/// Mitsuba 0.6 scales a material down to 0.99 where its parts add up to more than 1.
void sum_of_diffuse_and(Node& node, const NodePtr& lobe, Diagnostics& diagnostics) {
    const NodePtr matte = make_node("bsdf", "diffuse", node.where);
    move_or(node, "diffuse_reflectance", *matte, "reflectance", 0.5);
    move_or(node, "specular_reflectance", *lobe, "reflectance", 0.2);
    Spectrum total;
    for (const NodePtr& part : {matte, lobe}) {
        if (const Property* colour = part->find("reflectance")) total += as_colour(colour->value, {});
        if (part->find("reflectance") == nullptr)
            diagnostics.warn(node.where, "where a textured " + node.label() +
                                             " reflects more than 1, Mitsuba 0.6 scales it down, and Nacre does not");
        node.children.push_back({"", part, node.where});
    }
    const std::string weight = to_text(total.largest() > 1 ? 0.99 / total.largest() : 1.0);
    node.type = "composite";
    node.set("weights", weight + "," + weight, node.where);
}

void rebuild_phong(Node& node, Diagnostics& diagnostics) {
    const NodePtr lobe = make_node("bsdf", "phong", node.where);
    move_or(node, "exponent", *lobe, "exponent", 30);
    sum_of_diffuse_and(node, lobe, diagnostics);
}

void rebuild_ward(Node& node, Diagnostics& diagnostics) {
    const NodePtr lobe = make_node("bsdf", "ward", node.where);
    for (const char* name : {"alpha", "alpha_u", "alpha_v"}) move(node, name, *lobe, name);
    if (const Property* variant = node.find("variant")) {
        const std::string name = lower_case(to_text(variant->value));
        if (name == "ward-duer")
            throw InputError(variant->where,
                             "Mitsuba's variant 'ward-duer' is not supported by Nacre: its albedo has no bound");
        lobe->set("variant", name == "ward" ? "original" : name == "balanced" ? "bounded" : name, variant->where);
        node.remove("variant");
    }
    sum_of_diffuse_and(node, lobe, diagnostics);
}

void rebuild_coating(Node& node) {
    const NodePtr layer = make_node("bsdf", "layer", node.where);
    Node& coat = layer->add("bsdf", node.type == "coating" ? "dielectric" : "roughdielectric");
    for (const char* name : {"int_ior", "specular_reflectance", "distribution", "alpha", "sample_visible"})
        move(node, name, coat, name);
    move_or(node, "thickness", *layer, "thickness", 1);
    move(node, "sigma_a", *layer, "sigma_a");
    node.type = "layered";
    node.children.insert(node.children.begin(), {"", layer, node.where});
}

void rebuild_mixture(Node& node) {
    node.type = "composite";
    const Property* given = node.find("weights");
    if (given == nullptr) return;
    std::vector<double> weights;
    double total = 0;
    const std::string list = to_text(given->value);
    for (const std::string_view word : split(list, ",; \t\r\n")) total += weights.emplace_back(parse_number(word));
    std::string text;
    for (const double weight : weights) text += to_text(weight / std::max(total, 1.0)) + " ";
    node.set("weights", text, given->where);
}

}  // namespace

void rebuild_old_material(Node& node, bool is_old_file, Diagnostics& diagnostics) {
    if (node.type == "phong" && is_old_file) rebuild_phong(node, diagnostics);
    if (node.type == "ward" && is_old_file) rebuild_ward(node, diagnostics);
    if (node.type == "coating" || node.type == "roughcoating") rebuild_coating(node);
    if (node.type == "mixturebsdf") rebuild_mixture(node);
}

}  // namespace nacre::mitsuba
