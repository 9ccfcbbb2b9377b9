#include "io/mitsuba/reader.h"
#include "tests/support/scenes.h"

namespace nacre::test {
namespace {

Fingerprint meaning_of(const std::string& text, const std::map<std::string, std::string>& defines = {},
                       bool strict = false) {
    const Folder folder;
    folder.write("parts/lamp.xml", R"(<scene version="3.0.0"><emitter type="point"/></scene>)");
    Diagnostics diagnostics([](const std::string&) {}, strict);
    return fingerprint_of(mitsuba::read_scene(folder.write("scene.xml", text), defines, diagnostics));
}

const std::string plain = R"(<scene version="3.0.0"><emitter type="point"/>
    <shape type="sphere"><bsdf type="dielectric"><float name="int_ior" value="1.5"/></bsdf></shape></scene>)";

TEST_CASE("a scene means the same however it is written or saved") {
    const Fingerprint expected = meaning_of(plain);
    std::string wide = "\xFF\xFE";
    for (const char letter : plain) wide += {letter, '\0'};
    CHECK(meaning_of(wide) == expected);
    CHECK(meaning_of("\xEF\xBB\xBF<!-- note -->\r\n" + plain + "\r\n") == expected);
    CHECK(meaning_of(R"(<Scene version="0.5.0"><emitter type="Point"/><shape type="sphere"><bsdf type="dielectric">
        <float name="intIOR" value=" +15e-1 "/></bsdf></shape></Scene>)") == expected);
    const std::string general =
        R"(<scene version="3.0.0"><default name="index" value="1.5"/><path value="parts"/><include filename="lamp.xml"/>
        <shape type="sphere"><bsdf type="dielectric"><float name="int_ior" value="$index"/></bsdf></shape></scene>)";
    CHECK(meaning_of(general) == expected);
    CHECK(meaning_of(general, {{"index", "1.6"}}) != expected);
}

TEST_CASE("an old file's harmless extras are a warning, or an error when strict") {
    const std::string old =
        R"(<scene version="0.5.0"><integrator type="path"><boolean name="strictNormals" value="true"/></integrator></scene>)";
    CHECK(meaning_of(old).at("integrator") == "mis");
    CHECK(mentions(refusal([&] { meaning_of(old, {}, true); }), "strict_normals"));
}

TEST_CASE("Mitsuba's integrators map onto mis") {
    const auto integrator = [](const std::string& element) {
        return meaning_of(R"(<scene version="3.0.0">)" + element + "</scene>");
    };
    CHECK(integrator(R"(<integrator type="direct"/>)").at("integrator's max_depth") == "2");
    CHECK(integrator(R"(<integrator type="moment"><integrator type="volpath"/></integrator>)").at("integrator") ==
          "mis");
}

TEST_CASE("a flat reflectance spectrum is grey") {
    const Spectrum colour = SpectralCurve{{{360, 0.5}, {830, 0.5}}}.as_reflectance();
    for (int channel = 0; channel < 3; ++channel) CHECK(colour[channel] == near(0.5, 0.003));
}

}  // namespace
}  // namespace nacre::test
