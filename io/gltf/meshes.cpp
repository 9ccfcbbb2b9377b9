#include "io/gltf/meshes.h"

#include <fmt/format.h>

#include "core/scene/fingerprint.h"

namespace nacre::gltf {
namespace {

enum Mode : uint8_t { triangles = 4, strip = 5, fan = 6 };

Rows make_rows(std::vector<float> values, size_t columns) {
    const std::vector shape{values.size() / columns, columns};
    return std::make_shared<const memory::Array>(shape, std::move(values));
}

Rows columns_from(const memory::Array& rows, size_t first, size_t count) {
    std::vector<float> values;
    for (size_t start = first; start < rows.size(); start += rows.shape()[1])
        std::ranges::copy(rows.floats().subspan(start, count), std::back_inserter(values));
    return make_rows(std::move(values), count);
}

/// The vertices of a primitive, as a pose leaves them.
class Vertices {
public:
    Vertices(const Json& primitive, const Pose& pose, Accessors& accessors)
        : primitive_(primitive),
          pose_(pose),
          accessors_(accessors),
          draco_(accessors.draco_mesh(primitive)),
          count_(stored("POSITION", {3})->shape()[0]) {
        if (!pose.joints.empty() && primitive["attributes"]["JOINTS_0"]) blend_joints();
    }

    size_t count() const { return count_; }
    /// It names all data that a skin has moved, and is empty if there is none. Only those sums differ between builds.
    std::string sources() const { return skin_.empty() ? "" : sources_; }

    /// It is null if the primitive lacks it.
    Rows attribute(const std::string& name, std::initializer_list<size_t> columns) {
        if (!primitive_["attributes"][name]) return nullptr;
        Rows rows = checked(stored(name, columns), primitive_["attributes"][name]);
        const bool is_skinned = !skin_.empty() && (name == "POSITION" || name == "NORMAL" || name == "TANGENT");
        if (!is_skinned && std::ranges::all_of(pose_.weights, [](double weight) { return weight == 0; })) return rows;
        sources_ += rows->name();
        accessors_.buffers().reserve(rows->size(), primitive_);
        std::vector<float> values(rows->floats().begin(), rows->floats().end());
        const size_t width = rows->shape()[1];
        morph(name, values, width);
        for (size_t vertex = 0; is_skinned && vertex < count_; ++vertex) {
            float* const row = &values[vertex * width];
            const Transform& by = skin_[vertex];
            const Vec3d before{row[0], row[1], row[2]};
            const Vec3 after(name == "POSITION"
                                 ? by.point(before)
                                 : normalize_or((name == "NORMAL" ? by.for_normals() : by).vector(before), {}));
            std::ranges::copy(std::array{after.x, after.y, after.z}, row);
        }
        return make_rows(std::move(values), width);
    }

    Rows indices(size_t mode) {
        if (!draco_.empty()) return draco_.at("indices");
        Rows given = primitive_["indices"] ? accessors_.indices(primitive_["indices"]) : nullptr;
        const size_t count = given ? given->size() : count_;
        if (mode == triangles && count % 3 != 0)
            primitive_.fail(fmt::format("its {} corners do not make whole triangles", count));
        accessors_.buffers().reserve(count, primitive_);
        if (given && mode == triangles) return given;
        std::vector<uint32_t> corners;
        for (size_t i = 0; i + 2 < count; i += mode == triangles ? 3 : 1) {
            const size_t swapped = mode == strip ? i % 2 : 0;
            for (const size_t corner : {mode == fan ? 0 : i, i + 1 + swapped, i + 2 - swapped})
                corners.push_back(given ? static_cast<uint32_t>((*given)[corner]) : static_cast<uint32_t>(corner));
        }
        const std::vector shape{corners.size()};
        return std::make_shared<const memory::Array>(shape, std::move(corners));
    }

private:
    Rows stored(const std::string& name, std::initializer_list<size_t> columns) const {
        const Json index = primitive_["attributes"].require(name);
        columns_of(index.refers_to("accessors"), columns);
        const auto packed = draco_.find(name);
        return packed != draco_.end() ? packed->second : accessors_.floats(index, columns);
    }

    Rows checked(Rows rows, const Json& place) const {
        if (rows->shape()[0] != count_)
            place.fail(fmt::format("it has {} elements, and POSITION has {}", rows->shape()[0], count_));
        return rows;
    }

    void morph(const std::string& name, std::vector<float>& values, size_t width) {
        const Json targets = primitive_["targets"];
        for (size_t target = 0; target < std::min(targets.size(), pose_.weights.size()); ++target) {
            const Json index = targets.at(target)[name];
            if (!index || pose_.weights[target] == 0) continue;
            const Rows offsets = checked(accessors_.floats(index, {std::min<size_t>(width, 3), width}), index);
            accessors_.buffers().reserve(offsets->size(), index);
            sources_ += offsets->name();
            const size_t columns = offsets->shape()[1];
            for (size_t i = 0; const float offset : offsets->floats()) {
                values[i / columns * width + i % columns] += static_cast<float>(pose_.weights[target]) * offset;
                ++i;
            }
        }
    }

