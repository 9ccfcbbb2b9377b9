// Textures of each kind, in files that are written here byte by byte.

#include <zlib.h>

#include "tests/support/scenes.h"
#include "tests/support/specimens.h"

namespace nacre::test {
namespace {

using namespace std::string_literals;

std::string chunk(const std::string& type, const std::string& data) {
    const std::string body = type + data;
    const auto sum = static_cast<uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
    return bytes_of(static_cast<uint32_t>(data.size()), true) + body + bytes_of(sum, true);
}

enum Colours : char { grey = 0, rgb = 2, palette = 3, grey_alpha = 4, rgb_alpha = 6 };

/// It holds one pixel, whatever its `side` claims.
std::string png(char bits, Colours colours, const std::string& pixel, const std::string& chunks = "",
                uint32_t side = 1) {
    return "\x89PNG\r\n\x1a\n" +
           chunk("IHDR", bytes_of(side, true) + bytes_of(side, true) + bits + static_cast<char>(colours) + "\0\0\0"s) +
           chunks + chunk("IDAT", deflated('\0' + pixel)) + chunk("IEND", "");
}

std::string pfm(float red, float green, float blue) {
    return "PF\n1 1\n-1.0\n" + bytes_of(std::array{red, green, blue});
}

Spectrum albedo_of(const std::string& name, const std::string& bytes, bool raw = false) {
    const Folder folder;
    folder.write("Mes textures/" + name, bytes);
    const std::string texture = fmt::format(R"(<texture type="bitmap" name="reflectance">
        <string name="filename" value="Mes textures\{}"/><boolean name="raw" value="{}"/></texture>)",
                                            name, raw);
    return TestScene(camera({0, 0, 1}, {}) + shape("rectangle", "", bsdf("diffuse", texture)), {.integrator = "albedo"},
                     folder)
        .render(1)
        .picture()
        .at(4, 4);
}

TEST_CASE("a texture has its colour at any depth, in grey, by a palette and under any alpha") {
    // IEC 61966-2-1 gives these for the codes 128 and 64.
    constexpr float half = 0.21586f;
    constexpr float quarter = 0.05127f;
    const Spectrum orange(1, half, quarter);
    const std::vector<std::pair<std::string, Spectrum>> cases{
        {png(8, rgb, "\xff\x80\x40"), orange},
        {png(16, rgb, "\xff\xff\x80\x80\x40\x40"), orange},
        {png(8, rgb_alpha, "\xff\x80\x40\x20"), orange},
        {png(16, rgb_alpha, "\xff\xff\x80\x80\x40\x40\0\0"s), orange},
        {png(8, palette, "\1", chunk("PLTE", "\0\0\0\xff\x80\x40"s)), orange},
        {png(4, palette, "\x10", chunk("PLTE", "\0\0\0\xff\x80\x40"s) + chunk("tRNS", "\xff\x20")), orange},
        {png(1, grey, "\x80"), 1},
        {png(8, grey, "\x80"), half},
        {png(16, grey, "\x80\x80"), half},
        {png(8, grey_alpha, "\x80\x20"), half}};
    for (size_t i = 0; i < cases.size(); ++i) {
        CAPTURE(i);
        const Spectrum albedo = albedo_of("Carré.PNG", cases[i].first);
        for (int channel = 0; channel < 3; ++channel) CHECK(albedo[channel] == near(cases[i].second[channel], 2e-4));
    }
}

TEST_CASE(
    "raw integers and floats are linear, a negative texel is black, and an infinite one is black with a warning") {
    CHECK(albedo_of("a.png", png(8, grey, "\x80"), true)[0] == near(128. / 255, 1e-5));
    CHECK((albedo_of("a.pfm", pfm(0.5f, 0.25f, -3)) == Spectrum(0.5f, 0.25f, 0)));
    const Folder folder;
    folder.write("a.pfm", pfm(1, infinity, 1));
    const TestScene test(
        camera({0, 0, 1}, {}) + R"(<emitter type="envmap"><string name="filename" value="a.pfm"/></emitter>)", {},
        folder);
    CHECK(mean_of(test.render(1).picture()) == near(2. / 3, 1e-5));
    CHECK(mentions(test.warnings().at(0), "a.pfm: its pixel 0,0 is NaN or infinite"));
}

TEST_CASE("a texture that claims more pixels than it holds is refused") {
    for (const uint32_t side : {30000, 60000})
        CHECK(mentions(refusal([&] { albedo_of("a.png", png(8, rgb, "abc", "", side)); }), "a.png"));
}

}  // namespace
}  // namespace nacre::test
