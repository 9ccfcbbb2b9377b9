// Images as other programs write them, made here byte by byte.

#include "io/image/image_files.h"
#include "tests/support/program.h"
#include "tests/support/scenes.h"
#include "tests/support/specimens.h"

namespace nacre::test {
namespace {

using namespace std::string_literals;
using Channels = std::map<std::string, float>;

std::string attribute(const std::string& name, const std::string& type, const std::string& value) {
    return name + '\0' + type + '\0' + bytes_of(static_cast<int>(value.size())) + value;
}

/// It holds one pixel of floats, uncompressed.
std::string exr(const Channels& channels, const std::optional<std::array<float, 8>>& chromaticities = {}) {
    std::string list;
    std::string pixel;
    for (const auto& [name, value] : channels) {
        list += name + '\0' + bytes_of(std::array{2, 0, 1, 1});
        pixel += bytes_of(value);
    }
    const std::string window = bytes_of(std::array{0, 0, 0, 0});
    const std::string header =
        "v/1\1\2\0\0\0"s + attribute("channels", "chlist", list + '\0') +
        attribute("compression", "compression", "\0"s) + attribute("dataWindow", "box2i", window) +
        attribute("displayWindow", "box2i", window) + attribute("lineOrder", "lineOrder", "\0"s) +
        attribute("pixelAspectRatio", "float", bytes_of(1.f)) + attribute("screenWindowCenter", "v2f", bytes_of(0.)) +
        attribute("screenWindowWidth", "float", bytes_of(1.f)) +
        (chromaticities ? attribute("chromaticities", "chromaticities", bytes_of(*chromaticities)) : "") + '\0';
    return header + bytes_of(uint64_t{header.size() + 8}) + bytes_of(std::array{0, static_cast<int>(pixel.size())}) +
           pixel;
}

/// It is one row of 8 pixels, with these further tags.
std::string tiff(std::map<uint16_t, uint32_t> tags, const std::string& row) {
    tags.insert({{256, 8}, {257, 1}, {259, 1}, {273, 8}, {278, 1}, {279, static_cast<uint32_t>(row.size())}});
    std::string bytes =
        "II*\0"s + bytes_of(static_cast<uint32_t>(8 + row.size())) + row + bytes_of(static_cast<uint16_t>(tags.size()));
    for (const auto& [tag, value] : tags)
        bytes += bytes_of(tag) + bytes_of(uint16_t{4}) + bytes_of(1) + bytes_of(value);
    return bytes + bytes_of(0);
}

Picture picture_of(const std::string& name, const std::string& bytes, const std::string& channel = "") {
    return decode(read_image(Folder().write(name, bytes), [](const std::string&) {}, channel));
}

void check_colour(Spectrum colour, Spectrum expected, float tolerance = 1e-3f) {
    for (int channel = 0; channel < 3; ++channel) CHECK(std::abs(colour[channel] - expected[channel]) < tolerance);
}

TEST_CASE("an EXR's chromaticities and the names of its channels decide its colour") {
    const auto colour = [](const std::string& bytes) { return picture_of("a.exr", bytes).at(0, 0); };
    const Channels red{{"R", 1}, {"G", 0}, {"B", 0}};
    // These are the first columns of the matrices of ITU-R BT.2407 and of ACES.
    check_colour(colour(exr(red, {{0.708f, 0.292f, 0.17f, 0.797f, 0.131f, 0.046f, 0.3127f, 0.329f}})),
                 {1.6605f, -0.1246f, -0.0182f});
    check_colour(colour(exr(red, {{0.713f, 0.293f, 0.165f, 0.83f, 0.128f, 0.044f, 0.32168f, 0.33767f}})),
                 {1.7051f, -0.1303f, -0.024f});
    check_colour(colour(exr({{"X", 0.4124f}, {"Y", 0.2126f}, {"Z", 0.0193f}})), {1, 0, 0});
    check_colour(colour(exr({{"R", 0.4124f}, {"G", 0.2126f}, {"B", 0.0193f}}, {{1, 0, 0, 1, 0, 0, 1.f / 3, 1.f / 3}})),
                 {1, 0, 0});
    check_colour(colour(exr({{"A", 0.1f}, {"Y", 0.5f}, {"Z", 9}})), 0.5f);
    // OpenImageIO may decode these itself, in half floats.
    check_colour(colour(exr({{"Y", 0.2126f}, {"RY", 1 / 0.2126f - 1}, {"BY", -1}})), {1, 0, 0}, 5e-3f);
}

TEST_CASE("of an EXR's layers the finished picture is read, or the one that is named") {
    Channels layers{{"View.AO.R", 1}, {"View.AO.G", 1}, {"View.AO.B", 1}, {"View.Depth.Z", 7}, {"View.Diffuse.R", 0}};
    CHECK(mentions(refusal([&] { picture_of("a.exr", exr(layers)); }), "pick one of View.AO, View.Depth"));
    layers.insert(
        {{"View.Combined.R", 0.1f}, {"View.Combined.G", 0.2f}, {"View.Combined.B", 0.3f}, {"View.Combined.A", 0.4f}});
    const std::map<std::string, Spectrum> choices{
        {"", {0.1f, 0.2f, 0.3f}}, {"view.ao", 1}, {"a", 0.4f}, {"View.Depth.Z", 7}};
    for (const auto& [channel, expected] : choices)
        check_colour(picture_of("a.exr", exr(layers), channel).at(0, 0), expected);
    check_colour(picture_of("a.exr", exr({{"A", 1}, {"Composite.Combined.Y", 0.25f}, {"View.Combined.Y", 1}})).at(0, 0),
                 0.25f);
    check_colour(picture_of("a.exr", exr({{"A", 1}, {"paint.R", 0.5f}, {"paint.G", 0.5f}, {"paint.B", 0.5f}})).at(0, 0),
                 0.5f);
    const Folder folder;
    folder.write("layers.exr", exr(layers));
    write_image(folder / "plain.exr", {1, 1, {choices.at("")}});
    CHECK(mentions(run(folder, "diff layers.exr plain.exr").output, "RMSE   0\n"));
}

TEST_CASE("a WebP's alpha is not multiplied into its colour") {
    // Both of its pixels are 255, 128, 64. Their alphas are 0 and 51.
    const std::string webp =
        "RIFF\x20\0\0\0WEBPVP8L\x13\0\0\0\x2f\x01\0\0\x10\x0f\x30\x80\xf3\x3f\x40\x33\x13\x87\xa8\x40\x44\xff\x03\0"s;
    for (const Spectrum& pixel : picture_of("a.webp", webp).pixels) check_colour(pixel, {1, 0.21586f, 0.05127f});
}

TEST_CASE("a Radiance file stands upright, whichever way its rows and columns run") {
    const std::string bright = "\x80\x80\x80\x81";
    const std::string dim = "\x80\x80\x80\x80";
    const std::map<std::string, int> places{{"-Y 2 +X 2", 0}, {"-Y 2 -X 2", 1}, {"+Y 2 +X 2", 2}, {"+Y 2 -X 2", 3}};
    for (const auto& [order, place] : places)
        CHECK(picture_of("a.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n" + order + "\n" + bright + dim + dim + dim)
                  .pixels.at(place)[0] > 0.9f);
}

TEST_CASE("a TIFF that OpenImageIO would misread is refused by name") {
    CHECK(picture_of("a.tif", tiff({{258, 1}, {262, 1}}, "\x40\0"s)).at(1, 0)[0] == 1);
    // OpenImageIO 3.1 reads this one rightly.
    const std::string cause = refusal([] { CHECK(picture_of("a.tif", tiff({{262, 1}}, "\x40\0"s)).at(1, 0)[0] == 1); });
    CHECK((cause.empty() || mentions(cause, "1-bit TIFF")));
    CHECK(mentions(refusal([] { picture_of("a.tif", tiff({{258, 8}, {262, 8}, {277, 3}}, std::string(24, 'a'))); }),
                   "CIELAB"));
}

}  // namespace
}  // namespace nacre::test
