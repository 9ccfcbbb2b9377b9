#include "tests/support/long_render.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "io/image/image_files.h"

namespace nacre::test {

RenderFolder::RenderFolder() {
    write("wall.obj", "v -3 0 -2\nv 3 0 -2\nv 0 4 -2\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n");
    write_image(*this / "wall.png", {2, 1, {{0.8f, 0.2f, 0.2f}, {0.2f, 0.8f, 0.2f}}});
    write("scene.xml", R"(<scene version="3.0.0">
<sensor type="perspective">
    <float name="fov" value="50"/>
    <transform name="to_world"><lookat origin="0, 2, 5" target="0, 1, 0" up="0, 1, 0"/></transform>
    <film type="hdrfilm"><integer name="width" value="50"/><integer name="height" value="37"/></film>
</sensor>
<shape type="sphere" id="ball"><point name="center" y="1"/><bsdf type="dielectric"/></shape>
<shape type="disk"><transform name="to_world"><scale value="9"/><rotate x="1" angle="-90"/></transform></shape>
<shape type="obj">
    <string name="filename" value="wall.obj"/>
    <bsdf type="diffuse"><texture type="bitmap" name="reflectance"><string name="filename" value="wall.png"/></texture></bsdf>
</shape>
<shape type="sphere"><point name="center" x="4" y="5" z="2"/><emitter type="area"><rgb name="radiance" value="20"/></emitter></shape>
<emitter type="constant"><rgb name="radiance" value="0.3"/></emitter>
</scene>
)");
}

Picture RenderFolder::picture(const std::string& name) const { return decode(read_image(*this / name)); }

Result RenderFolder::succeed(const std::string& line) const {
    Result result = run(*this, line);
    INFO(line, " said: ", result.messages);
    REQUIRE(result.status == 0);
    return result;
}

std::unique_ptr<Program> RenderFolder::start(const std::string& options, const std::function<void()>& prepare) const {
    auto program = std::make_unique<Program>(
        path(), words("render scene.xml --spp 1e9 --checkpoint-every 0.05s " + options), prepare);
    wait_until([&] {
        try {
            return std::filesystem::exists(*this / previous_name) && checkpoint(previous_name).film.mean_samples() >= 1;
        } catch (const InputError&) {
            return false;  // It was replaced as it was read.
        }
    });
    return program;
}

void RenderFolder::edit(const std::string& name, const std::string& text, const std::string& replacement) const {
    std::string content = read(name);
    write(name, content.replace(content.find(text), text.size(), replacement));
}

bool ends_as_if_unbroken(const RenderFolder& folder, const std::string& options) {
    uint32_t most = 0;
    for (const std::string& name : {RenderFolder::checkpoint_name, RenderFolder::previous_name}) {
        try {
            for (const FilmState::Tile& tile : folder.checkpoint(name).film.tiles) most = std::max(most, tile.samples);
        } catch (const InputError&) {
            continue;  // One of the two may be missing or damaged.
        }
    }
    REQUIRE(most > 0);
    folder.succeed(fmt::format("resume scene.checkpoint.exr --spp {}", most + 21));
    folder.succeed(fmt::format("render scene.xml --spp {} -o unbroken.exr {}", most + 21, options));
    return folder.checkpoint().film == folder.checkpoint("unbroken.checkpoint.exr").film &&
           folder.picture().pixels == folder.picture("unbroken.exr").pixels;
}

}  // namespace nacre::test
