#include <fmt/format.h>

#include <unordered_map>

#include "core/math/frame.h"
#include "core/text/byte_reader.h"
#include "core/text/words.h"
#include "io/course/metu/context.h"
#include "io/file_assets.h"
#include "io/files.h"

namespace nacre::metu {
namespace {

/// The numbers of a list, from its text or from its binaryFile of records with `width` numbers each.
template <class Stored>
std::vector<double> numbers_of(const Context& context, const Tag& list, size_t width) {
    if (list.attribute("binaryFile").empty()) return list.numbers();
    return blame(list.where, "<" + list.name + ">", [&] {
        const MappedFile file(find_file(list.attribute("binaryFile"), std::array{context.folder}));
        ByteReader reader(file.bytes());
        const size_t count = reader.next<uint32_t>() * width;
        const std::vector<Stored> stored = reader.next_array<Stored>(count);
        return std::vector<double>(stored.begin(), stored.end());
    });
}

class ObjectReader {
public:
    ObjectReader(const Context& context, Materials& materials)
        : context_(context),
          materials_(materials),
          positions_(numbers_of<float>(context, context.root["VertexData"], 3)),
          uvs_(numbers_of<float>(context, context.root["TexCoordData"], 2)),
          first_index_(context.root["ZeroBasedIndexing"].word() == "true" ? 0 : 1) {
        // Meshes come first, since an instance may share an id with one.
        for (const char* kind : {"Mesh", "MeshInstance", "LightMesh"}) {
            for (const Tag* object : context.root["Objects"].all(kind)) bases_.emplace(object->attribute("id"), object);
        }
    }

    std::vector<NodePtr> read() {
        std::vector<NodePtr> shapes;
        for (const Tag& object : context_.root["Objects"].children) {
            context_.expect_only(
                object,
                "Material Transformations Textures MotionBlur Indices Center Radius Point Normal Faces Radiance");
            if (const NodePtr shape = read_object(object)) shapes.push_back(shape);
        }
        return shapes;
    }

private:
    /// An object, with what an instance inherits.
    struct Resolved {
        const Tag* geometry;
        const Tag* material;
        const Tag* textures;
        Transform to_world;
    };

    Resolved resolve(const Tag& object, int depth = 0) const {
        if (!object.is("MeshInstance"))
            return {&object, &object["Material"], &object["Textures"], context_.transform_of(object)};
        const auto base = bases_.find(object.attribute("baseMeshId"));
        if (base == bases_.end()) object.fail("no mesh has the id '" + object.attribute("baseMeshId") + "'");
        if (depth > 1000) object.fail("it is an instance of itself");
        Resolved resolved = resolve(*base->second, depth + 1);
        resolved.to_world =
            context_.transform_of(object) * (object.flag("resetTransform") ? Transform{} : resolved.to_world);
        if (object["Material"]) resolved.material = &object["Material"];
        if (object["Textures"]) resolved.textures = &object["Textures"];
        return resolved;
    }

    size_t checked(double number, size_t count, const Tag& user, std::string_view what) const {
        const double index = number - first_index_;
        if (index != std::floor(index) || index < 0 || index >= static_cast<double>(count))
            user.fail(
                fmt::format("it uses {} {}, but there are {}, counted from {}", what, number, count, first_index_));
        return static_cast<size_t>(index);
    }

    Vec3d vertex(double number, const Tag& user) const {
        if (positions_.size() % 3 != 0)
            context_.diagnostics.warn(context_.root["VertexData"].where,
                                      "the count of numbers in <VertexData> is no multiple of 3: is one missing?");
        const size_t first = 3 * checked(number, positions_.size() / 3, user, "vertex");
        return {positions_[first], positions_[first + 1], positions_[first + 2]};
    }

    Draft listed_mesh(const Tag& faces, bool is_textured) const {
        const std::vector<double> corners = numbers_of<int32_t>(context_, faces, 3);
        if (corners.size() < 3) faces.fail("it needs three vertices at least");
        if (corners.size() % 3 != 0)
            context_.diagnostics.warn(
                faces.where,
                fmt::format("<{}> has {} numbers, which is no whole number of triangles; the rest is ignored",
                            faces.name, corners.size()));
        const double vertex_offset = faces.number_in("vertexOffset", 0);
        const double uv_offset = faces.number_in("textureOffset", 0);
        std::string positions;
        std::string uvs;
        std::string triangles;
        std::unordered_map<double, size_t> renumbered;
        for (const double corner : std::span(corners).first(corners.size() / 3 * 3)) {
            const auto [known, is_new] = renumbered.try_emplace(corner, renumbered.size());
            triangles += fmt::format("{} ", known->second);
            if (!is_new) continue;
            const auto [x, y, z] = Vec3(vertex(corner + vertex_offset, faces));
            positions += fmt::format("{} {} {} ", x, y, z);
            if (!is_textured) continue;
            const size_t first = 2 * checked(corner + uv_offset, uvs_.size() / 2, faces, "texture coordinate");
            uvs += fmt::format("{} {} ", uvs_[first], uvs_[first + 1]);
        }
        Draft mesh = Draft("shape", "mesh", faces.where).set("positions", positions).set("triangles", triangles);
        return is_textured ? mesh.set("uvs", uvs) : mesh;
    }

