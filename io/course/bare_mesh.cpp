#include "io/course/mtl_materials.h"
#include "io/files.h"
#include "io/mesh/mesh_readers.h"
#include "io/staging.h"

namespace nacre {
namespace {

namespace fs = std::filesystem;

/// With no normals of its own, a mesh of fewer triangles is taken for a solid with edges, and one of more for a scan.
constexpr size_t fewest_smooth_triangles = 900;

SceneDescription stage(const fs::path& path, const Bounds& bounds, bool glows) {
    const SourcePosition where{path.string()};
    SceneDescription scene{make_node("scene", "scene", where), {path.parent_path().string()}};
    // A model with lights of its own is usually a room that is open towards +z.
    add_to_scene(scene, framing_sensor(bounds, glows ? Vec3d{0, 0, 1} : normalize(Vec3d{0.55, 0.35, 1}), where));
    add_to_scene(scene, Draft("integrator", "mis", where));
    if (!glows) add_daylight(scene);
    return scene;
}

/// Gives the texture that shows a mesh's own colours, or null.
NodePtr colours_of(const std::vector<MeshAttribute>& attributes, const SourcePosition& where) {
    NodePtr texture;
    for (const MeshAttribute& attribute : attributes) {
        if (attribute.name != "vertex_color" && attribute.name != "face_color") continue;
        // Colours are for the display: from 0 to 1, or in 8 or 16 bits.
        const float largest = std::ranges::max(attribute.values);
        const Draft stored = Draft("texture", "mesh_attribute", where)
                                 .set("name", attribute.name)
                                 .set("scale", largest > 255 ? 1. / 65535
                                               : largest > 1 ? 1. / 255
                                                             : 1);
        texture = Draft("texture", "remap", where).hold(stored, "source").set("exponent", 2.2);
    }
    return texture;
}

/// Moves a box that lies far from the origin there, and returns that move.
Transform centre(Bounds& bounds, MtlRules rules) {
    const Vec3 middle = bounds.centre();
    if (!rules.is_whole || length(middle) < 100 * bounds.radius()) return {};
    bounds = {bounds.lower - middle, bounds.upper - middle};
    return translation(-Vec3d(middle));
}

}  // namespace

SceneDescription read_bare_obj(const fs::path& path, MtlRules rules, Diagnostics& diagnostics) {
    ObjModel model = ObjModel::read(path.filename().string(), path.parent_path().string(), diagnostics);
    const Transform to_world = centre(model.bounds, rules);
    const NodePtr colours = colours_of(model.attributes, {path.string()});
    SceneDescription scene = stage(path, model.bounds, std::ranges::any_of(model.parts, [&](const Mtl& mtl) {
                                       return !(rules.is_whole ? whole_emission(mtl) : mtl.emission).is_black();
                                   }));
    for (size_t part = 0; part < model.parts.size(); ++part) {
        Draft shape = model.shape_of(part, {path.string()});
        if (!model.has_normals && model.triangles >= fewest_smooth_triangles) shape.set("smoothing", "angle");
        if (rules.is_whole) {
            apply_whole_mtl(shape, model.parts[part], rules, model.painted_parts[part] ? colours : nullptr,
                            scene.folders[0], diagnostics);
        } else {
            apply_mtl(shape, model.parts[part], rules);
        }
        scene.root->children.push_back({"", place(shape, to_world), shape->where});
    }
    return scene;
}

SceneDescription read_bare_ply(const fs::path& path, MtlRules rules) {
    const SourcePosition where{path.string()};
    const MappedFile file(path);
    const MeshData mesh = read_ply(file.bytes(), path);
    Bounds bounds;
    for (const Vec3& position : mesh.positions) bounds.extend(position);

    // A checkpoint of the first release goes on without the colours that it did not know by that name.
    const std::string_view header = file.bytes().substr(0, 1 << 12);
    const bool shows_colours =
        rules.is_whole || header.find(" diffuse_red") == std::string::npos || header.find(" red") != std::string::npos;
    const Paint paint{0.6f, shows_colours ? colours_of(mesh.attributes, where) : nullptr};
    Draft diffuse("bsdf", "diffuse", where);
    paint.apply_to(diffuse, "reflectance");

    Draft shape("shape", "ply", where);
    shape.set("filename", path.filename().string())
        .set("smoothing", mesh.triangles.size() >= fewest_smooth_triangles ? "angle" : "none");
    place(shape, centre(bounds, rules));
    SceneDescription scene = stage(path, bounds, false);
    scene.root->children.push_back({"", shape.hold(Draft("bsdf", "twosided", where).hold(diffuse)), where});
    return scene;
}

}  // namespace nacre
