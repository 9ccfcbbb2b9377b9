#include <fmt/format.h>

#include <functional>
#include <numeric>

#include "core/scene/fingerprint.h"
#include "io/pbrt/geometry.h"

namespace nacre::pbrt {
namespace {

Vec3d row_of(std::span<const double> numbers, size_t row) {
    return {numbers[3 * row], numbers[3 * row + 1], numbers[3 * row + 2]};
}

std::vector<float> narrowed(std::span<const double> numbers) {
    std::vector<float> floats(numbers.size());
    std::ranges::transform(numbers, floats.begin(), [](double number) { return static_cast<float>(number); });
    return floats;
}

Draft bare_mesh(const Directive& shape, const std::string& type = "mesh") {
    shape.ignore("faceIndices");
    return Draft("shape", type, shape.where)
        .set("smoothing", "none")
        .set("keep_front", true)
        .set("wind_by_normals", true);
}

/// The lists of a mesh of triangles or of patches.
struct Lists {
    std::span<const double> positions;
    std::span<const double> normals;
    std::span<const double> uvs;
    std::vector<uint32_t> indices;

    Lists(const Directive& shape, size_t corners) : positions(shape.required_list("P", 3)) {
        const size_t vertices = positions.size() / 3;
        normals = per_vertex(shape, "N", 3);
        uvs = per_vertex(shape, shape.either("st", "uv"), 2);
        if (shape.find("indices") == nullptr && vertices == corners) {
            indices.resize(corners);
            std::iota(indices.begin(), indices.end(), 0);
            return;
        }
        const std::span<const double> given = shape.required_list("indices", corners);
        indices.reserve(given.size());
        for (const double index : given) {
            if (!(index >= 0 && index < static_cast<double>(vertices)) || index != static_cast<uint32_t>(index))
                shape.fail(*shape.find("indices"),
                           fmt::format("names vertex {}, but there are {}, counted from 0", index, vertices));
            indices.push_back(static_cast<uint32_t>(index));
        }
    }

    std::span<const double> per_vertex(const Directive& shape, std::string_view name, size_t columns) const {
        const std::span<const double> given = shape.list(name, columns);
        if (!given.empty() && given.size() / columns != positions.size() / 3)
            shape.fail(*shape.find(name),
                       fmt::format("has {} rows, and P has {}", given.size() / columns, positions.size() / 3));
        return given;
    }

    /// Gives the area that all faces have, if they do. The first three corners of a patch span its parallelogram.
    std::optional<double> common_area(size_t corners) const {
        const auto area_at = [&](size_t first) {
            const Vec3d origin = row_of(positions, indices[first]);
            return length(cross(row_of(positions, indices[first + 1]) - origin,
                                row_of(positions, indices[first + 2]) - origin)) /
                   (corners == 3 ? 2 : 1);
        };
        for (size_t first = corners; first < indices.size(); first += corners) {
            if (std::abs(area_at(first) - area_at(0)) > 1e-3 * area_at(0)) return std::nullopt;
        }
        return area_at(0);
    }
};

Geometry triangle_mesh(const Directive& shape, bool is_textured) {
    Lists lists(shape, 3);
    Geometry geometry{bare_mesh(shape), {}, lists.common_area(3)};
    const std::span<const double> along = lists.per_vertex(shape, "S", 3);
    std::vector<double> tangents;
    for (size_t row = 0; row < along.size() / 3; ++row)
        tangents.insert(tangents.end(), {along[3 * row], along[3 * row + 1], along[3 * row + 2], -1});
    // Without uvs, pbrt gives each triangle the same three, so its corners must be its own.
    const bool is_unwelded = is_textured && lists.uvs.empty();
    const auto add = [&](const std::string& name, std::span<const double> rows, size_t columns) {
        std::vector<float> values = is_unwelded ? std::vector<float>() : narrowed(rows);
        for (size_t i = 0; is_unwelded && !rows.empty() && i < lists.indices.size() * columns; ++i)
            values.push_back(static_cast<float>(rows[lists.indices[i / columns] * columns + i % columns]));
        geometry.node.set_rows(name, std::move(values), columns);
    };
    add("positions", lists.positions, 3);
    add("normals", lists.normals, 3);
    add("uvs", lists.uvs, 2);
    add("tangents", tangents, 4);
    if (is_unwelded) {
        std::vector<float> uvs;
        for (size_t first = 0; first < lists.indices.size(); first += 3) uvs.insert(uvs.end(), {0, 0, 1, 0, 1, 1});
        geometry.node.set_rows("uvs", std::move(uvs), 2);
        std::iota(lists.indices.begin(), lists.indices.end(), 0);
    }
    geometry.node.set_rows("triangles", std::move(lists.indices), 3);
    return geometry;
}

/// Builds a mesh of grids.
struct Grids {
    std::vector<float> positions;
    std::vector<float> normals;
    std::vector<float> uvs;
    std::vector<uint32_t> triangles;

