#include "io/course/obj_model.h"

#include <fmt/format.h>

#include "core/text/words.h"
#include "io/file_assets.h"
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
    for (Mtl& mtl : read_mtl(fs::path(folder) / name)) {
        if (const std::string map = mtl.diffuse_map; !map.empty()) {
            mtl.diffuse_map = beside(name, std::string(trim(map)), folder).value_or("");
            if (mtl.diffuse_map.empty())
                diagnostics.warn(
                    mtl.where, fmt::format("the texture '{}' of '{}' is missing, so its Kd stands in", map, mtl.name));
        }
        known.emplace(mtl.name, mtl);
    }
}

bool traces_rays(const Mtl& mtl, MtlRules rules) {
    return mtl.illumination >= 3 && mtl.illumination <= 8 && !rules.all_diffuse;
}

bool is_glass(const Mtl& mtl, MtlRules rules) {
    const bool is_clear = !rules.as_exported || mtl.illumination == 6 || mtl.illumination == 7 || mtl.opacity < 1;
    return traces_rays(mtl, rules) && mtl.index != 1 && is_clear && mtl.emission.is_black();
}

NodePtr opaque_bsdf(const Mtl& mtl, MtlRules rules) {
    const Spectrum specular = min(mtl.specular, 1);
    const bool has_colour = mtl.diffuse.largest() > 0.1f || !mtl.diffuse_map.empty();
    if (traces_rays(mtl, rules) && !(rules.as_exported && (has_colour || specular.is_black())))
        return Draft("bsdf", "mirror", mtl.where).set("reflectance", specular.is_black() ? 1 : specular);

    // The course's milestone shows a mirror or glass in the colour of its Ks.
    const bool is_dulled = rules.all_diffuse && !rules.as_exported && traces_rays(mtl, {}) && mtl.emission.is_black();
    Paint paint{is_dulled ? specular : min(mtl.diffuse, 1)};
    if (!mtl.diffuse_map.empty()) {
        // An OBJ's v is flipped as it is read.
        const auto [across, up] = mtl.map_scale;
        paint.texture =
            Draft("texture", "bitmap", mtl.where)
                .set("filename", mtl.diffuse_map)
                .set("to_uv", translation({mtl.map_offset.x, 1 - up - mtl.map_offset.y, 0}) * scaling({across, up, 1}));
    }
    Draft diffuse("bsdf", "diffuse", mtl.where);
    paint.apply_to(diffuse, "reflectance");
    if (specular.is_black() || rules.all_diffuse || !mtl.emission.is_black()) return diffuse;

    const Draft glossy = Draft("bsdf", "phong", mtl.where).set("reflectance", specular).set("exponent", mtl.exponent);
    if (!rules.glossy_diffuse) return glossy;
    // The two together may not reflect more than all.
    const std::string weight = to_text(1 / std::max((paint.colour + specular).largest(), 1.f));
    return Draft("bsdf", "composite", mtl.where).set("weights", weight + "," + weight).hold(diffuse).hold(glossy);
}

}  // namespace

ObjModel ObjModel::read(const std::string& filename, const std::string& folder, Diagnostics& diagnostics) {
    const fs::path path = find_file(filename, std::array{folder});
    const ObjFile obj = read_obj_with_parts(MappedFile(path).bytes(), path);
    ObjModel model{filename, {}, {}, obj.mesh.triangles.size(), !obj.mesh.normals.empty()};
    std::ranges::replace(model.filename, '\\', '/');
    for (const Vec3& position : obj.mesh.positions) model.bounds.extend(position);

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

void apply_mtl(Draft& shape, const Mtl& mtl, MtlRules rules) {
    const bool glows = !mtl.emission.is_black();
    if (glows) shape.hold(Draft("emitter", "area", mtl.where).set("radiance", mtl.emission));
    if (is_glass(mtl, rules)) {
        shape.hold(Draft("bsdf", "dielectric", mtl.where).named(mtl.name).set("int_ior", mtl.index).set("ext_ior", 1.));
        return;
    }
    rules.all_diffuse = rules.all_diffuse || glows;
    Draft bsdf = Draft("bsdf", "twosided", mtl.where).hold(opaque_bsdf(mtl, rules));
    // Some programs write Tr 1 or d 0 for what is opaque, and nobody exports what cannot be seen.
    if (rules.as_exported && mtl.opacity > 0 && mtl.opacity < 1)
        bsdf = Draft("bsdf", "mask", mtl.where).set("opacity", mtl.opacity).hold(bsdf);
    shape.hold(bsdf.named(mtl.name));
}

}  // namespace nacre
