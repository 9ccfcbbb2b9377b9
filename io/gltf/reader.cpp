#include "io/gltf/reader.h"

#include <fmt/format.h>

#include "io/gltf/nodes.h"
#include "io/staging.h"

namespace nacre::gltf {
namespace {

nlohmann::json parse(std::string_view text, const std::string& file) try {
    return nlohmann::json::parse(text);
} catch (const nlohmann::json::exception& error) {
    const auto* misread = dynamic_cast<const nlohmann::json::parse_error*>(&error);
    const std::string_view message = error.what();
    throw InputError({file, misread != nullptr ? line_at(text, std::min(misread->byte, text.size())) : 0},
                     fmt::format("its JSON cannot be read: {}", message.substr(message.find("] ") + 2, 200)));
}

void require_readable(const Json& root) {
    const Json version = root.require("asset").require("version");
    if (!version.text().starts_with("2.") && version.text() != "2")
        version.fail(fmt::format("it is glTF {}, and Nacre reads version 2", version.text()));
    for (size_t i = 0; i < root["extensionsRequired"].size(); ++i) {
        const Json name = root["extensionsRequired"].at(i);
        if (!is_supported_extension(name.text()))
            name.report_unknown(fmt::format("it requires the extension {}, which is not supported", name.text()));
    }
    root.allow(
        "asset extensionsUsed extensionsRequired accessors animations buffers bufferViews cameras images materials "
        "meshes nodes samplers scene scenes skins textures");
    if (root["animations"].size() > 0)
        root["animations"].warn("animations are left out, and the nodes stand as they are written");
}

std::string name_of(const Json& node, const Json& content) {
    return std::string(node["name"].text(content["name"].text()));
}

/// A camera or a light faces its node's -z, and has no scale. It is empty if the node is scaled to nothing.
std::optional<Transform> aim_of(const Transform& to_world) {
    if (!(length(cross(to_world.z, to_world.y)) > 0)) return std::nullopt;
    return look_along(to_world.origin, -to_world.z, to_world.y);
}

Draft read_camera(const Json& camera, const Transform& aim) {
    const std::string_view type = camera.allow("type perspective orthographic").require("type").text();
    if (type != "perspective" && type != "orthographic")
        camera["type"].fail("it should be perspective or orthographic");
    const bool is_parallel = type == "orthographic";
    const Json lens = camera.require(type).allow(is_parallel ? "xmag ymag znear zfar" : "yfov aspectRatio znear zfar");
    const double aspect = is_parallel ? std::abs(lens.require("xmag").number() / lens.require("ymag").number())
                                      : lens["aspectRatio"].number(16. / 9);
    if (!(aspect > 0.01 && aspect < 90)) lens.fail("its width should be from 0.01 to 90 times its height");
    constexpr double height = 720;
    const double width = std::round(height * aspect);
    Draft sensor = sensor_for({aim.origin, aim.z, aim.y, is_parallel ? 1 : lens.require("yfov").number() / radians(1),
                               width, height, 64, "srgb"},
                              camera.where());
    sensor.set("near_clip", lens["znear"].number(0)).set("far_clip", lens["zfar"].number(1e18));
    if (!is_parallel) return sensor;
    sensor->type = "orthographic";
    sensor->remove("fov");
    sensor->remove("fov_axis");
    return sensor.set("to_world", aim * scaling({lens["xmag"].number(), lens["ymag"].number() * width / height, 1}));
}

Draft read_light(const Json& light, const Transform& aim) {
    const std::string type(light.allow("type color intensity range spot").require("type").text());
    if (type != "directional" && type != "point" && type != "spot")
        light["type"].fail("it should be directional, point or spot");
    if (light["range"]) light["range"].warn("a light's range is left out, so it shines as far as a real one");
    const std::vector<double> colour = light["color"].numbers({1, 1, 1});
    Draft emitter("emitter", type, light.where());
    emitter.set(type == "directional" ? "irradiance" : "intensity", Spectrum::generate([&](int channel) {
                    return static_cast<float>(std::min(colour[channel] * light["intensity"].number(1), 1e30));
                }));
    if (type == "spot") {
        const Json cone = light["spot"].allow("innerConeAngle outerConeAngle");
        const double outer = cone["outerConeAngle"].number(std::numbers::pi / 4) / radians(1);
        emitter.set("cutoff_angle", outer)
            .set("beam_width", std::min(cone["innerConeAngle"].number(0) / radians(1), outer))
            .set("fade", "quadratic");
    }
    return emitter.set("to_world", aim);
}

class Reader {
public:
    Reader(const Json& root, Buffers& buffers, bool solid_glass)
        : root_(root),
          accessors_(buffers),
          meshes_(accessors_, solid_glass),
          nodes_(root),
          scene_{make_node("scene", "scene", root.where()), {buffers.folder()}} {}

