// The shapes that are read from a file.
#include "core/geometry/triangle_mesh.h"
#include "core/scene/registration.h"

namespace nacre {
namespace {

template <MeshFormat Format>
class MeshFile final : public TriangleMesh {
public:
    struct Settings : Shape::Settings {
        std::string_view filename;
        int shape_index = Format == MeshFormat::obj ? -1 : 0;
        bool flip_tex_coords = Format == MeshFormat::obj;
        Shading shading;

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
            shading.declare(parameters);
            Shape::Settings::declare(parameters);
        }
    };

    MeshFile(const Settings& settings, Builder& builder)
        : TriangleMesh(settings, load(settings, builder.assets()), settings.shading) {}

private:
    static MeshData load(const Settings& settings, Assets& assets) {
        MeshData mesh = assets.mesh(settings.filename, Format, settings.shape_index);
        if (settings.flip_tex_coords) {
            for (Vec2& uv : mesh.uvs) uv.y = 1 - uv.y;
        }
        return mesh;
    }
};

const Registration<MeshFile<MeshFormat::obj>> obj("obj", "a Wavefront OBJ mesh; its groups and materials are ignored");
const Registration<MeshFile<MeshFormat::ply>> ply("ply", "a PLY mesh, with its attributes");
const Registration<MeshFile<MeshFormat::serialized>> serialized("serialized", "a mesh in Mitsuba's own format");

}  // namespace
}  // namespace nacre
