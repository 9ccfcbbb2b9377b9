#include "io/staging.h"

#include "core/text/words.h"
#include "io/array_assets.h"
#include "io/files.h"

namespace nacre {
namespace {

constexpr const char* sun_id = "default-sun";

}  // namespace

void add_to_scene(SceneDescription& scene, const NodePtr& node) {
    scene.root->children.push_back({"", node, node->where});
}

Draft framing_sensor(const Bounds& bounds, const Vec3d& backwards, const SourcePosition& where) {
    constexpr double fov = 35;
    const double distance = std::max(bounds.radius(), 1e-30f) / std::sin(radians(fov / 2));
    return sensor_for({Vec3d(bounds.centre()) + backwards * distance, -backwards, {0, 1, 0}, fov, 640, 640, 64, "srgb"},
                      where);
}

void add_daylight(SceneDescription& scene) {
    const SourcePosition& where = scene.root->where;
    add_to_scene(
        scene, Draft("emitter", "constant", where).named("default-sky").set("radiance", Spectrum(0.42f, 0.46f, 0.54f)));
    add_to_scene(scene, Draft("emitter", "directional", where)
                            .named(sun_id)
                            .set("direction", Vec3d{0.4, -1, -0.7})
                            .set("irradiance", Spectrum(2.6f, 2.4f, 2.1f)));
}

void replace_environment(SceneDescription& scene, const std::filesystem::path& image, const SourcePosition& where) {
    const std::vector<std::string_view> skies = split("constant envmap equalareamap sunsky sun sky", " ");
    std::erase_if(scene.root->children, [&](const Child& child) {
        return child.node->kind == "emitter" &&
               (child.node->id == sun_id || std::ranges::count(skies, child.node->type) > 0);
    });
    const auto bytes = blame(where, "", [&] { return memory::file_of(MappedFile(image).bytes()); });
    if (bytes->size() == 0) throw InputError(where, "the file is empty");
    add_to_scene(scene, Draft("emitter", "envmap", where).named("environment").set_array("filename", bytes));
}

}  // namespace nacre
