#include "app/job/scene_options.h"

#include <fmt/format.h>

#include "core/film/spectral_bands.h"
#include "core/scene/coercion.h"
#include "core/scene/registry.h"
#include "core/text/words.h"
#include "io/mitsuba/conventions.h"
#include "io/mitsuba/curves.h"

namespace nacre {
namespace {

/// Leaves `parent` with this one child of its kind.
Node& replace_children(Node& parent, const NodePtr& node) {
    std::erase_if(parent.children, [&](const Child& child) { return child.node->kind == node->kind; });
    parent.children.push_back({"", node, node->where});
    return *node;
}

Node& child_or(Node& parent, const std::string& kind, const std::string& type) {
    const std::vector<NodePtr> present = parent.children_of_kind(kind);
    if (present.size() > 1) throw InputError(present[1]->where, "only one <" + kind + "> is allowed here");
    return present.empty() ? parent.add(kind, type) : *present[0];
}

/// The node that an option names, which takes over the old one's id and its parameters in `kept`.
NodePtr keeping(const Node& old, const NodePtr& node, std::initializer_list<std::string_view> kept) {
    for (const std::string_view name : kept) {
        const Property* property = old.find(name);
        if (property != nullptr && node->find(name) == nullptr) node->properties.push_back(*property);
    }
    node->id = old.id;
    return node;
}

Node& choose_sensor(Node& root, const std::string& wanted) {
    const std::vector<NodePtr> sensors = root.children_of_kind("sensor");
    if (sensors.empty()) throw InputError(root.where, "the scene has no <sensor>");
    Node& sensor = replace_children(root, sensors[position_of_sensor(sensors, wanted)]);
    // A sensor's own integrator replaces the scene's.
    for (const NodePtr& integrator : sensor.children_of_kind("integrator")) replace_children(root, integrator);
    std::erase_if(sensor.children, [](const Child& child) { return child.node->kind == "integrator"; });
    return sensor;
}

void set_all(Node& node, const std::vector<std::string>& names, const std::string& text, const std::string& option,
             std::string_view form) {
    const std::vector<std::string_view> values = split(text, "xX, ");
    if (values.size() != names.size()) throw InputError({option}, fmt::format("'{}' should be {}", text, form));
    for (size_t i = 0; i < names.size(); ++i) node.set(names[i], Untyped{std::string(values[i])}, {option});
}

void edit_film(Node& film, const SceneOptions& options) {
    const std::vector<std::string> crop{"crop_offset_x", "crop_offset_y", "crop_width", "crop_height"};
    if (!options.size.empty()) {
        set_all(film, {"width", "height"}, options.size, "--size", "WIDTHxHEIGHT, as in 640x480");
        // The scene's crop counts pixels of another size.
        for (const std::string& name : crop) film.remove(name);
    }
    if (!options.bands.empty()) {
        blame({"--aov bands"}, "", [&] { spectral::Bands::parse(options.bands); });
        film.set("bands", options.bands, {"--aov bands"});
    }
    if (options.revision < 3) film.remove("pixel_format");
    if (options.alpha) film.set("transparent", true, {"--alpha"});
    if (!options.clamp.empty()) film.set("clamp", Untyped{options.clamp}, {"--clamp"});
    if (!options.layers.empty()) {
        const Property* own = film.find("layers");
        film.set("layers", own != nullptr ? to_text(own->value) + "," + options.layers : options.layers, {"--aov"});
    }
    if (!options.crop.empty()) {
        set_all(film, crop, options.crop, "--crop", "X,Y,WIDTH,HEIGHT");
        film.where = {"--crop"};
    }
}

void edit_sampler(Node& sensor, const SceneOptions& options) {
    Node* sampler = &child_or(sensor, "sampler", "sobol");
    if (!options.sampler.empty()) {
        sampler = &replace_children(
            sensor,
            keeping(*sampler, parse_plugin_spec("sampler", options.sampler, {"--sampler"}), {"sample_count", "seed"}));
    }
    if (!options.seed.empty()) sampler->set("seed", Untyped{options.seed}, {"--seed"});
    if (sampler->type != "stratified" || sampler->find("strata") != nullptr) return;
    // The fingerprint leaves out the sample count, so the grid that follows from it is spelled out.
    const Property* count = sampler->find("sample_count");
    if (options.strata > 0) {
        sampler->set("strata", static_cast<double>(options.strata), {"--spp"});
    } else if (count != nullptr) {
        sampler->set("strata", count->value, count->where);
    }
}

/// Returns the scene's own.
NodePtr edit_integrator(Node& root, const SceneOptions& options) {
    if (root.children_of_kind("integrator").empty())
        root.add("integrator", "mis").set("transparent_shadows", false, root.where);
    NodePtr own = child_or(root, "integrator", "mis").shared_from_this();
    replace_children(root, edited_integrator(*own, options));
    return own;
}

/// An RGB scene is left with no word of it, so that all ways of asking for one have the same fingerprint.
void choose_colour(Node& root, Node& film, const SceneOptions& options) {
    const Property* own = root.find("spectral");
    const bool is_spectral =
        options.spectral ? *options.spectral
                         : own != nullptr && blame(own->where, "'spectral'", [&] { return as_boolean(own->value); });
    if (is_spectral) return root.set("spectral", true, root.where);
    root.remove("spectral");
    if (!options.bands.empty())
        throw InputError({"--aov bands"}, "only a spectral render has bands, so give --spectral");
    if (options.spectral == false) film.remove("bands");
    mitsuba::fold_constant_spectra(root, options.revision >= 2);
}

/// Pairs such as 400:0.1,700:0.8 are a curve. Any other text is left for its parameter to read.
Value value_from(const std::string& text, const SourcePosition& option) {
    if (std::ranges::count(text, ':') < 2 || !to_number(trim(text.substr(0, text.find(':'))))) return Untyped{text};
    return blame(option, "", [&] { return mitsuba::parse_curve(text); });
}

void set_parameter(const std::vector<NodePtr>& nodes, const std::string& assignment) {
    const SourcePosition option{"--set " + assignment};
    const auto [key, value] = split_assignment(assignment, option);
    // Ids may hold dots, as Blender's do, and parameters never.
    const size_t dot = key.rfind('.');
    if (dot == std::string::npos || dot == 0) throw InputError(option, "it should be ID.PARAMETER=VALUE");
    const std::string id = key.substr(0, dot);
    std::vector<std::string_view> ids;
    for (const NodePtr& node : nodes) {
        if (node->id == id) {
            // One material of a glTF file may have become several nodes.
            for (const NodePtr& twin : nodes) {
                if (twin == node || (twin->id == id && twin->type == "gltf" && node->type == "gltf"))
                    twin->set(key.substr(dot + 1), value_from(value, option), option);
            }
            return;
        }
        if (!node->id.empty()) ids.push_back(node->id);
    }
    throw InputError(option, fmt::format("nothing has the id '{}'{}{}", id, ids.empty() ? "" : "; ", suggest(id, ids)));
}

}  // namespace

std::pair<std::string, std::string> split_assignment(std::string_view text, const SourcePosition& option) {
    const size_t equals = text.find('=');
    if (equals == std::string_view::npos || trim(text.substr(0, equals)).empty()) {
        throw InputError(option, fmt::format("'{}' should be NAME=VALUE", text));
    }
    return {std::string(trim(text.substr(0, equals))), std::string(trim(text.substr(equals + 1)))};
}

NodePtr parse_plugin_spec(const std::string& kind, const std::string& spec, const SourcePosition& option) {
    const std::vector<std::string_view> parts = split(spec, ":");
    const std::string type(parts.empty() ? "" : trim(parts[0]));
    NodePtr node = make_node(kind, is_registered(kind, type) ? type : lower_case(type), option);
    if (kind == "integrator" && !is_registered(kind, node->type)) mitsuba::resolve_integrator_alias(*node);
    for (size_t i = 1; i < parts.size(); ++i) {
        auto [key, value] = split_assignment(parts[i], option);
        node->set(std::move(key), Untyped{std::move(value)}, option);
    }
    return node;
}

size_t position_of_sensor(const std::vector<NodePtr>& sensors, const std::string& wanted) {
    if (wanted.empty()) return 0;
    if (const auto named = std::ranges::find(sensors, wanted, &Node::id); named != sensors.end())
        return named - sensors.begin();
    std::string known;
    for (size_t i = 0; i < sensors.size(); ++i) {
        if (wanted == std::to_string(i) || wanted == fmt::format("@{}", i)) return i;
        known += (i > 0 ? ", " : "") + (sensors[i]->id.empty() ? std::to_string(i) : sensors[i]->id);
    }
    throw InputError({"--camera"}, fmt::format("there is no '{}'; the scene has {}", wanted, known));
}

NodePtr edited_integrator(const Node& own, const SceneOptions& options) {
    NodePtr node = options.integrator.empty()
                       ? std::make_shared<Node>(own)
                       : keeping(own, parse_plugin_spec("integrator", options.integrator, {"--integrator"}),
                                 {"max_depth", "hide_emitters", "transparent_shadows"});
    if (!options.max_depth.empty()) node->set("max_depth", Untyped{options.max_depth}, {"--max-depth"});
    for (const std::string& assignment : options.sets) {
        if (!node->id.empty() && assignment.starts_with(node->id + ".") &&
            assignment.rfind('.', assignment.find('=')) == node->id.size())
            set_parameter({node}, assignment);
    }
    return node;
}

NodePtr apply_options(const SceneOptions& options, SceneDescription& scene) {
    Node& root = *scene.root;
    Node& sensor = choose_sensor(root, options.camera);
    edit_film(child_or(sensor, "film", "hdrfilm"), options);
    edit_sampler(sensor, options);
    NodePtr own_integrator = edit_integrator(root, options);
    choose_colour(root, child_or(sensor, "film", "hdrfilm"), options);
    const std::vector<NodePtr> nodes = descendants(root);
    for (const NodePtr& node : nodes) {
        const bool is_mesh = node->kind == "shape" && (node->find("filename") != nullptr || node->type == "mesh");
        const bool tilts = options.revision > 0 && (node->type == "normalmap" || node->type == "bumpmap");
        if (options.repair_normals && (is_mesh || tilts)) node->set("repair_normals", true, {"--repair-normals"});
    }
    for (const std::string& assignment : options.sets) set_parameter(nodes, assignment);
    return own_integrator;
}

}  // namespace nacre
