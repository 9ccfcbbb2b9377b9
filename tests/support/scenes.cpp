#include "tests/support/scenes.h"

#include "app/job/running_render.h"
#include "core/text/words.h"
#include "integrators/renderer.h"

namespace nacre::test {
namespace {

SceneOptions with_file(SceneOptions options, const std::string& elements, const Folder& folder) {
    options.file = folder.write("scene.xml", "<scene version=\"3.0.0\">\n" + elements + "\n</scene>\n");
    return options;
}

}  // namespace

std::string bsdf(const std::string& spec, const std::string& nested) {
    const NodePtr node = parse_plugin_spec("bsdf", spec, {});
    std::string text = fmt::format(R"(<bsdf type="{}">)", node->type);
    for (const Property& property : node->properties) {
        const std::string value = to_text(property.value);
        const bool is_colour = std::ranges::count(value, ',') == 2;
        text += fmt::format(R"(<{} name="{}" value="{}"/>)",
                            is_colour          ? "rgb"
                            : to_number(value) ? "float"
                                               : "string",
                            property.name, value);
    }
    return text + nested + "</bsdf>";
}

std::string shape(const std::string& type, const std::string& steps, const std::string& contents) {
    return fmt::format(R"(<shape type="{}"><transform name="to_world">{}</transform>{}</shape>)", type, steps,
                       contents);
}

std::string glow(double radiance) {
    return fmt::format(R"(<emitter type="area"><rgb name="radiance" value="{}"/></emitter>)", radiance);
}

std::string camera(const Vec3d& origin, const Vec3d& target, double width) {
    return fmt::format(
        R"(<sensor type="orthographic"><float name="near_clip" value="0"/><float name="far_clip" value="1e9"/>
        <transform name="to_world"><scale x="{0}" y="{0}"/><lookat origin="{1}" target="{2}"/></transform>
        <film type="hdrfilm"><integer name="width" value="8"/><integer name="height" value="8"/><rfilter type="box"/></film>
        </sensor>)",
        width / 2, to_text(origin), to_text(target));
}

TestScene::TestScene(const std::string& elements, SceneOptions options, const Folder& folder)
    : loaded_(with_file(std::move(options), elements, folder), diagnostics_) {}

FilmState TestScene::render(uint32_t samples, int threads) const {
    FilmState film;
    with_threads(threads, [&] { film = nacre::render(scene(), loaded_.integrator(), {.samples = samples}); });
    return film;
}

double mean_of(const Picture& picture) {
    double sum = 0;
    for (const Spectrum& pixel : picture.pixels) sum += pixel.mean();
    return sum / static_cast<double>(picture.pixels.size());
}

double brightness(const std::string& elements, const std::string& integrator, uint32_t samples) {
    const FilmState film = TestScene(elements, {.integrator = integrator}).render(samples);
    CHECK(film.invalid_samples() == 0);
    return mean_of(film.picture());
}

std::string refusal(const std::function<void()>& action) {
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "";
}

}  // namespace nacre::test
