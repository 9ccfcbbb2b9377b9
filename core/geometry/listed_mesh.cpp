#include <fmt/format.h>

#include <numeric>
#include <unordered_map>

#include "core/geometry/loop_subdivision.h"
#include "core/geometry/outline.h"
#include "core/scene/registration.h"

namespace nacre {
namespace {

size_t rows_in(const memory::Array& array, std::string_view name, size_t columns) try {
    return array.rows_of(columns);
} catch (const InputError& error) {
    throw InputError(fmt::format("'{}': {}", name, error.what()));
}

std::vector<Triangle> triangles_of(const memory::Array& indices, size_t vertices) {
    std::vector<Triangle> triangles(rows_in(indices, "triangles", 3));
    if (triangles.empty()) throw InputError("it has no triangles");
    const auto copy = [&](const auto& values) {
        for (size_t i = 0; i < values.size(); ++i) {
            const double index = values[i];
            if (!(index >= 0 && index < static_cast<double>(vertices)) || index != static_cast<uint32_t>(index))
                throw InputError(
                    fmt::format("a triangle uses vertex {}, but there are {}, counted from 0", index, vertices));
            triangles[i / 3][i % 3] = static_cast<uint32_t>(index);
        }
    };
    std::visit(copy, indices.values());
    return triangles;
}

/// Lists the vertices to keep. Many meshes may share one long array, so a mesh that uses little of it is renumbered,
/// and takes time and memory only for its own part.
std::vector<uint32_t> vertices_to_keep(std::vector<Triangle>& triangles, size_t vertices) {
    std::vector<uint32_t> used;
    if (vertices <= 3 * triangles.size()) {
        used.resize(vertices);
        std::iota(used.begin(), used.end(), 0);
        return used;
    }
    std::unordered_map<uint32_t, uint32_t> numbers;
    for (Triangle& triangle : triangles) {
        for (uint32_t& vertex : triangle) {
            const auto [known, is_new] = numbers.try_emplace(vertex, static_cast<uint32_t>(used.size()));
            if (is_new) used.push_back(vertex);
            vertex = known->second;
        }
    }
    return used;
}

class ListedMesh final : public PlainMesh {
public:
    struct Settings : Shape::Settings {
        const memory::Array* positions = nullptr;
        const memory::Array* normals = nullptr;
        const memory::Array* uvs = nullptr;
        const memory::Array* tangents = nullptr;
        const memory::Array* colors = nullptr;
        const memory::Array* alphas = nullptr;
        const memory::Array* second_uvs = nullptr;
        const memory::Array* triangles = nullptr;
        int loop_levels = -1;
        Shading shading;

        void declare(Parameters& parameters) {
            // A list in a file is read as floats, which count exactly only so far.
            constexpr Range exact{0, (1 << 24) - 1};
            parameters.add(positions, "positions", "x, y and z of each vertex").required();
            parameters.add(normals, "normals", "x, y and z of each vertex's normal");
            parameters.add(uvs, "uvs", "u and v of each vertex");
            parameters.add(tangents, "tangents", "x, y, z and glTF's sign of each vertex's tangent");
            parameters.add(colors, "colors", "three of each vertex: the attribute vertex_color");
            parameters.add(alphas, "alphas", "one of each vertex: the attribute vertex_alpha");
            parameters.add(second_uvs, "second_uvs", "two of each vertex: the attribute vertex_uv");
            parameters.add(triangles, "indices", "another name for triangles", exact);
            parameters.add(triangles, "triangles", "three vertices of each, counted from 0", exact)
                .otherwise("indices")
                .required();
            parameters.add(
                loop_levels, "loop_levels",
                "steps of Loop subdivision, which end on the limit surface and keep only positions; -1 is none",
                {-1, 12});
            shading.declare(parameters);
            Shape::Settings::declare(parameters);
        }
    };

    explicit ListedMesh(const Settings& settings) : PlainMesh(settings, assemble(settings), settings.shading) {}

private:
    static MeshData assemble(const Settings& settings) {
        const size_t count = rows_in(*settings.positions, "positions", 3);
        MeshData mesh;
        mesh.triangles = triangles_of(*settings.triangles, count);
        const std::vector<uint32_t> used = vertices_to_keep(mesh.triangles, count);
        using Row = std::array<float, 4>;
        const auto for_each_row = [&](const memory::Array* array, std::string_view name, size_t columns, auto take) {
            if (array == nullptr || array->size() == 0) return;
            if (const size_t rows = rows_in(*array, name, columns); rows != count)
                throw InputError(
                    fmt::format("'{}' needs {} numbers for each of the {} positions, or none, and has them for {}",
                                name, columns, count, rows));
            const auto copy = [&](const auto& values) {
                for (const size_t vertex : used) {
                    Row row{};
                    for (size_t i = 0; i < columns; ++i) row[i] = static_cast<float>(values[vertex * columns + i]);
                    take(row);
                }
            };
            std::visit(copy, array->values());
        };
        const auto vector = [](const Row& row) { return Vec3{row[0], row[1], row[2]}; };
        mesh.reserve_positions(used.size());
        for_each_row(settings.positions, "positions", 3,
                     [&](const Row& row) { mesh.positions.push_back(vector(row)); });
        for_each_row(settings.normals, "normals", 3, [&](const Row& row) { mesh.normals.push_back(vector(row)); });
        for_each_row(settings.uvs, "uvs", 2, [&](const Row& row) { mesh.uvs.push_back({row[0], row[1]}); });
        for_each_row(settings.tangents, "tangents", 4,
                     [&](const Row& row) { mesh.tangents.push_back({vector(row), row[3] < 0 ? -1.f : 1.f}); });
        const auto add_attribute = [&](const memory::Array* array, std::string_view name, size_t columns,
                                       MeshAttribute attribute) {
            for_each_row(array, name, columns, [&](const Row& row) {
                attribute.values.insert(attribute.values.end(), row.begin(), row.begin() + attribute.channels);
            });
            if (!attribute.values.empty()) mesh.attributes.push_back(std::move(attribute));
        };
        add_attribute(settings.colors, "colors", 3, {"vertex_color", false, 3, {}});
        add_attribute(settings.alphas, "alphas", 1, {"vertex_alpha", false, 1, {}});
        add_attribute(settings.second_uvs, "second_uvs", 2, {"vertex_uv", false, 3, {}});
        if (settings.loop_levels >= 0) return loop_subdivide(std::move(mesh), settings.loop_levels);
        return mesh;
    }
};

const Registration<ListedMesh> registration("mesh", "triangles that are listed in the scene");

}  // namespace
}  // namespace nacre
