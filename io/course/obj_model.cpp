#include "io/course/obj_model.h"

#include <fmt/format.h>

#include "core/text/words.h"
#include "io/file_assets.h"
#include "io/file_guard.h"
#include "io/files.h"
#include "io/mesh/mesh_readers.h"

namespace nacre {
namespace {

namespace fs = std::filesystem;

/// The name from the scene's folder of a file that `owner` names, if it is there. Exporters often leave a path from
/// another machine, so it is also sought beside its owner.
std::optional<std::string> beside(const std::string& owner, std::string name, const std::string& folder) {
    std::ranges::replace(name, '\\', '/');
    for (const fs::path& candidate : {fs::path(name), fs::path(name).filename()}) {
        const fs::path relative = (fs::path(owner).parent_path() / candidate).lexically_normal();
        std::error_code ignored;
        if (fs::is_regular_file(fs::path(folder) / relative, ignored)) return relative.string();
    }
    return std::nullopt;
}

void read_library(const std::string& name, const std::string& folder, std::map<std::string, Mtl>& known,
                  Diagnostics& diagnostics) {
    for (Mtl& mtl : read_mtl(fs::path(folder) / name, &diagnostics)) {
        for (auto& [key, map] : mtl.maps) {
            map.file = beside(name, map.file, folder).value_or(map.file);
            note_input(fs::path(folder) / map.file);
        }
        if (const std::string map = mtl.diffuse_map; !map.empty()) {
            mtl.diffuse_map = beside(name, std::string(trim(map)), folder).value_or("");
            if (mtl.diffuse_map.empty())
                diagnostics.warn(
                    mtl.where, fmt::format("the texture '{}' of '{}' is missing, so its Kd stands in", map, mtl.name));
        }
        known.emplace(mtl.name, mtl);
    }
}

}  // namespace

ObjModel ObjModel::read(const std::string& filename, const std::string& folder, Diagnostics& diagnostics) {
    const fs::path path = find_file(filename, std::array{folder});
    const ObjFile obj = read_obj_with_parts(MappedFile(path).bytes(), path, &diagnostics);
    ObjModel model{filename, {}, {}, obj.mesh.triangles.size(), !obj.mesh.normals.empty(), obj.mesh.attributes};
    std::ranges::replace(model.filename, '\\', '/');
    for (const Vec3& position : obj.mesh.positions) model.bounds.extend(position);
    for (const std::vector<uint32_t>& part : obj.parts) {
        model.painted_parts.push_back(
            !model.attributes.empty() &&
            std::ranges::any_of(obj.mesh.part(part).attributes[0].values, [](float value) { return value != 1; }));
    }

    std::map<std::string, Mtl> known;
    bool lacks_library = false;
    for (const auto& [names, line] : obj.libraries) {
        // One name with spaces, or several.
        const bool is_one = beside(model.filename, names, folder).has_value();
        for (const std::string_view name : split(names, is_one ? "" : " \t")) {
            const auto found = beside(model.filename, std::string(name), folder);
            if (found) read_library(*found, folder, known, diagnostics);
            if (!found)
                diagnostics.warn({path.string(), line},
                                 fmt::format("mtllib '{}' is missing, so its materials are grey", names));
            lacks_library = lacks_library || !found;
        }
    }
    for (const auto& [name, line] : obj.materials) {
        if (!known.contains(name) && !name.empty() && !lacks_library && !obj.libraries.empty())
            diagnostics.warn(
                {path.string(), line},
                fmt::format("usemtl '{}' is in no MTL file, such as '{}', so it is grey", name, obj.libraries[0].name));
        model.parts.push_back(known.contains(name) ? known[name] : Mtl{name, {path.string(), line}});
    }
    return model;
}

Draft ObjModel::shape_of(size_t part, const SourcePosition& where) const {
    return Draft("shape", "obj", where)
        .set("filename", filename)
        .set("material_index", parts.size() > 1 ? static_cast<double>(part) : -1)
        .set("smoothing", "none")
        .set("keep_front", true);
}

}  // namespace nacre
