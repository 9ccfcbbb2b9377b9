#include "io/mitsuba/reader.h"

#include <fmt/format.h>

#include "core/scene/registry.h"
#include "core/text/words.h"
#include "io/file_assets.h"
#include "io/mitsuba/array_file.h"
#include "io/mitsuba/conventions.h"
#include "io/mitsuba/old_materials.h"
#include "io/mitsuba/old_media.h"
#include "io/mitsuba/references.h"
#include "io/mitsuba/values.h"
#include "io/named_files.h"

namespace nacre::mitsuba {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view object_tags =
    "shape bsdf texture emitter sensor film rfilter sampler integrator medium phase volume subsurface keyframe";
constexpr std::string_view directive_tags = "ref alias default include path";

bool is_one_of(std::string_view tag, std::string_view tags) { return std::ranges::count(split(tags, " "), tag) > 0; }

class Reader {
public:
    Reader(const std::map<std::string, std::string>& defines, Diagnostics& diagnostics)
        : defines_(defines), diagnostics_(diagnostics) {
        for (const auto& [name, value] : defines) definitions_.define(name, value);
    }

    SceneDescription read(const fs::path& path) {
        scene_.folders = {path.parent_path().string()};
        scene_.root->where = {path.string()};
        try {
            read_file(path, *scene_.root);
        } catch (const InputError&) {
            if (missing_files_.empty()) throw;
        }
        // What a missing file would have defined is not worth a message of its own.
        if (!missing_files_.empty()) require_named_files(scene_, missing_files_);
        for (const auto& [name, value] : defines_) {
            if (definitions_.was_used(name)) continue;
            const std::string hint = suggest(name, definitions_.used());
            throw InputError({"-D " + name}, "the scene does not use $" + name + (hint.empty() ? "" : "; " + hint));
        }
        references_.resolve(*scene_.root);
        for (const NodePtr& shape : old_shapes_) blame(shape->where, "", [&] { upgrade_old_boundary(*shape); });
        lift_sensors_from_shapes(*scene_.root);
        warn_of_ignored_media(*scene_.root, diagnostics_);
        for (const NodePtr& node : descendants(*scene_.root)) {
            blame(node->where, "", [&] { translate_node(*node, diagnostics_); });
        }
        return std::move(scene_);
    }

private:
    void read_file(const fs::path& path, Node& parent) {
        const XmlFile file(path);
        const fs::path real = fs::canonical(path);
        if (std::ranges::count(open_files_, real) > 0) throw InputError(path.string() + " includes itself");
        constexpr int most_files = 10000;
        if (++files_read_ > most_files)
            throw InputError(fmt::format("the scene includes files more than {} times", most_files));
        open_files_.push_back(real);
        const Element root(file.root(), file, definitions_);
        const bool outer_is_old = is_old_;
        blame(root.where(), "", [&] {
            if (const auto version = root.find("version")) is_old_ = major_version(*version) < 2;
            if (root.tag() == "scene") {
                read_children(root, parent);
            } else if (is_one_of(root.tag(), object_tags)) {
                read_object(root, parent);
            } else {
                throw InputError(
                    fmt::format("it is not a Mitsuba scene: it starts with <{}>, not <scene>", root.tag()));
            }
        });
        is_old_ = outer_is_old;
        open_files_.pop_back();
    }

    static double major_version(const std::string& version) {
        const auto major = to_number(version.substr(0, version.find('.')));
        if (!major || *major > 3) throw InputError("its version is '" + version + "', and Nacre reads 0.5 to 3");
        return *major;
    }

    void read_children(const Element& element, Node& parent) {
        if (++depth_ > deepest_nesting)
            throw InputError(fmt::format("elements are nested more than {} deep", deepest_nesting));
        for (const Element& child : element.children()) blame(child.where(), "", [&] { read_child(child, parent); });
        --depth_;
    }

    void read_child(const Element& element, Node& parent) {
        const std::string tag = element.tag();
        if (is_one_of(tag, object_tags) || (tag == "spectrum" && element.find("type"))) {
            read_object(element, parent);
        } else if (is_one_of(tag, value_tags)) {
            element.require("name");
            std::string name = unused_name(element, parent);
            if (const auto file = element.find("filename"); file && !find(*file, scene_.folders, element)) return;
            parent.properties.push_back({std::move(name), read_value(element, scene_.folders, diagnostics_),
                                         element.where(), recipe_of(element)});
        } else if (is_one_of(tag, directive_tags)) {
            read_directive(element, parent);
        } else if (tag == "array") {
            element.require("name");
            if (const auto file = find(element.require("filename"),
                                       std::array{element.file().path().parent_path().string()}, element))
                parent.set_array(unused_name(element, parent), read_array(element, *file), element.where());
        } else if (tag == "animation") {
            read_animation(element, parent);
        } else if (tag == "blackbody") {
            read_blackbody(element, parent);
        } else {
            const std::string known = fmt::format("{} {} {}", object_tags, value_tags, directive_tags);
            diagnostics_.report_unknown(element.where(),
                                        fmt::format("unknown element <{}>; {}", tag, suggest(tag, split(known, " "))));
        }
    }