    bool needs_uvs(const Tag& textures) const {
        return std::ranges::any_of(split(textures.text, whitespace), [&](std::string_view id) {
            return lower_case(Context::find(context_.root["Textures"], "TextureMap", id, textures).attribute("type")) ==
                   "image";
        });
    }

    Draft mesh_of(const Resolved& object) const {
        const Tag& faces = object.geometry->require(object.geometry->is("Triangle") ? "Indices" : "Faces");
        const std::string file = faces.attribute("plyFile");
        Draft mesh = file.empty() ? listed_mesh(faces, needs_uvs(*object.textures))
                                  : Draft("shape", "ply", faces.where).set("filename", file);
        const std::string mode = lower_case(object.geometry->attribute("shadingMode"));
        const bool is_smooth = mode == "smooth";
        if (!is_smooth && !mode.empty() && mode != "flat")
            object.geometry->fail("its shadingMode must be flat or smooth");
        return mesh.set("face_normals", !is_smooth).set("smoothing", "area").set("keep_front", true);
    }

    /// Far enough for a horizon, and near enough for floats.
    Transform plane_of(const Tag& plane) const {
        const Frame frame = Frame::around(Vec3(normalize_or(plane.require("Normal").vector(), {})));
        if (frame.n == Vec3{}) plane["Normal"].fail("it is zero");
        return Transform{Vec3d(frame.s), Vec3d(frame.t), Vec3d(frame.n),
                         vertex(plane.require("Point").number(0), plane["Point"])} *
               scaling({1e7, 1e7, 1e7});
    }

    /// Takes the unit sphere's pole to +y, and its seam to -x.
    Transform sphere_of(const Tag& sphere) const {
        const double radius = std::abs(sphere.require("Radius").number(0));
        return {{-radius, 0, 0},
                {0, 0, radius},
                {0, radius, 0},
                vertex(sphere.require("Center").number(0), sphere["Center"])};
    }

    Finish finish_of(const Tag& object, const Resolved& resolved, bool is_sphere) {
        if (object.is("LightMesh") || object.is("LightSphere")) {
            return {nullptr, Draft("emitter", "area", object.where)
                                 .set("radiance", object.require("Radiance").colour() * context_.unit)
                                 .set("two_sided", !is_sphere)};
        }
        if (!*resolved.material) object.require("Material");
        return materials_.finish(*resolved.material, *resolved.textures, resolved.to_world, is_sphere);
    }

    /// Null for an object with no extent.
    NodePtr read_object(const Tag& object) {
        const bool is_sphere = object.is("Sphere") || object.is("LightSphere");
        const bool is_mesh =
            object.is("Mesh") || object.is("LightMesh") || object.is("MeshInstance") || object.is("Triangle");
        if (!is_sphere && !is_mesh && !object.is("Plane")) object.fail("it is no object of the course");
        const Resolved resolved = resolve(object);
        const Finish finish = finish_of(object, resolved, is_sphere);
        const Transform to_world = resolved.to_world * (is_mesh     ? Transform{}
                                                        : is_sphere ? sphere_of(object)
                                                                    : plane_of(object));
        if (is_sphere && !is_invertible(to_world)) return nullptr;

        Draft shape("shape", is_mesh ? "instance" : is_sphere ? "sphere" : "disk", object.where);
        if (is_mesh && finish.emitter == nullptr && to_world != Transform{} && is_invertible(to_world)) {
            // Instances share memory, and keep solid textures in the object's space.
            NodePtr& group = groups_[{resolved.geometry, finish.bsdf.get()}];
            if (group == nullptr)
                group = Draft("shape", "shapegroup", object.where).hold(mesh_of(resolved).hold(finish.bsdf));
            shape.hold(group);
        } else {
            if (is_mesh) shape = mesh_of(resolved);
            shape.hold(finish.bsdf).hold(finish.emitter);
        }
        place(shape, to_world);

        if (const Tag& blur = object["MotionBlur"]; blur && blur.vector() != Vec3d{}) {
            for (const double time : {0., 1.})
                shape.hold(Draft("keyframe", "transform", blur.where)
                               .set("time", time)
                               .set("to_world", translation(blur.vector() * time) * to_world));
        }
        return shape.named(lower_case(object.name) + object.attribute("id"));
    }

    const Context& context_;
    Materials& materials_;
    std::vector<double> positions_;
    std::vector<double> uvs_;
    int first_index_;
    std::map<std::string, const Tag*> bases_;
    /// The key is a mesh and a material.
    std::map<std::pair<const Tag*, const Node*>, NodePtr> groups_;
};

}  // namespace

std::vector<NodePtr> read_objects(const Context& context, Materials& materials) {
    return ObjectReader(context, materials).read();
}

}  // namespace nacre::metu
