#include "io/mitsuba/writer.h"

#include <fmt/ranges.h>
#include <pugixml.hpp>

#include <array>
#include <map>
#include <set>
#include <sstream>

#include "io/array_assets.h"
#include "io/files.h"
#include "io/mitsuba/array_file.h"

namespace nacre::mitsuba {
namespace {

namespace fs = std::filesystem;

pugi::xml_node add(pugi::xml_node parent, const std::string& tag,
                   std::initializer_list<std::pair<const char*, std::string>> attributes) {
    pugi::xml_node element = parent.append_child(tag.c_str());
    for (const auto& [name, value] : attributes) {
        std::string escaped;
        for (const char letter : value) escaped += letter == '$' ? "\\$" : std::string(1, letter);
        if (!value.empty() || name == std::string_view("value")) element.append_attribute(name) = escaped.c_str();
    }
    return element;
}

std::string spectrum_text(const SpectralCurve& curve) {
    std::string text = curve.points.empty() ? to_text(curve.uniform) : "";
    for (const auto& [nanometres, value] : curve.points)
        text += fmt::format("{}{}:{}", text.empty() ? "" : ", ", nanometres, value);
    return text;
}

void add_property(pugi::xml_node parent, const Property& property) {
    if (const auto* map = std::get_if<Transform>(&property.value)) {
        const auto& [x, y, z, origin] = *map;
        const std::string rows = fmt::format("{} {} {} {}  {} {} {} {}  {} {} {} {}  0 0 0 1", x.x, y.x, z.x, origin.x,
                                             x.y, y.y, z.y, origin.y, x.z, y.z, z.z, origin.z);
        add(add(parent, "transform", {{"name", property.name}}), "matrix", {{"value", rows}});
        return;
    }
    constexpr std::array<const char*, std::variant_size_v<Value>> tags{"float", "boolean",  "string",    "vector",
                                                                       "rgb",   "spectrum", "transform", "string"};
    const auto* curve = std::get_if<SpectralCurve>(&property.value);
    add(parent, tags[property.value.index()],
        {{"name", property.name}, {"value", curve != nullptr ? spectrum_text(*curve) : to_text(property.value)}});
}

std::string text_of(const pugi::xml_document& document) {
    std::ostringstream text;
    document.save(text, "    ", pugi::format_indent | pugi::format_no_declaration);
    return text.str();
}

class Writer {
public:
    /// Arrays go to a file of that name. Without one they are refused.
    explicit Writer(const Node& root, fs::path array_file = {}) : array_file_(std::move(array_file)) {
        for (const Child& child : root.children) ++parents_[child.node.get()];
        for (const NodePtr& node : descendants(root)) {
            for (const Child& child : node->children) ++parents_[child.node.get()];
        }
    }

    /// A node that is shared is written where it is first used.
    void fill(pugi::xml_node element, const Node& node) {
        for (const Property& property : node.properties)
            property.array ? add_array(element, property) : add_property(element, property);
        for (const Child& child : node.children) {
            const Node& inner = *child.node;
            const auto [id, is_new] = ids_.try_emplace(&inner);
            if (is_new && (!inner.id.empty() || parents_[&inner] > 1))
                id->second = unused_id(inner.id.empty() ? inner.type : inner.id);
            if (is_new) {
                fill(add(element, inner.kind, {{"type", inner.type}, {"name", child.name}, {"id", id->second}}), inner);
            } else {
                add(element, "ref", {{"name", child.name}, {"id", id->second}});
            }
        }
    }

    void commit_arrays() {
        if (arrays_) arrays_->commit();
    }

private:
    void add_array(pugi::xml_node parent, const Property& property) {
        if (array_file_.empty())
            throw InputError(property.where, "'" + property.name + "' is an array, which this text cannot hold");
        const memory::Array& array = *property.array;
        const auto [offset, is_new] = offsets_.try_emplace(array.name(), array_bytes_);
        if (!arrays_) arrays_.emplace(array_file_);
        if (is_new) {
            arrays_->write(array_bytes_, memory::bytes_of(array));
            array_bytes_ += memory::bytes_of(array).size();
        }
        add(parent, "array",
            {{"name", property.name},
             {"type", std::string(array_types[array.values().index()])},
             {"shape", fmt::format("{}", fmt::join(array.shape(), " "))},
             {"filename", array_file_.filename().string()},
             {"offset", std::to_string(offset->second)}});
    }

    std::string unused_id(std::string wanted) {
        std::erase(wanted, '$');
        std::string id = wanted;
        while (id.empty() || !taken_.insert(id).second) id = fmt::format("{}-{}", wanted, ++repeats_[wanted] + 1);
        return id;
    }

    fs::path array_file_;
    std::optional<PendingFile> arrays_;
    size_t array_bytes_ = 0;
    std::map<std::string, size_t> offsets_;
    std::map<const Node*, int> parents_;
    std::map<const Node*, std::string> ids_;
    std::set<std::string> taken_;
    std::map<std::string, int> repeats_;
};

}  // namespace

void write_scene(const SceneDescription& scene, const fs::path& path) {
    pugi::xml_document document;
    const pugi::xml_node root = add(document, "scene", {{"version", "3.0.0"}});
    // Each <path> goes before those above it.
    for (auto folder = scene.folders.rbegin(); folder != scene.folders.rend(); ++folder) {
        const fs::path relative = fs::proximate(fs::current_path() / *folder, fs::absolute(path).parent_path());
        if (relative != "." || scene.folders.size() > 1) add(root, "path", {{"value", relative.string()}});
    }
    Writer writer(*scene.root, path.string() + ".arrays");
    writer.fill(root, *scene.root);
    writer.commit_arrays();
    write_file(path, text_of(document));
}

std::string text_of_element(const NodePtr& node) {
    const NodePtr holder = make_node("scene", "scene");
    holder->children.push_back({"", node, {}});
    pugi::xml_document document;
    Writer(*holder).fill(document, *holder);
    return text_of(document);
}

}  // namespace nacre::mitsuba