    /// Reading goes on without a file that is missing, so that one run reports them all.
    std::optional<fs::path> find(const std::string& name, std::span<const std::string> folders,
                                 const Element& element) try {
        return find_file(name, folders);
    } catch (const InputError& error) {
        missing_files_.push_back(element.where().prefix(error.what()));
        return std::nullopt;
    }

    /// Mitsuba 0.6's way to give a blackbody, whose temperature may end in K.
    void read_blackbody(const Element& element, Node& parent) const {
        element.allow_only("name temperature scale");
        element.require("name");
        std::string kelvins(trim(element.require("temperature")));
        if (lower_case(kelvins).ends_with('k')) kelvins.pop_back();
        const NodePtr node = make_node("texture", "blackbody", element.where());
        node->set("temperature", parse_number(kelvins), node->where);
        if (const auto scale = element.find("scale")) node->set("scale", parse_number(*scale), node->where);
        parent.children.push_back({unused_name(element, parent), node, node->where});
    }

    /// Mitsuba 0.6's way to give keyframes.
    void read_animation(const Element& element, Node& parent) {
        element.allow_only("name");
        if (unused_name(element, parent) != "to_world" || element.children().empty())
            throw InputError("an <animation> is named to_world, and holds transforms with a time each");
        for (const Element& key : element.children()) {
            blame(key.where(), "", [&] {
                if (key.tag() != "transform") throw InputError("an <animation> holds only transforms");
                key.allow_only("time");
                const Property placement{"to_world", read_transform(key, diagnostics_), key.where(), recipe_of(key)};
                if (parent.find("to_world") == nullptr) parent.properties.push_back(placement);
                Node& keyframe = parent.add("keyframe", "transform");
                keyframe.where = key.where();
                keyframe.properties = {placement, {"time", parse_number(key.require("time")), key.where()}};
            });
        }
    }

    std::string unused_name(const Element& element, const Node& parent) const {
        std::string name = element.find("name").value_or("");
        if (is_old_) name = to_snake_case(name);
        if (name.empty() || parent.kind == "scene" || parent.type == "shapegroup") return name;
        const bool names_a_texture = std::ranges::any_of(
            parent.children, [&](const Child& child) { return child.name == name && child.node->kind == "texture"; });
        if (parent.find(name) != nullptr || names_a_texture) throw InputError("'" + name + "' is given twice");
        return name;
    }

    void read_object(const Element& element, Node& parent) {
        element.allow_only("type id name version");
        const NodePtr node = make_node(element.tag() == "spectrum" ? "texture" : element.tag(), element.require("type"),
                                       element.where());
        // A built-in name in other letters means the same; an outside plugin's name stays as it is.
        if (is_registered(node->kind, lower_case(node->type)) || !is_registered(node->kind, node->type)) {
            node->type = lower_case(node->type);
        }
        node->id = element.find("id").value_or("");
        if (!node->id.empty()) references_.define(node->id, node);
        parent.children.push_back({unused_name(element, parent), node, node->where});
        read_children(element, *node);
        if (is_old_) upgrade_old_node(*node, diagnostics_);
        if (is_old_ && node->kind == "shape") old_shapes_.push_back(node);
        if (node->kind == "bsdf" && (is_old_ || !is_registered("bsdf", node->type)))
            rebuild_old_material(*node, is_old_, diagnostics_);
    }

    void read_directive(const Element& element, Node& parent) {
        const std::string tag = element.tag();
        const fs::path beside = element.file().path().parent_path();
        const auto beside_then_others = [&] {
            std::vector<std::string> folders = scene_.folders;
            std::erase(folders, beside.string());
            folders.insert(folders.begin(), beside.string());
            return folders;
        };
        if (tag == "ref") {
            element.allow_only("id name");
            parent.children.push_back(
                {unused_name(element, parent), References::stand_in(element.require("id")), element.where()});
        } else if (tag == "alias") {
            element.allow_only("id as");
            references_.define(element.require("as"), References::stand_in(element.require("id"), element.where()));
        } else if (tag == "default") {
            element.allow_only("name value");
            if (element.require("name").empty()) throw InputError("a <default> needs a name");
            definitions_.define(element.require("name"), element.require("value"));
        } else if (tag == "path") {
            element.allow_only("value");
            if (const auto folder = find(element.require("value"), beside_then_others(), element))
                scene_.folders.insert(scene_.folders.begin(), *folder);
        } else {
            element.allow_only("filename");
            if (const auto file = find(element.require("filename"), beside_then_others(), element))
                read_file(*file, parent);
        }
    }

    const std::map<std::string, std::string>& defines_;
    Diagnostics& diagnostics_;
    Definitions definitions_;
    References references_;
    SceneDescription scene_;
    std::vector<fs::path> open_files_;
    std::vector<std::string> missing_files_;
    std::vector<NodePtr> old_shapes_;
    int files_read_ = 0;
    bool is_old_ = false;
    int depth_ = 0;
};

}  // namespace

SceneDescription read_scene(const fs::path& path, const std::map<std::string, std::string>& defines,
                            Diagnostics& diagnostics) {
    return Reader(defines, diagnostics).read(path);
}

}  // namespace nacre::mitsuba
