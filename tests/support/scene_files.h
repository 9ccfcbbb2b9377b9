#pragma once

#include <string>

#include "app/job/loaded_scene.h"
#include "integrators/renderer.h"
#include "tests/support/folder.h"
#include "tests/support/scenes.h"

namespace nacre::test {

/// Renders a file of any format as `nacre render` would: with its own sample count, unless one is given.
inline Picture render_file(const std::filesystem::path& file, SceneOptions options = {}, uint32_t samples = 0) {
    Diagnostics diagnostics([](const std::string&) {});
    options.file = file;
    const LoadedScene loaded(options, diagnostics);
    if (samples == 0) samples = loaded.scene().camera().sampler().settings().sample_count;
    return render(loaded.scene(), loaded.integrator(), {.samples = samples}).picture();
}

inline Picture render_text(const std::string& text, SceneOptions options = {}, uint32_t samples = 0) {
    return render_file(Folder().write("scene", text), std::move(options), samples);
}

/// Gives the element that includes a file of scenes/.
inline std::string project_scene(const std::string& name) {
    return fmt::format(R"(<include filename="{}"/>)", project_file("scenes/" + name).string());
}

inline Spectrum centre_of(const Picture& picture) { return picture.at(picture.width / 2, picture.height / 2); }

/// With every `part` replaced. It must be there.
inline std::string replaced(std::string text, const std::string& part, const std::string& replacement) {
    REQUIRE(mentions(text, part));
    for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + replacement.size()))
        text.replace(at, part.size(), replacement);
    return text;
}

}  // namespace nacre::test
