#include "tests/support/scene_files.h"

namespace nacre::test {
namespace {

TEST_CASE("each kind of bad scene is refused with its file, line and cause") {
    const Folder folder;
    folder.write("faces.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 4\n");
    folder.write("comma.obj", "v 0 0 0\nv 0,5 0 0\n");
    folder.write("short.ply",
                 "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float "
                 "z\nend_header\n0 0 0\n1 0");
    folder.write("junk.png", "not a picture");
    folder.write("junk.serialized", "not a mesh");
    const auto mesh = [](const std::string& type, const std::string& name) {
        return fmt::format(R"(<shape type="{}"><string name="filename" value="{}"/></shape>)", type, name);
    };
    // The fault is on line 3, unless a place is given.
    struct Case {
        std::string elements;
        std::string cause;
        std::string place = "scene.xml:3: ";
    };
    const std::vector<Case> cases{
        {R"(<shape type="sphere"></bsdf>)", "not well-formed"},
        {R"(<shap type="sphere"/>)", "did you mean 'shape'"},
        {R"(<shape/>)", "needs the attribute 'type'"},
        {R"(<shape type="sphere" nme="a"/>)", "did you mean 'name'"},
        {R"(<bsdf type="difuse"/>)", "did you mean 'diffuse'"},
        {R"(<bsdf type="irawan"/>)", "Mitsuba's bsdf 'irawan' is not supported"},
        {R"(<emitter type="collimated"/>)", "not supported"},
        {bsdf("diffuse:reflectence=1"), "did you mean 'reflectance'"},
        {bsdf("diffuse:reflectance=1.5"), "from 0 to 1"},
        {bsdf("dielectric:int_ior=watter"), "did you mean 'water'"},
        {bsdf("conductor:material=Gold"), "unknown material 'Gold'"},
        {bsdf("roughconductor:distribution=gauss"), "not one of beckmann, ggx"},
        {bsdf("blendbsdf", bsdf("diffuse") + bsdf("diffuse")), "'weight' is missing"},
        {bsdf("twosided"), "holds 0 <bsdf>"},
        {bsdf("twosided", bsdf("dielectric")), "lets light through"},
        {R"(<shape type="sphere"><float name="radius" value="0,5"/></shape>)", "decimals take a point"},
        {R"(<shape type="sphere"><float name="radius" value="nan"/></shape>)", "not a finite number"},
        {R"(<shape type="sphere"><boolean name="radius" value="true"/></shape>)", "expected a number"},
        {R"(<shape type="sphere"><float name="radius" value="1"/><float name="radius" value="2"/></shape>)",
         "given twice"},
        {R"(<shape type="sphere"><float name="radius" value="$size"/></shape>)", "$size is not defined"},
        {R"(<bsdf type="diffuse" id="red"/><shape type="sphere"><ref id="rde"/></shape>)", "did you mean 'red'"},
        {R"(<bsdf type="diffuse" id="a"/><bsdf type="diffuse" id="a"/>)", "already used"},
        {R"(<bsdf type="twosided" id="a"><ref id="a"/></bsdf>)", "refers to itself"},
        {R"(<include filename="scene.xml"/>)", "includes itself"},
        {shape("sphere", R"(<scale value="0"/>)", ""), "flattens"},
        {shape("sphere", R"(<matrix value="1 2 3"/>)", ""), "16 numbers"},
        {shape("sphere", R"(<lookat origin="0,0,0" target="0,1,0" up="0,1,0"/>)", ""), "along the view"},
        {glow(1), "belongs inside a <shape>"},
        {R"(<integrator type="mis"><string name="roulette" value="off"/></integrator>)", "give a depth limit"},
        {R"(<texture type="bitmap"><string name="filename" value="junk.png"/></texture>)", "junk.png"},
        {mesh("obj", "absent.obj"), "cannot find 'absent.obj'"},
        {mesh("obj", "faces.obj"), "vertex 4", "faces.obj:4: "},
        {mesh("obj", "comma.obj"), "decimals take a point", "comma.obj:2: "},
        {mesh("ply", "short.ply"), "ends before", "short.ply:9: "},
        {mesh("serialized", "junk.serialized"), "not in Mitsuba's serialized format", "junk.serialized: "}};
    for (const Case& bad : cases) {
        const std::string message = refusal([&] {
            TestScene(R"(<sensor type="perspective"/>)"
                      "\n" +
                          bad.elements,
                      {}, folder);
        });
        INFO(bad.elements, " gave: ", message);
        CHECK(mentions(message, bad.place));
        CHECK(mentions(message, bad.cause));
    }
    CHECK(mentions(refusal([] { TestScene(""); }), "no <sensor>"));
}

TEST_CASE("what doubles at each level, or is past a limit, is refused") {
    const Folder folder;
    std::string blends = R"(<bsdf type="diffuse" id="b0"/>)";
    folder.write("0.xml", R"(<scene version="3.0.0"/>)");
    for (int level = 1; level < 40; ++level) {
        blends += fmt::format(R"(<bsdf type="composite" id="b{0}"><ref id="b{1}"/><ref id="b{1}"/></bsdf>)", level,
                              level - 1);
        folder.write(
            fmt::format("{}.xml", level),
            fmt::format(R"(<scene version="3.0.0"><include filename="{0}.xml"/><include filename="{0}.xml"/></scene>)",
                        level - 1));
    }
    const std::string sensor = camera({0, 0, 1}, {});
    CHECK(mentions(refusal([&] { TestScene(sensor + blends); }), "more than 1000 BSDFs"));
    CHECK(mentions(refusal([&] { TestScene(sensor + R"(<include filename="39.xml"/>)", {}, folder); }),
                   "more than 10000 times"));
    CHECK(mentions(refusal([&] { TestScene(sensor, {.size = "30000x30000"}); }), "--crop"));

    std::string trees = R"(<scenefile><object type="tree" name="0"/>)";
    for (int level = 1; level <= 40; ++level)
        trees += fmt::format(
            R"(<object type="tree" name="{0}"><transblock><object type="master" name="{1}"/><object type="master" name="{1}"/></transblock></object>)",
            level < 40 ? std::to_string(level) : "root", level - 1);
    CHECK(mentions(refusal([&] { render_text(trees + "</scenefile>"); }), "over two million"));
}

TEST_CASE("a bad option is refused by its name") {
    const std::vector<std::pair<SceneOptions, std::string>> cases{
        {{.defines = {"size=2"}}, "-D size"},
        {{.sets = {"nothing.alpha=1"}}, "--set nothing.alpha=1"},
        {{.integrator = "miss"}, "--integrator: unknown integrator 'miss'; did you mean 'mis'"},
        {{.size = "640"}, "--size"},
        {{.crop = "4,4,8,8"}, "--crop"},
        {{.camera = "side"}, "--camera"},
        {{.bvh = "best"}, "--bvh"}};
    for (const auto& bad : cases)
        CHECK(mentions(refusal([&] { TestScene(camera({0, 0, 1}, {}), bad.first); }), bad.second));
}

}  // namespace
}  // namespace nacre::test
