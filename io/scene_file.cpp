#include "io/scene_file.h"

#include "core/scene/coercion.h"
#include "core/text/words.h"
#include "io/course/readers.h"
#include "io/files.h"
#include "io/gltf/reader.h"
#include "io/gzip.h"
#include "io/mitsuba/reader.h"
#include "io/mitsuba/xml_file.h"
#include "io/pbrt/reader.h"

namespace nacre {
namespace {

namespace fs = std::filesystem;

std::string_view sniff_xml(const fs::path& path) {
    const mitsuba::XmlFile file(path);
    if (equal_ignoring_case(file.root().name(), "scenefile")) return "brown";
    if (equal_ignoring_case(file.root().name(), "xml")) return "utah";
    for (const pugi::xml_node child : file.root().children()) {
        if (equal_ignoring_case(child.name(), "Cameras") || equal_ignoring_case(child.name(), "Objects")) return "metu";
    }
    return "mitsuba";
}

bool is_xml(const fs::path& path) {
    const MappedFile file(path);
    // Only XML comes in wider encodings.
    const size_t start = file.bytes().find_first_not_of(std::string_view(" \t\r\n\0\xEF\xBB\xBF\xFF\xFE", 10));
    return start != std::string_view::npos && file.bytes()[start] == '<';
}

/// Tells the format from the content.
std::string_view sniff(const fs::path& path) {
    if (is_xml(path)) return sniff_xml(path);
    const MappedFile file(path);
    if (file.bytes().starts_with("glTF")) return "gltf";
    if (is_gzip(file.bytes())) return "pbrt";
    const std::string_view text = trim(utf8_text(file.bytes(), path.string()));
    if (text.starts_with("ply")) return "ply";
    if (text.starts_with('{') &&
        (text.find("\"asset\"") != std::string_view::npos || lower_case(path.extension().string()) == ".gltf"))
        return "gltf";
    if (text.starts_with('{') || text.starts_with("//") || text.starts_with("/*")) return "metu";
    if (pbrt::starts_with_directive(text)) return "pbrt";
    for (const std::string_view line : split(text.substr(0, 1 << 20), "\r\n")) {
        const std::string_view words = trim(line);
        if (words.starts_with('[') && words.ends_with(']')) return "brown";
        if (words.starts_with("v ") || words.starts_with("v\t")) return "obj";
    }
    throw InputError({path.string()}, "it is no scene that Nacre reads: not XML, JSON, INI, glTF, pbrt, OBJ or PLY");
}

struct Request {
    const fs::path& path;
    const std::map<std::string, std::string>& defines;
    Diagnostics& diagnostics;
    bool whole_meshes;

    bool is_on(const std::string& name, bool otherwise = false) const {
        const auto given = defines.find(name);
        return given == defines.end() ? otherwise
                                      : blame({"-D " + name}, "", [&] { return parse_boolean(given->second); });
    }

    MtlRules rules(bool is_exported) const {
        return {is_on("glossy_diffuse", is_exported), is_on("all_diffuse"), is_exported, whole_meshes};
    }
    Tag tags() const { return !is_xml(path) && sniff(path) == "metu" ? Tag::from_json(path) : Tag::from_xml(path); }
};

struct Format {
    std::string_view name;
    SceneDescription (*read)(const Request&);
    /// These are what -D may set. A scene that has its own names has "*".
    std::string_view switches{};
    bool names_its_images = false;
};

SceneDescription read_brown_file(const Request& in) {
    if (!is_xml(in.path) && sniff(in.path) == "brown") return read_brown_job(in.path, in.rules(false), in.diagnostics);
    return read_brown(in.tags(), in.rules(false), in.diagnostics);
}

constexpr auto formats = std::to_array<Format>({
    {"mitsuba", [](const Request& in) { return mitsuba::read_scene(in.path, in.defines, in.diagnostics); }, "*"},
    {"gltf", [](const Request& in) { return gltf::read_scene(in.path, in.is_on("solid_glass"), in.diagnostics); },
     "solid_glass"},
    {"pbrt", [](const Request& in) { return pbrt::read_scene(in.path, {}, in.diagnostics); }},
    {"pbrt-v3", [](const Request& in) { return pbrt::read_scene(in.path, 3, in.diagnostics); }},
    {"pbrt-v4", [](const Request& in) { return pbrt::read_scene(in.path, 4, in.diagnostics); }},
    {"metu", [](const Request& in) { return read_metu(in.tags(), false, in.diagnostics); }, "", true},
    {"ceng477", [](const Request& in) { return read_metu(in.tags(), true, in.diagnostics); }, "", true},
    {"brown", read_brown_file, "glossy_diffuse all_diffuse", true},
    {"utah", [](const Request& in) { return read_utah(in.tags(), in.diagnostics); }},
    {"obj", [](const Request& in) { return read_bare_obj(in.path, in.rules(true), in.diagnostics); },
     "glossy_diffuse all_diffuse"},
    {"ply", [](const Request& in) { return read_bare_ply(in.path, in.rules(false)); }},
});

const Format& format_of(const fs::path& path, const std::string& given) {
    std::array<std::string_view, formats.size()> names;
    std::ranges::transform(formats, names.begin(), &Format::name);
    const std::string name = given.empty() ? std::string(sniff(path)) : given;
    return formats[blame({"--format"}, "", [&] { return as_choice(name, names); })];
}

}  // namespace

SceneDescription read_scene_file(const fs::path& path, const std::string& format,
                                 const std::map<std::string, std::string>& defines, Diagnostics& diagnostics,
                                 bool whole_meshes) {
    const Format& found = format_of(path, format);
    for (const auto& [name, value] : defines) {
        if (found.switches != "*" && std::ranges::count(split(found.switches, " "), name) == 0)
            throw InputError({"-D " + name}, "the scene does not use it");
    }
    return found.read({path, defines, diagnostics, whole_meshes});
}

bool names_its_images(const fs::path& path, const std::string& format) {
    return format_of(path, format).names_its_images;
}

}  // namespace nacre
