#include "app/bsdf/scaffold.h"

#include <fmt/format.h>

#include "app/report/markup.h"
#include "app/version.h"
#include "core/scene/input_error.h"
#include "core/scene/registry.h"
#include "core/text/words.h"
#include "io/files.h"

namespace nacre {
namespace {

constexpr std::string_view ball =
#include "material-ball.inc"
    ;

constexpr std::string_view source = R"(#include "bsdf/brdf/brdf.h"
#include "bsdf/registration.h"

using namespace nacre;

namespace {{

class Model final : public Brdf {{
public:
    // Scenes, textures, `check` and `fit` all work from this declaration.
    struct Settings {{
        Spectrum reflectance = Spectrum(0.9f, 0.6f, 0.3f);
        float exponent = 40;

        void declare(Parameters& parameters) {{
            parameters.add(reflectance, "reflectance", "the colour", unit_range);
            parameters.add(exponent, "exponent", "higher is sharper", {{1, 10000}});
        }}
    }};

    explicit Model(const Settings& settings) : settings_(settings) {{}}

    // The BRDF, without the cosine. wo points to the viewer and wi to the light; the normal is +z, so their z are the
    // cosines, and are above 0. Nacre samples it from a table.
    Spectrum eval(const Vec3& wo, const Vec3& wi) const override {{
        const float n = settings_.exponent;
        const float alignment = std::max(dot(mirror_direction(wo), wi), 0.f);
        return settings_.reflectance * (n + 2) / (2 * pi) * std::pow(alignment, n);
    }}

private:
    Settings settings_;
}};

// `check` holds the model to these claims.
const BsdfRegistration<Model> registration("{0}", "Phong's lobe, to be replaced by yours",
                                           {{.reciprocal = true, .conserving = true, .isotropic = true}});

}}  // namespace
)";

constexpr std::string_view project = R"(cmake_minimum_required(VERSION 3.25)
# The compiler and the copy of Nacre that wrote this file, unless others are given.
if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{{CXX}} AND EXISTS [=[{1}]=])
  set(CMAKE_CXX_COMPILER [=[{1}]=])
endif()
project({0} CXX)
find_package(Nacre REQUIRED HINTS [=[{2}]=])
nacre_add_plugin({0} {0}.cpp)
)";

constexpr std::string_view commands = R"(cmake -B build && cmake --build build
nacre bsdf check {0} --plugin build/lib{0}.so
nacre bsdf report {0} --plugin build/lib{0}.so -o report
nacre render scene.xml --plugin build/lib{0}.so -o {0}.png
)";

/// A portable build's library may have come from lib/glibc-hwcaps/LEVEL.
std::filesystem::path install_prefix() {
    const std::filesystem::path above = library_path().parent_path().parent_path();
    return above.filename() == "glibc-hwcaps" ? above.parent_path().parent_path() : above;
}

}  // namespace

std::string material_ball_scene(const std::string& type) {
    constexpr std::string_view usual = "roughplastic";
    return std::string(ball).replace(ball.find(usual), usual.size(), type);
}

std::string write_new_plugin(std::filesystem::path folder) {
    if (!folder.has_filename()) folder = folder.parent_path();
    const std::string name = folder.filename().string();
    const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
    if (name.empty() || !is_letter(name[0]) || !std::ranges::all_of(name, [&](char c) {
            return is_letter(c) || (c >= '0' && c <= '9') || c == '_' || c == '-';
        }))
        throw InputError("'" + name +
                         "' cannot name a BSDF: start with a letter, and use only ASCII letters, digits, _ and -");
    if (is_registered("bsdf", name)) throw InputError("Nacre has a BSDF called '" + name + "' already");
    for (const std::string_view reserved : {"all", "clean", "help", "install"}) {
        if (name == reserved) throw InputError("'" + name + "' cannot name a BSDF, since CMake keeps it for itself");
    }
    if (std::filesystem::exists(folder) &&
        !(std::filesystem::is_directory(folder) && std::filesystem::is_empty(folder)))
        throw InputError({folder.string()}, "it is there already");

    make_folder(folder);
    write_file(folder / (name + ".cpp"), fmt::format(source, name));
    write_file(folder / "CMakeLists.txt", fmt::format(project, name, compiler_path(), install_prefix().string()));
    write_file(folder / "scene.xml", material_ball_scene(name));
    const std::string steps = fmt::format(commands, name);
    write_file(
        folder / "README.md",
        fmt::format("# {0}\n\nWrite the formula in `{0}.cpp`. Then, in this folder:\n\n```sh\n{1}```\n", name, steps));
    return fmt::format("cd {}\n{}", shell_word(folder.string()), steps);
}

}  // namespace nacre
