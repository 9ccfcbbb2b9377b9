#include "app/bsdf/studio.h"

#include <fmt/format.h>

#include "app/bsdf/loaded_bsdf.h"
#include "app/bsdf/scaffold.h"
#include "app/job/loaded_scene.h"
#include "app/job/signals.h"
#include "integrators/renderer.h"

namespace nacre::workbench {
namespace {

/// A phase function is shown in a ball of fog.
void dress(Node& ball, const NodePtr& material) {
    ball.children.clear();
    if (material->kind == Material::kind) return ball.children.push_back({"", material, {}});
    ball.add("bsdf", "null");
    Node& fog = ball.add("medium", "homogeneous", "interior");
    fog.set("sigma_t", 2.0, {});
    fog.set("albedo", 0.95, {});
    fog.children.push_back({"", material, {}});
}

}  // namespace

Studio::Studio(const std::filesystem::path& folder, uint32_t samples, bool is_spectral, Console& console)
    : scene_(folder / "studio.xml"), samples_(samples), is_spectral_(is_spectral), console_(console) {
    scene_.write(0, material_ball_scene("diffuse"));
}

Picture Studio::ball(const SceneDescription& material, const std::string& label, int side) const {
    return shoot(read_description({.file = scene_.temporary()}, console_.diagnostics()), material, label, side);
}

Studio::Furnace Studio::furnace(const SceneDescription& material, const std::string& label, int side) const {
    constexpr float grey = 0.4f;
    constexpr double half_view = 1.2;
    const SceneDescription scene;
    scene.root->add("sensor", "orthographic")
        .set("to_world", translation({0, 0, -4}) * scaling({half_view, half_view, 1}), {});
    scene.root->add("emitter", "constant").set("radiance", double{grey}, {});
    scene.root->add("shape", "sphere").id = "ball";
    Furnace result{shoot(scene, material, label, side)};
    // The pixels at the rim are partly the surroundings.
    const double radius = side / 2.0 / half_view - 2;
    float count = 0;
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            if (std::hypot(x + 0.5 - side / 2.0, y + 0.5 - side / 2.0) > radius) continue;
            result.share += result.picture.at(x, y) / grey;
            ++count;
        }
    }
    result.share /= count;
    return result;
}

Picture Studio::shoot(SceneDescription scene, const SceneDescription& material, const std::string& label,
                      int side) const {
    signals::throw_if_stopped();
    scene.folders = material.folders;
    for (const NodePtr& shape : scene.root->children_of_kind("shape")) {
        if (shape->id == "ball") dress(*shape, material.root->deep_copy());
    }
    const bool disperses =
        LoadedBsdf(material, console_.diagnostics(), Builder::Purpose::evaluation, true).material().disperses();
    const LoadedScene loaded(scene, {.size = fmt::format("{0}x{0}", side), .spectral = is_spectral_ || disperses},
                             console_.diagnostics());
    const FilmState film = render(loaded.scene(), loaded.integrator(), {.samples = samples_});
    if (film.invalid_samples() > 0)
        console_.warn(fmt::format("{}: {} samples of its ball were NaN or infinite", label, film.invalid_samples()));
    return film.picture();
}

}  // namespace nacre::workbench
