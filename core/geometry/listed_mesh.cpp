#include <fmt/format.h>

#include "core/geometry/outline.h"
#include "core/scene/registration.h"

namespace nacre {
namespace {

class ListedMesh final : public PlainMesh {
public:
    struct Settings : Shape::Settings {
        const memory::Array* positions = nullptr;
        const memory::Array* normals = nullptr;
        const memory::Array* uvs = nullptr;
        const memory::Array* triangles = nullptr;
        Shading shading;

        void declare(Parameters& parameters) {
            // A list in a file is read as floats, which count exactly only so far.
            constexpr Range exact{0, (1 << 24) - 1};
            parameters.add(positions, "positions", "x, y and z of each vertex").required();
            parameters.add(normals, "normals", "x, y and z of each vertex's normal");
            parameters.add(uvs, "uvs", "u and v of each vertex");
            parameters.add(triangles, "indices", "another name for triangles", exact);
            parameters.add(triangles, "triangles", "three vertices of each, counted from 0", exact)
                .otherwise("indices")
                .required();
            shading.declare(parameters);
            Shape::Settings::declare(parameters);
        }
    };

    explicit ListedMesh(const Settings& settings) : PlainMesh(settings, assemble(settings), settings.shading) {}

private:
    static size_t rows_in(const memory::Array* array, const std::string& name, size_t columns) try {
        return array == nullptr ? 0 : array->rows_of(columns);
    } catch (const InputError& error) {
        throw InputError(fmt::format("'{}': {}", name, error.what()));
    }

    static Vec3 vector_at(const memory::Array& array, size_t row) {
        return Vec3(Vec3d{array[3 * row], array[3 * row + 1], array[3 * row + 2]});
    }

    static MeshData assemble(const Settings& settings) {
        const size_t count = rows_in(settings.positions, "positions", 3);
        const size_t normals = rows_in(settings.normals, "normals", 3);
        const size_t uvs = rows_in(settings.uvs, "uvs", 2);
        if (uvs > 0 && uvs != count) throw InputError("it needs two uvs for each position, or none");
        if (normals > 0 && normals != count) throw InputError("it needs a normal for each position, or none");
        MeshData mesh;
        mesh.reserve_positions(count);
        for (size_t i = 0; i < count; ++i) mesh.positions.push_back(vector_at(*settings.positions, i));
        for (size_t i = 0; i < normals; ++i) mesh.normals.push_back(vector_at(*settings.normals, i));
        for (size_t i = 0; i < uvs; ++i)
            mesh.uvs.push_back(
                {static_cast<float>((*settings.uvs)[2 * i]), static_cast<float>((*settings.uvs)[2 * i + 1])});

        mesh.triangles.resize(rows_in(settings.triangles, "triangles", 3));
        if (mesh.triangles.empty()) throw InputError("it has no triangles");
        for (size_t i = 0; i < settings.triangles->size(); ++i) {
            const double index = (*settings.triangles)[i];
            if (index != std::floor(index) || index < 0 || index >= static_cast<double>(count))
                throw InputError(
                    fmt::format("a triangle uses vertex {}, but there are {}, counted from 0", index, count));
            mesh.triangles[i / 3][i % 3] = static_cast<uint32_t>(index);
        }
        return mesh;
    }
};

const Registration<ListedMesh> registration("mesh", "triangles that are listed in the scene");

}  // namespace
}  // namespace nacre