    SceneDescription read() {
        const std::vector<size_t> drawn = nodes_.drawn();
        for (const size_t index : drawn) {
            const Json node = root_["nodes"].at(index);
            if (node["mesh"] && !is_posed(node)) ++uses_[node["mesh"].count()];
        }
        for (const size_t index : drawn) read_node(index);
        if (bounds_.empty()) root_.warn("its scene has no triangles");
        const bool has_camera = !scene_.root->children_of_kind("sensor").empty();
        if (!has_camera) add_to_scene(scene_, framing_sensor(bounds_, {0, 0, 1}, root_.where()));
        add_to_scene(scene_, Draft("integrator", "mis", root_.where()));
        // A model whose buttons glow still needs light to be seen by. A scene with a camera is lit as its maker meant.
        if (scene_.root->children_of_kind("emitter").empty() && !(has_camera && glows_)) add_daylight(scene_);
        return std::move(scene_);
    }

private:
    struct Group {
        Mesh mesh;
        NodePtr node;
    };

    static bool is_posed(const Json& node) { return node["skin"] || node["weights"]; }

    void read_node(size_t index) {
        const Json node = root_["nodes"].at(index);
        if (node["mesh"]) add_mesh(index, node);
        const std::optional<Transform> aim = aim_of(nodes_.to_world(index));
        if (aim && node["camera"]) {
            const Json camera = node["camera"].refers_to("cameras");
            add_to_scene(scene_, read_camera(camera, *aim).named(name_of(node, camera)));
        }
        if (const Json use = node.extension("KHR_lights_punctual"); aim && use) {
            const Json light = use.require("light").refers_to(root_.extension("KHR_lights_punctual")["lights"]);
            add_to_scene(scene_, read_light(light, *aim).named(name_of(node, light)));
        }
    }

    void add_mesh(size_t index, const Json& node) {
        const Json json = node["mesh"].refers_to("meshes");
        const auto read_mesh = [&] { return meshes_.read(json, nodes_.pose(index, accessors_)); };
        // A skin's joints place it, and not its own node.
        const std::vector<Transform> placements =
            node["skin"] ? std::vector<Transform>(1) : nodes_.placements(index, accessors_);
        const bool is_shared = placements.size() > 1 || (!is_posed(node) && uses_[node["mesh"].count()] > 1);
        std::optional<Group> own;
        std::optional<Group>& group = is_posed(node) ? own : groups_[node["mesh"].count()];
        for (const Transform& to_world : placements) {
            const Transform areas = to_world.for_normals();
            if (areas.x == Vec3d{} && areas.y == Vec3d{} && areas.z == Vec3d{}) continue;
            if (!is_shared || !is_invertible(to_world)) {
                Mesh mesh = read_mesh();
                for (Draft& shape : mesh.shapes)
                    add_to_scene(scene_, place(shape, to_world).named(name_of(node, json)));
                note(mesh, to_world);
                continue;
            }
            if (!group) {
                Draft members("shape", "shapegroup", json.where());
                group = {read_mesh(), members};
                for (const Draft& shape : group->mesh.shapes) members.hold(shape);
            }
            add_to_scene(scene_, Draft("shape", "instance", node.where())
                                     .named(name_of(node, json))
                                     .hold(group->node)
                                     .set("to_world", to_world));
            note(group->mesh, to_world);
        }
    }

    void note(const Mesh& mesh, const Transform& to_world) {
        if (mesh.bounds.empty()) return;
        const Vec3d centre = to_world.point(Vec3d(mesh.bounds.centre()));
        const Vec3d reach = to_world.magnitude(Vec3d(mesh.bounds.upper - mesh.bounds.lower) / 2.0);
        bounds_.extend(Vec3(centre - reach));
        bounds_.extend(Vec3(centre + reach));
        glows_ = glows_ || mesh.glows;
    }

    const Json& root_;
    Accessors accessors_;
    Meshes meshes_;
    Nodes nodes_;
    SceneDescription scene_;
    std::map<size_t, size_t> uses_;
    std::map<size_t, std::optional<Group>> groups_;
    Bounds bounds_;
    bool glows_ = false;
};

}  // namespace

SceneDescription read_scene(const std::filesystem::path& path, bool solid_glass, Diagnostics& diagnostics) {
    const std::string name = path.string();
    const MappedFile file(path);
    const Container container = Container::of(file.bytes(), name);
    const nlohmann::json document = parse(container.json, name);
    const Json root(document, name, diagnostics);
    require_readable(root);
    Buffers buffers(container, path.parent_path().string());
    return Reader(root, buffers, solid_glass).read();
}

}  // namespace nacre::gltf
