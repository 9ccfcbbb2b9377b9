// The shapes that are read from a file.
#include "core/geometry/outline.h"
#include "core/scene/registration.h"

namespace nacre {
namespace {

template <MeshFormat Format>
class MeshFile final : public PlainMesh {
public:
    struct Settings : Shape::Settings {
        std::string_view filename;
        int shape_index = Format == MeshFormat::obj ? -1 : 0;
        bool flip_tex_coords = Format == MeshFormat::obj;
        Shading shading;
        float fit = 0;

        void declare(Parameters& parameters) {
            parameters.add(filename, "filename", "the mesh").required();
            if (Format == MeshFormat::serialized) {
                parameters.add(shape_index, "shape_index", "which of the file's meshes", at_least(0));
            } else {
                parameters.add(flip_tex_coords, "flip_tex_coords", "replaces v by 1 - v");
            }
            if (Format == MeshFormat::obj)
                parameters.add(shape_index, "material_index",
                               "takes only the faces of one usemtl, by the order of first use from 0; -1 takes all",
                               at_least(-1));
            parameters.add(
                fit, "fit",
                "after to_world, scales its longest side to this and stands it on the origin, with y up; 0 does not",
                at_least(0));
            shading.declare(parameters);
            Shape::Settings::declare(parameters);
        }
    };

    MeshFile(const Settings& settings, Builder& builder)
        : PlainMesh(unplaced(settings), load(settings, builder.assets()), settings.shading) {
        Bounds box;
        for (const Vec3& position : std::span(data().positions).first(data().positions.size() - 1))
            box.extend(position);
        const float edge =
            max_component(box.upper - box.lower) / std::sqrt(static_cast<float>(data().triangles.size()));
        if (unit_roundoff * max_component(abs(box.centre())) > 0.02f * edge) {
            builder.diagnostics().warn(
                {std::string(settings.filename)},
                "it lies so far from the origin that rounding bends its faces; bring it nearer with its own to_world");
        }
    }

private:
    static Shape::Settings unplaced(const Settings& settings) {
        Shape::Settings shape = static_cast<const Shape::Settings&>(settings);
        if (settings.fit > 0) shape.to_world = {};
        return shape;
    }

    static void fit(MeshData& mesh, const Settings& settings) {
        mesh.transform(settings.to_world);
        Bounds box;
        for (const Vec3& position : mesh.positions) box.extend(position);
        const double longest = max_component(box.upper - box.lower);
        if (!(longest > 0)) return;
        mesh.transform(scaling(Vec3d{1, 1, 1} * (settings.fit / longest)) *
                       translation(-Vec3d{box.centre().x, box.lower.y, box.centre().z}));
    }

    static MeshData load(const Settings& settings, Assets& assets) {
        MeshData mesh = assets.mesh(settings.filename, Format, settings.shape_index);
        if (settings.flip_tex_coords) {
            for (Vec2& uv : mesh.uvs) uv.y = 1 - uv.y;
        }
        if (settings.fit > 0) fit(mesh, settings);
        return mesh;
    }
};

const Registration<MeshFile<MeshFormat::obj>> obj("obj", "a Wavefront OBJ mesh; its groups and materials are ignored");
const Registration<MeshFile<MeshFormat::ply>> ply("ply", "a PLY mesh, with its attributes");
const Registration<MeshFile<MeshFormat::serialized>> serialized("serialized", "a mesh in Mitsuba's own format");

}  // namespace
}  // namespace nacre
