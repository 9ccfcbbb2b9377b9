// Holds every registered BSDF to the laws, and to the traits that it claims.

#include "app/bsdf/check/check.h"
#include "app/bsdf/check/specimens.h"
#include "bsdf/wrappers/tilted_bsdf.h"
#include "tests/support/bsdfs.h"
#include "tests/support/measured_files.h"
#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

void require_passes(const CheckResult& result) {
    INFO(result.text(false));
    CHECK(result.holds());
    CHECK(result.settings >= 1);
    CHECK(result.entries.size() >= 2);
}

TEST_CASE("every BSDF obeys the laws over the ranges that it declares") {
    Diagnostics quiet([](const std::string&) {});
    for (const CheckResult& result : check_all_bsdfs({}, quiet)) {
        if (result.spec != "measured" && result.spec != "tabulated") require_passes(result);
    }
    const Folder folder;
    for (const auto& file : {folder.write("a.bsdf", rgl_of_constants()), folder.write("a.xml", klems_of_counts()),
                             folder.write("a.binary", merl_of_indices())})
        require_passes(check_bsdf(file.string(), {}, quiet));
}

TEST_CASE("correct models raise no alarm over 20 seeds") {
    Diagnostics quiet([](const std::string&) {});
    for (uint64_t seed = 1; seed <= 20; ++seed) {
        for (const char* spec : {"diffuse", "ggx:eta=0:k=0:reflectance=1:multiscatter=false", "phongbtdf:int_ior=1.5"})
            require_passes(check_bsdf(spec, {seed}, quiet));
    }
    // At this seed the first thousand samples of a film all miss its faint transmission.
    require_passes(check_bsdf("thinfilm", {20}, quiet));
}

TEST_CASE("a tilted normal has the right adjoint") {
    for (const char* spec : {"diffuse", "roughdielectric:alpha=0.3", "roughplastic"}) {
        const TestBsdf inner(spec);
        const TiltedBsdf tilted(*inner, normalize(Vec3{0.5f, 0.2f, 1}), {});
        for (const Finding& finding :
             test_laws(tilted, {.reciprocal = false, .conserving = false, .isotropic = false}, Depth::all_laws, 1)) {
            INFO(std::string(spec), ": ", finding.detail);
            CHECK(finding.holds());
        }
    }
}

TEST_CASE("every number and colour of every BSDF can be a texture") {
    for (const Plugin* plugin : plugins_of_kind(Material::kind)) {
        for (const ParameterSummary& parameter : plugin->parameters()) {
            // One table holds a film's spectrum, one a glass's dispersion, and one a subsurface's walks. A bump map's
            // one texture is its height, and a normal map's its normals.
            if (plugin->name == "subsurface" || plugin->name.ends_with("bump") || plugin->name.ends_with("map") ||
                (plugin->name == "thinfilm" && parameter.name == "wavelength") || parameter.name == "abbe")
                continue;
            INFO(plugin->name, " ", parameter.name);
            if (is_numeric(parameter)) CHECK(parameter.texturable);
        }
    }
}

}  // namespace
}  // namespace nacre::test
