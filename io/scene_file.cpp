#include "io/scene_file.h"

#include "core/scene/coercion.h"
#include "core/text/words.h"
#include "io/course/readers.h"
#include "io/files.h"
#include "io/mitsuba/reader.h"
#include "io/mitsuba/xml_file.h"

namespace nacre {
namespace {

namespace fs = std::filesystem;

enum class Format { mitsuba, metu, ceng477, brown, utah, obj, ply };
constexpr std::array<std::string_view, 7> format_names{"mitsuba", "metu", "ceng477", "brown", "utah", "obj", "ply"};

enum class Syntax { xml, json, ini, obj, ply };

Syntax syntax_of(const fs::path& path) {
    const MappedFile file(path);
    // Only XML comes in wider encodings.
    const size_t start = file.bytes().find_first_not_of(std::string_view(" \t\r\n\0\xEF\xBB\xBF\xFF\xFE", 10));
    if (start != std::string_view::npos && file.bytes()[start] == '<') return Syntax::xml;
    const std::string_view text = trim(utf8_text(file.bytes(), path.string()));
    if (text.starts_with("ply")) return Syntax::ply;
    if (text.starts_with('{') || text.starts_with("//") || text.starts_with("/*")) return Syntax::json;
    for (const std::string_view line : split(text.substr(0, 1 << 20), "\r\n")) {
        const std::string_view words = trim(line);
        if (words.starts_with('[') && words.ends_with(']')) return Syntax::ini;
        if (words.starts_with("v ") || words.starts_with("v\t")) return Syntax::obj;
    }
    throw InputError({path.string()}, "it is no scene that Nacre reads: not XML, JSON, INI, OBJ or PLY");
}

Format format_of(const fs::path& path, const std::string& given) {
    if (!given.empty())
        return static_cast<Format>(blame({"--format"}, "", [&] { return as_choice(given, format_names); }));
    const Syntax syntax = syntax_of(path);
    if (syntax != Syntax::xml)
        return syntax == Syntax::json  ? Format::metu
               : syntax == Syntax::ini ? Format::brown
               : syntax == Syntax::obj ? Format::obj
                                       : Format::ply;

    const mitsuba::XmlFile file(path);
    if (equal_ignoring_case(file.root().name(), "scenefile")) return Format::brown;
    if (equal_ignoring_case(file.root().name(), "xml")) return Format::utah;
    for (const pugi::xml_node child : file.root().children()) {
        if (equal_ignoring_case(child.name(), "Cameras") || equal_ignoring_case(child.name(), "Objects"))
            return Format::metu;
    }
    return Format::mitsuba;
}

MtlRules rules_of(Format format, const std::map<std::string, std::string>& defines) {
    MtlRules rules{.glossy_diffuse = format == Format::obj, .as_exported = format == Format::obj};
    for (const auto& define : defines) {
        const std::string& name = define.first;
        if ((format != Format::brown && format != Format::obj) || (name != "glossy_diffuse" && name != "all_diffuse"))
            throw InputError({"-D " + name}, "the scene does not use it");
        (name == "all_diffuse" ? rules.all_diffuse : rules.glossy_diffuse) =
            blame({"-D " + name}, "", [&] { return parse_boolean(define.second); });
    }
    return rules;
}

}  // namespace

SceneDescription read_scene_file(const fs::path& path, const std::string& format,
                                 const std::map<std::string, std::string>& defines, Diagnostics& diagnostics,
                                 bool whole_meshes) {
    const Format found = format_of(path, format);
    if (found == Format::mitsuba) return mitsuba::read_scene(path, defines, diagnostics);
    MtlRules rules = rules_of(found, defines);
    rules.is_whole = whole_meshes;
    if (found == Format::obj) return read_bare_obj(path, rules, diagnostics);
    if (found == Format::ply) return read_bare_ply(path, rules);
    const Syntax syntax = syntax_of(path);
    if (found == Format::brown && syntax == Syntax::ini) return read_brown_job(path, rules, diagnostics);

    const Tag root = syntax == Syntax::json ? Tag::from_json(path) : Tag::from_xml(path);
    if (found == Format::brown) return read_brown(root, rules, diagnostics);
    return found == Format::utah ? read_utah(root, diagnostics)
                                 : read_metu(root, found == Format::ceng477, diagnostics);
}

bool names_its_images(const fs::path& path, const std::string& format) {
    const Format found = format_of(path, format);
    return found == Format::metu || found == Format::ceng477 || found == Format::brown;
}

}  // namespace nacre