    void blend_joints() {
        accessors_.buffers().reserve(24 * count_, primitive_);
        skin_.assign(count_, {{}, {}, {}, {}});
        std::vector<double> totals(count_);
        for (int set = 0; primitive_["attributes"][fmt::format("JOINTS_{}", set)]; ++set) {
            const Json place = primitive_["attributes"][fmt::format("JOINTS_{}", set)];
            const Rows joints = checked(stored(fmt::format("JOINTS_{}", set), {4}), place);
            const Rows weights = checked(stored(fmt::format("WEIGHTS_{}", set), {4}), place);
            sources_ += joints->name() + weights->name();
            for (size_t i = 0; i < joints->size(); ++i) {
                const double weight = (*weights)[i];
                const double joint = (*joints)[i];
                if (weight == 0) continue;
                if (!(joint >= 0 && joint < static_cast<double>(pose_.joints.size())))
                    place.fail(fmt::format("it names joint {}, but the skin has {}", joint, pose_.joints.size()));
                const auto& [x, y, z, origin] = pose_.joints[static_cast<size_t>(joint)];
                Transform& sum = skin_[i / 4];
                sum = {sum.x + x * weight, sum.y + y * weight, sum.z + z * weight, sum.origin + origin * weight};
                totals[i / 4] += weight;
            }
        }
        // Quantised weights do not quite sum to 1.
        for (size_t vertex = 0; vertex < count_; ++vertex)
            skin_[vertex] = totals[vertex] > 0 ? scaling(Vec3d{1, 1, 1} / totals[vertex]) * skin_[vertex] : Transform{};
    }

    const Json& primitive_;
    const Pose& pose_;
    Accessors& accessors_;
    DracoMesh draco_;
    size_t count_;
    std::vector<Transform> skin_;
    std::string sources_;
};

}  // namespace

const Material& Meshes::material_of(const Json& primitive, size_t color_channels) {
    const Json index = primitive["material"];
    const std::pair key(index.count(SIZE_MAX), color_channels);
    if (const auto known = materials_.find(key); known != materials_.end()) return known->second;
    return materials_[key] =
               read_material(index ? index.refers_to("materials") : index, color_channels, solid_glass_, textures_);
}

void Meshes::add_primitive(const Json& primitive, const Pose& pose, Mesh& mesh) {
    primitive.allow("attributes indices material mode targets");
    const size_t mode = primitive["mode"].count(triangles);
    if (mode > fan) primitive["mode"].fail(fmt::format("{} is none of glTF's modes", mode));
    if (mode < triangles) return primitive.warn("points and lines have no area, and are left out");
    if (!primitive.require("attributes")["POSITION"]) return primitive.warn("a primitive with no POSITION is left out");

    Vertices vertices(primitive, pose, accessors_);
    const Rows indices = vertices.indices(mode);
    if (indices->size() == 0) return;
    const Rows positions = vertices.attribute("POSITION", {3});
    const std::span<const float> numbers = positions->floats();
    for (const size_t vertex : std::get<std::vector<uint32_t>>(indices->values())) {
        if (vertex >= vertices.count())
            primitive["indices"].fail(fmt::format("it names vertex {}, but there are {}", vertex, vertices.count()));
        mesh.bounds.extend({numbers[3 * vertex], numbers[3 * vertex + 1], numbers[3 * vertex + 2]});
    }

    const Rows colors = vertices.attribute("COLOR_0", {3, 4});
    const Material& material = material_of(primitive, colors ? colors->shape()[1] : 0);
    std::map<std::string, Rows> arrays{
        {"positions", positions}, {"normals", vertices.attribute("NORMAL", {3})}, {"colors", colors}};
    if (arrays["normals"] && material.needs_tangents) arrays["tangents"] = vertices.attribute("TANGENT", {4});
    if (colors && colors->shape()[1] == 4) {
        accessors_.buffers().reserve(colors->size(), primitive);
        arrays["colors"] = columns_from(*colors, 0, 3);
        arrays["alphas"] = columns_from(*colors, 3, 1);
    }
    for (size_t i = 0; i < std::max<size_t>(material.uv_sets.size(), 1); ++i) {
        const std::string name = fmt::format("TEXCOORD_{}", material.uv_sets.empty() ? 0 : material.uv_sets[i]);
        Rows& uvs = arrays[i == 0 ? "uvs" : "second_uvs"] = vertices.attribute(name, {2});
        if (uvs != nullptr || material.uv_sets.empty()) continue;
        primitive.warn(fmt::format("its material needs {}, which is missing and is taken as 0", name));
        accessors_.buffers().reserve(2 * vertices.count(), primitive);
        uvs = make_rows(std::vector<float>(2 * vertices.count()), 2);
    }

    Draft shape("shape", "mesh", primitive.where());
    const std::string recipe = vertices.sources().empty() ? "" : hash_bytes(pose.recipe + vertices.sources());
    for (const auto& [name, rows] : arrays)
        shape.set_array(name, rows, name == "positions" || name == "normals" || name == "tangents" ? recipe : "");
    shape.set_array("triangles", indices).set("smoothing", "none").set("keep_front", true);
    material.apply_to(shape);
    mesh.glows = mesh.glows || (material.emitter != nullptr && !material.is_unlit);
    mesh.shapes.push_back(shape);
}

Mesh Meshes::read(const Json& mesh, const Pose& pose) {
    const Json primitives = mesh.allow("primitives weights").require("primitives");
    Mesh result;
    for (size_t i = 0; i < primitives.size(); ++i) add_primitive(primitives.at(i), pose, result);
    return result;
}

}  // namespace nacre::gltf