    /// `add_vertex` takes the column and the row. The front is along the cross product of those two directions.
    void add(uint32_t columns, uint32_t rows, const std::function<void(uint32_t, uint32_t)>& add_vertex) {
        for (uint32_t row = 0; row < rows; ++row) {
            for (uint32_t column = 0; column < columns; ++column) {
                const auto here = static_cast<uint32_t>(positions.size() / 3);
                add_vertex(column, row);
                if (row > 0 && column > 0)
                    triangles.insert(triangles.end(),
                                     {here - columns - 1, here - columns, here, here - columns - 1, here, here - 1});
            }
        }
    }

    static void append(std::vector<float>& list, const Vec3d& vector, size_t count = 3) {
        const auto [x, y, z] = Vec3(vector);
        const std::array all{x, y, z};
        list.insert(list.end(), all.begin(), all.begin() + static_cast<std::ptrdiff_t>(count));
    }

    /// The shape's own numbers stand for those that are computed from them.
    Draft finish(const Directive& shape) {
        std::string recipe;
        for (const Parameter& parameter : shape.parameters)
            recipe += parameter.name +
                      hash_bytes({reinterpret_cast<const char*>(parameter.numbers.data()),
                                  parameter.numbers.size() * sizeof(double)}) +
                      (parameter.strings.empty() ? "" : parameter.strings[0]);
        return bare_mesh(shape)
            .set_rows("positions", std::move(positions), 3, recipe)
            .set_rows("normals", std::move(normals), 3, recipe)
            .set_rows("uvs", std::move(uvs), 2, recipe)
            .set_rows("triangles", std::move(triangles), 3);
    }
};

Geometry bilinear_mesh(const Directive& shape) {
    const Lists lists(shape, 4);
    Grids grids;
    for (size_t first = 0; first < lists.indices.size(); first += 4) {
        const auto corner = [&](std::span<const double> rows, size_t i, size_t columns = 3) {
            const std::span<const double> row = rows.subspan(lists.indices[first + i] * columns, columns);
            return Vec3d{row[0], row[1], columns == 3 ? row[2] : 0};
        };
        // Triangles stray from a patch by a quarter of its twist over the square of the steps. This keeps that to a
        // thousandth of its size.
        const auto steps_for = [&](std::span<const double> rows, size_t columns) {
            if (rows.empty()) return 1.;
            const Vec3d diagonal = corner(rows, 3, columns) - corner(rows, 0, columns);
            const Vec3d twist = corner(rows, 3, columns) + corner(rows, 0, columns) - corner(rows, 1, columns) -
                                corner(rows, 2, columns);
            return std::ceil(std::sqrt(250 * length(twist) / (length(diagonal) + length(twist) + 1e-300)) - 1e-3);
        };
        const auto steps =
            static_cast<uint32_t>(std::max({steps_for(lists.positions, 3), steps_for(lists.uvs, 2), 1.}));
        grids.add(steps + 1, steps + 1, [&](uint32_t column, uint32_t row) {
            const Vec3d at{static_cast<double>(column) / steps, static_cast<double>(row) / steps, 0};
            const auto blend = [&](std::span<const double> rows, size_t columns) {
                return mix(mix(corner(rows, 0, columns), corner(rows, 1, columns), at.x),
                           mix(corner(rows, 2, columns), corner(rows, 3, columns), at.x), at.y);
            };
            const auto p = [&](size_t i) { return corner(lists.positions, i); };
            Grids::append(grids.positions, blend(lists.positions, 3));
            Grids::append(grids.normals, normalize_or(lists.normals.empty() ? cross(mix(p(1) - p(0), p(3) - p(2), at.y),
                                                                                    mix(p(2) - p(0), p(3) - p(1), at.x))
                                                                            : blend(lists.normals, 3),
                                                      {}));
            Grids::append(grids.uvs, lists.uvs.empty() ? at : blend(lists.uvs, 2), 2);
        });
    }
    return {grids.finish(shape), {}, lists.common_area(4)};
}

Geometry height_field(const Directive& shape) {
    const auto columns = static_cast<uint32_t>(shape.integer("nu", 0, 2));
    const auto rows = static_cast<uint32_t>(shape.integer("nv", 0, 2));
    const std::span<const double> heights = shape.required_list("Pz");
    if (heights.size() != size_t{columns} * rows) shape.fail("its Pz should have nu times nv numbers");
    Grids grids;
    grids.add(columns, rows, [&](uint32_t column, uint32_t row) {
        const Vec3d point{column / (columns - 1.), row / (rows - 1.), heights[size_t{row} * columns + column]};
        Grids::append(grids.positions, point);
        Grids::append(grids.uvs, point, 2);
    });
    return {grids.finish(shape)};
}

}  // namespace

std::optional<Geometry> read_mesh(const Directive& shape, bool is_textured) {
    if (shape.type() == "trianglemesh") return triangle_mesh(shape, is_textured);
    if (shape.type() == "bilinearmesh") return bilinear_mesh(shape);
    if (shape.type() == "heightfield") return height_field(shape);
    if (shape.type() == "plymesh")
        return Geometry{bare_mesh(shape, "ply").set("filename", shape.required_text("filename"))};
    if (shape.type() != "loopsubdiv") return std::nullopt;
    Geometry geometry = triangle_mesh(shape, false);
    shape.ignore("scheme");
    return Geometry{geometry.node.set("loop_levels", shape.number(shape.either("nlevels", "levels"), 3))};
}

std::vector<float> read_curve(const Directive& shape) {
    const std::span<const double> points = shape.required_list("P", 3);
    const auto degree = static_cast<size_t>(shape.integer("degree", 3, 2, 3));
    const std::string basis = shape.text("basis", "bezier");
    if (basis != "bezier" && basis != "bspline") shape.fail("its basis should be bezier or bspline");
    const size_t count = points.size() / 3;
    const size_t step = basis == "bezier" ? degree : 1;
    if (count <= degree || (count - 1) % step != 0)
        shape.fail(fmt::format("{} points do not make a {} of degree {}", count, basis, degree));
    const size_t segments = (count - 1 - degree) / step + 1;
    const double width = shape.number("width", 1);
    const std::array widths{shape.number("width0", width), shape.number("width1", width)};
    shape.ignore("splitdepth");
    std::vector<float> result;
    for (size_t segment = 0; segment < segments; ++segment) {
        std::array<Vec3d, 4> p;
        for (size_t i = 0; i <= degree; ++i) p[i] = row_of(points, segment * step + i);
        if (basis == "bspline" && degree == 2) p = {(p[0] + p[1]) / 2., p[1], (p[1] + p[2]) / 2.};
        if (basis == "bspline" && degree == 3)
            p = {(p[0] + p[1] * 4. + p[2]) / 6., (p[1] * 2. + p[2]) / 3., (p[1] + p[2] * 2.) / 3.,
                 (p[1] + p[2] * 4. + p[3]) / 6.};
        if (degree == 2) p = {p[0], (p[0] + p[1] * 2.) / 3., (p[1] * 2. + p[2]) / 3., p[2]};
        for (size_t i = 0; i < p.size(); ++i) {
            Grids::append(result, p[i]);
            result.push_back(static_cast<float>(
                mix(widths[0], widths[1], static_cast<double>(3 * segment + i) / static_cast<double>(3 * segments)) /
                2));
        }
    }
    return result;
}

Geometry read_ribbon(const Directive& shape) {
    const std::vector<float> curve = read_curve(shape);
    const size_t segments = curve.size() / 16;
    const std::span<const double> normals = shape.required_list("N", 3);
    if (normals.size() / 3 != segments + 1)
        shape.fail(fmt::format("its N should have {} normals, one for each end of a segment", segments + 1));
    constexpr uint32_t steps = 16;
    Grids grids;
    for (size_t segment = 0; segment < segments; ++segment) {
        const std::span<const float> own = std::span(curve).subspan(16 * segment, 16);
        const auto p = [&](size_t i) { return Vec3d{own[4 * i], own[4 * i + 1], own[4 * i + 2]}; };
        grids.add(steps + 1, 2, [&](uint32_t column, uint32_t side) {
            const double t = static_cast<double>(column) / steps;
            const auto quadratic = [&](size_t i) { return mix(mix(p(i), p(i + 1), t), mix(p(i + 1), p(i + 2), t), t); };
            const Vec3d along = normalize_or(quadratic(1) - quadratic(0), p(3) - p(0));
            const Vec3d across = normalize_or(cross(mix(normalize_or(row_of(normals, segment), {}),
                                                        normalize_or(row_of(normals, segment + 1), {}), t),
                                                    along),
                                              {});
            Grids::append(grids.positions, mix(quadratic(0), quadratic(1), t) +
                                               across * (mix<double>(own[3], own[15], t) * (2. * side - 1)));
            Grids::append(grids.normals, normalize_or(cross(along, across), {}));
            Grids::append(
                grids.uvs,
                {(static_cast<double>(segment) + t) / static_cast<double>(segments), static_cast<double>(side), 0}, 2);
        });
    }
    return {grids.finish(shape)};
}

}  // namespace nacre::pbrt
