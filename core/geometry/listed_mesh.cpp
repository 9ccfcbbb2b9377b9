#include <fmt/format.h>

#include "core/geometry/outline.h"
#include "core/scene/registration.h"

namespace nacre {
namespace {

class ListedMesh final : public PlainMesh {
public:
    struct Settings : Shape::Settings {
        std::span<const float> positions;
        std::span<const float> uvs;
        std::span<const float> triangles;
        Shading shading;

        void declare(Parameters& parameters) {
            parameters.add(positions, "positions", "x, y and z of each vertex").required();
            parameters.add(uvs, "uvs", "u and v of each vertex");
            parameters.add(triangles, "triangles", "three vertices of each, counted from 0", {0, (1 << 24) - 1})
                .required();
            shading.declare(parameters);
            Shape::Settings::declare(parameters);
        }
    };

    explicit ListedMesh(const Settings& settings) : PlainMesh(settings, assemble(settings), settings.shading) {}

private:
    static MeshData assemble(const Settings& settings) {
        const size_t count = settings.positions.size() / 3;
        if (settings.positions.size() % 3 != 0 || settings.triangles.size() % 3 != 0 || settings.triangles.empty())
            throw InputError("its positions and its triangles must come in threes");
        if (!settings.uvs.empty() && settings.uvs.size() != 2 * count)
            throw InputError("it needs two uvs for each position, or none");

        MeshData mesh;
        mesh.reserve_positions(count);
        for (size_t i = 0; i < count; ++i) {
            mesh.positions.push_back(
                {settings.positions[3 * i], settings.positions[3 * i + 1], settings.positions[3 * i + 2]});
            if (!settings.uvs.empty()) mesh.uvs.push_back({settings.uvs[2 * i], settings.uvs[2 * i + 1]});
        }
        mesh.triangles.resize(settings.triangles.size() / 3);
        for (size_t i = 0; i < settings.triangles.size(); ++i) {
            const float index = settings.triangles[i];
            if (index != std::floor(index) || index >= static_cast<float>(count))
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
