#include "io/mitsuba/conventions.h"

#include <fmt/format.h>

#include "core/scene/coercion.h"
#include "core/scene/registry.h"
#include "core/text/words.h"
#include "io/mitsuba/old_media.h"

namespace nacre::mitsuba {
namespace {

bool is_one_of(std::string_view word, std::string_view list) { return std::ranges::count(split(list, " "), word) > 0; }

bool is_capital(char letter) { return letter >= 'A' && letter <= 'Z'; }

void rename(Node& node, std::string_view from, std::string_view to) {
    for (Property& property : node.properties) {
        if (property.name == from) property.name = to;
    }
    for (Child& child : node.children) {
        if (child.name == from) child.name = to;
    }
}

/// Parameters that change only Mitsuba's noise or speed.
void drop(Node& node, std::string_view names) {
    for (const std::string_view name : split(names, " ")) node.remove(name);
}

/// Parameters whose effect is slight, or is not on the light in the picture.
void drop_with_warning(Node& node, std::string_view names, Diagnostics& diagnostics) {
    for (const std::string_view name : split(names, " ")) {
        const Property* property = node.find(name);
        if (property == nullptr) continue;
        diagnostics.warn(property->where, fmt::format("the {}'s '{}' is ignored", node.kind, name));
        node.remove(name);
    }
}

std::string word_in(const Node& node, std::string_view name) {
    const Property* property = node.find(name);
    return property == nullptr ? "" : lower_case(to_text(property->value));
}

double take_number(Node& node, std::string_view name, double missing) {
    const Property* property = node.find(name);
    if (property == nullptr) return missing;
    const double number =
        blame(property->where, property->name, [&] { return parse_number(as_string(property->value)); });
    node.remove(name);
    return number;
}

void upgrade_texture(Node& node, Diagnostics& diagnostics) {
    const double both = take_number(node, "uvscale", 1);
    const Transform to_uv = scaling({take_number(node, "uscale", both), take_number(node, "vscale", both), 1}) *
                            translation({take_number(node, "uoffset", 0), take_number(node, "voffset", 0), 0});
    if (to_uv != Transform{}) node.set("to_uv", to_uv, node.where);
    // Mip-mapping only stands in for the samples that converge to the same picture without it.
    if (is_one_of(word_in(node, "filter_type"), "trilinear ewa")) drop_with_warning(node, "filter_type", diagnostics);
    drop(node, "max_anisotropy cache");
    if (node.type == "scale" && !is_registered(node.kind, node.type)) {
        node.type = "remap";
        for (Child& child : node.children) {
            if (child.name != "scale") child.name = "source";
        }
        rename(node, "value", "source");
    }
    // The fingerprints of released checkpoints have two equal modes as one.
    if (const std::string mode = word_in(node, "wrap_mode_u"); !mode.empty() && mode == word_in(node, "wrap_mode_v")) {
        drop(node, "wrap_mode wrap_mode_v");
        rename(node, "wrap_mode_u", "wrap_mode");
    }
}

/// Mitsuba 0.6's sky has y up and north along -z.
void upgrade_sky(Node& node) {
    const Property* turn = node.find("to_world");
    node.set(
        "to_world",
        (turn != nullptr ? as_transform(turn->value) : Transform{}) * Transform{{0, 0, 1}, {-1, 0, 0}, {0, 1, 0}, {}},
        node.where);
    if (node.find("albedo") == nullptr && node.children.empty()) node.set("albedo", 0.2, node.where);
    const double scale = take_number(node, "scale", 1);
    if (node.type != "sky") node.set("sun_scale", take_number(node, "sun_scale", scale), node.where);
    if (node.type != "sun") node.set("sky_scale", take_number(node, "sky_scale", scale), node.where);
    if (node.find("sun_radius_scale") != nullptr)
        node.set("sun_aperture", std::max(0.5358 * take_number(node, "sun_radius_scale", 1), 0.01), node.where);
    if (word_in(node, "stretch") == "1") node.remove("stretch");
    if (word_in(node, "extend") == "false") node.remove("extend");
}

/// In RGB these are constants, the same as a reflectance and as light.
void translate_spectrum(Node& node) {
    if (const std::vector<NodePtr> inner = node.children_of_kind("texture"); node.type == "d65" && inner.size() == 1) {
        node = *inner[0];
        return;
    }
    const double scale = node.type == "d65" ? take_number(node, "scale", 1) : 1;
    rename(node, "color", "value");
    drop(node, "unbounded wavelength_min wavelength_max lambda_min lambda_max");
    const Property* value = node.find("value");
    if (node.type == "d65")
        node.set("value", (value != nullptr ? as_colour(value->value, {}) : 1) * static_cast<float>(scale), node.where);
    node.type = "rawconstant";
}

/// Mitsuba checks none of these. Past Nacre's limit most of them would give negative light.
void limit_principled(Node& node, Diagnostics& diagnostics) {
    for (const ParameterSummary& parameter : find_plugin(node.kind, node.type).parameters()) {
        const Property* property = node.find(parameter.name);
        const double* number = property != nullptr ? std::get_if<double>(&property->value) : nullptr;
        if (number == nullptr || *number <= parameter.range.highest) continue;
        diagnostics.warn(property->where, fmt::format("{}: '{}' is taken as {}, the most that it can be", node.label(),
                                                      parameter.name, parameter.range.highest));
        node.set(parameter.name, parameter.range.highest, property->where);
    }
}

void translate_integrator(Node& node, Diagnostics& diagnostics) {
    if (node.type == "moment") {
        const std::vector<NodePtr> inner = node.children_of_kind("integrator");
        if (inner.size() != 1) throw InputError("a moment integrator must hold exactly one other");
        node = *inner[0];
        return;
    }
    if (is_one_of(node.type, "volpathmis volpath_simple") && !is_registered(node.kind, node.type)) {
        node.type = "volpath";
        drop(node, "use_spectral_mis");
    }
    drop(node, "rr_depth block_size samples_per_pass");
    drop_with_warning(node, "strict_normals", diagnostics);
    if (node.type == "direct") drop(node, "shading_samples emitter_samples bsdf_samples");
    if (is_one_of(node.type, "bdpt sppm ptracer")) drop(node, "light_image sample_direct granularity");
    if (is_one_of(node.type, "path direct volpath ptracer") && node.find("transparent_shadows") == nullptr)
        node.set("transparent_shadows", node.type == "volpath", node.where);
    if (node.type == "ao" && node.find("ray_length") != nullptr)
        node.set("radius", std::max(take_number(node, "ray_length", 0), 0.0), node.where);
    resolve_integrator_alias(node);
}

/// Mitsuba 0.6's settings for 8-bit images. Converted scenes often keep them on an hdrfilm.
void translate_display(Node& node, Diagnostics& diagnostics) {
    const bool is_given =
        node.find("gamma") != nullptr || node.find("exposure") != nullptr || node.find("tonemap_method") != nullptr;
    const bool is_reinhard = word_in(node, "tonemap_method") == "reinhard";
    const double gamma = std::max(take_number(node, "gamma", 0), 0.0);
    const double exposure = take_number(node, "exposure", 0);
    const double key = take_number(node, "key", 0.18);
    node.remove("tonemap_method");
    drop_with_warning(node, "burn", diagnostics);
    if (!is_given || node.find("tonemap") != nullptr) return;
    node.set("tonemap",
             is_reinhard ? fmt::format("reinhard:key={}:burn=0:gamma={}", key, gamma)
                         : fmt::format("srgb:gamma={}:exposure={}", gamma, exposure),
             node.where);
}

void translate_film(Node& node, Diagnostics& diagnostics) {
    drop_with_warning(node, "banner high_quality_edges attach_log", diagnostics);
    if (node.type == "hdrfilm") translate_display(node, diagnostics);
    if (const std::string type = word_in(node, "component_format");
        !type.empty() && !is_one_of(type, "float16 float32")) {
        diagnostics.warn(
            node.find("component_format")->where,
            "the film's component_format '" + type + "' is neither float16 nor float32, so floats are written");
    }
    const std::string format = word_in(node, "pixel_format");
    if (format == "rgba") return;
    if (!format.empty() && format != "rgb") {
        throw InputError(node.find("pixel_format")->where,
                         "Mitsuba's pixel_format '" + format + "' is not supported by Nacre, which writes rgb or rgba");
    }
    node.remove("pixel_format");
}

}  // namespace

std::string to_snake_case(std::string_view name) {
    std::string result;
    for (size_t i = 0; i < name.size(); ++i) {
        if (i > 0 && is_capital(name[i]) && !is_capital(name[i - 1]) && name[i - 1] != '_') result += '_';
        result += name[i];
    }
    return result.size() == 1 ? result : lower_case(result);
}

bool is_constant_spectrum(std::string_view type) { return is_one_of(type, "srgb uniform d65"); }

void fold_constant_spectra(const Node& root, bool keeps_scales) {
    for (const NodePtr& node : descendants(root)) {
        if (keeps_scales && node->type == "d65" && node->find("scale") != nullptr && !node->children.empty()) continue;
        if (node->kind == "texture" && is_constant_spectrum(node->type) &&
            find_plugin(node->kind, node->type).library.empty())
            blame(node->where, "", [&] { translate_spectrum(*node); });
    }
}

void upgrade_old_node(Node& node, Diagnostics& diagnostics) {
    if (node.kind == "texture") upgrade_texture(node, diagnostics);
    if (node.kind == "bsdf" && is_one_of(node.type, "diffuse roughdiffuse"))
        rename(node, "diffuse_reflectance", "reflectance");
    if (node.kind == "bsdf" && node.type == "difftrans") rename(node, "diffuse_transmittance", "transmittance");
    if (node.kind == "emitter" && is_one_of(node.type, "sunsky sun sky") &&
        find_plugin(node.kind, node.type).library.empty())
        upgrade_sky(node);
    upgrade_old_medium(node);
    if (node.kind == "film" && node.type == "ldrfilm") node.type = "hdrfilm";
    if (node.kind == "film")
        std::erase_if(node.properties, [](const Property& property) { return property.name.starts_with("metadata["); });
    if (node.kind == "bsdf" && node.type == "bump" && !is_registered(node.kind, node.type)) node.type = "bumpmap";
    if (node.kind == "bsdf" && node.type == "normalmap") {
        for (Child& child : node.children) {
            if (child.node->kind == "texture") child.name = "normalmap";
        }
    }
    if (node.kind == "shape" && node.type == "obj") {
        if (word_in(node, "load_materials") == "false" || !node.children.empty()) node.remove("load_materials");
        if (word_in(node, "shape_index") == "-1") node.remove("shape_index");
    }
    if (node.kind == "rfilter" && node.type == "box" && word_in(node, "radius") == "0.5") node.remove("radius");
}

void resolve_integrator_alias(Node& node) {
    if (node.type == "direct" && node.find("max_depth") == nullptr) node.set("max_depth", 2.0, node.where);
    if (is_one_of(node.type, "path direct volpath")) node.type = "mis";
    if (node.type != "ptracer") return;
    node.type = "bdpt";
    node.set("strategies", std::string("light"), node.where);
}

void lift_sensors_from_shapes(Node& root) {
    for (const NodePtr& shape : root.children_of_kind("shape")) {
        for (const NodePtr& sensor : shape->children_of_kind("sensor")) {
            std::erase_if(shape->children, [&](const Child& child) { return child.node == sensor; });
            sensor->children.push_back({"", shape, shape->where});
            root.children.push_back({"", sensor, sensor->where});
        }
    }
}

void warn_of_ignored_media(const Node& root, Diagnostics& diagnostics) {
    const std::vector<NodePtr> nodes = descendants(root);
    if (std::ranges::count(nodes, "medium", &Node::kind) == 0) return;
    for (const NodePtr& node : nodes) {
        if (node->kind != "integrator" || !is_one_of(node->type, "path direct")) continue;
        diagnostics.warn(node->where,
                         "Mitsuba's '" + node->type + "' ignores media, but here they count, as under 'volpath'");
    }
}

void translate_node(Node& node, Diagnostics& diagnostics) {
    if (node.kind == "integrator") translate_integrator(node, diagnostics);
    if (node.kind == "film") translate_film(node, diagnostics);
    if (node.kind == "bsdf" && is_one_of(node.type, "principled principledthin")) limit_principled(node, diagnostics);
    if (node.kind == "sampler" && is_one_of(node.type, "multijitter orthogonal ldsampler halton hammersley sobol")) {
        node.type = "sobol";
        drop(node, "jitter strength dimension scramble");
    }
}

}  // namespace nacre::mitsuba
