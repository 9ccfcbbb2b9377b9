#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include "io/image/image_files.h"
#include "tests/support/gltf_files.h"
#include "tests/support/program.h"
#include "tests/support/scene_files.h"
#include "tests/support/specimens.h"

namespace nacre::test {
namespace {

using nlohmann::json;

/// The square covers the pixels from 2 to 5 on each axis.
Picture picture_of(const GltfFile& file, uint32_t samples = 4, std::vector<std::string> sets = {}) {
    return render_text(file.as_glb(), {.sets = std::move(sets), .size = "8x8"}, samples);
}

/// Draws which pixels are lit, in rows of # and . from the top.
std::string outline_of(const GltfFile& file) {
    std::string drawing;
    for (const Spectrum& pixel : picture_of(file).pixels) drawing += pixel[0] > 0.9f ? '#' : '.';
    return drawing;
}

std::string box_at(int left, int top, int width = 4, int height = 4) {
    std::string drawing;
    for (int i = 0; i < 64; ++i)
        drawing += i % 8 >= left && i % 8 < left + width && i / 8 >= top && i / 8 < top + height ? '#' : '.';
    return drawing;
}

/// A PNG of 2 x 2 texels. Gives the textureInfo that reads the nearest.
json add_texture(GltfFile& file, const std::array<uint8_t, 16>& rgba) {
    const auto chunk = [](const std::string& body) {
        uint32_t sum = ~0u;
        for (const char byte : body) {
            sum ^= static_cast<uint8_t>(byte);
            for (int bit = 0; bit < 8; ++bit) sum = sum >> 1 ^ (sum % 2 == 1 ? 0xEDB88320 : 0);
        }
        return bytes_of(static_cast<uint32_t>(body.size() - 4), true) + body + bytes_of(~sum, true);
    };
    const std::string texels = bytes_of(rgba);
    const std::string png =
        "\x89PNG\r\n\x1a\n" +
        chunk("IHDR" + bytes_of(2, true) + bytes_of(2, true) + bytes_of(std::array<uint8_t, 5>{8, 6})) +
        chunk("IDAT" + deflated('\0' + texels.substr(0, 8) + '\0' + texels.substr(8))) + chunk("IEND");
    file.json["samplers"][0] = {{"magFilter", 9728}};
    file.json["textures"].push_back({{"source", file.json["images"].size()}, {"sampler", 0}});
    file.json["images"].push_back({{"bufferView", file.add_view(png)}, {"mimeType", "image/png"}});
    return {{"index", file.json["textures"].size() - 1}};
}

/// Red and green lie above, and blue and a clear grey below.
constexpr std::array<uint8_t, 16> quarters{255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 100, 188, 188, 188, 0};

void add_light(GltfFile& file, const json& light, json node) {
    file.json["extensions"]["KHR_lights_punctual"]["lights"][0] = light;
    node["extensions"]["KHR_lights_punctual"]["light"] = 0;
    file.add_node(node);
}

const json matte = json::parse(
    R"({"pbrMetallicRoughness": {"metallicFactor": 0}, "extensions": {"KHR_materials_specular": {"specularFactor": 0}}})");

TEST_CASE(
    "glTF: nodes, morph targets, skins and sparse and quantised accessors put a mesh where the specification does") {
    GltfFile file;
    CHECK(outline_of(file) == box_at(2, 2));
    CHECK(render_text(file.as_gltf(), {.size = "8x8"}, 1).at(3, 3) == Spectrum(1, 0.5f, 0.25f));
    json& node = file.json["nodes"][0];
    std::string expected = box_at(4, 0);
    SUBCASE("scale, then rotation, then translation") {
        node.update(
            R"({"translation": [1, 0, 0], "rotation": [0, 0, 0.70710678, 0.70710678], "scale": [2, 0.5, 1]})"_json);
        expected = box_at(5, 0, 2, 8);
    }
    SUBCASE("a matrix by columns, which mirrors and keeps the front") {
        node["matrix"] = {-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 1, 0, 1};
    }
    SUBCASE("a back face is culled") {
        node["rotation"] = {0, 1, 0, 0};
        CHECK(outline_of(file) == box_at(0, 0, 0));
        file.material()["doubleSided"] = true;
        expected = box_at(2, 2);
    }
    SUBCASE("a node's weights replace its mesh's") {
        node["weights"] = {0.5};
        file.json["meshes"][0]["weights"] = {1};
        file.primitive()["targets"][0]["POSITION"] = file.add_accessor<float>({2, 2, 0, 2, 2, 0, 2, 2, 0, 2, 2, 0}, 3);
    }
    SUBCASE("a skin ignores its own node") {
        node.update(R"({"skin": 0, "translation": [-9, 0, 0]})"_json);
        file.json["skins"][0] = {
            {"joints", {file.add_node({{"translation", {3, 0, 0}}}), file.add_node({{"translation", {0, 2, 0}}})}},
            {"inverseBindMatrices", file.add_accessor<float>({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1,
                                                              1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0,  0, 0, 1},
                                                             16)}};
        file.primitive()["attributes"]["JOINTS_0"] =
            file.add_accessor<uint8_t>({0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0}, 4);
        file.primitive()["attributes"]["WEIGHTS_0"] =
            file.add_accessor<float>({.5, .5, 0, 0, .5, .5, 0, 0, .5, .5, 0, 0, .5, .5, 0, 0}, 4);
    }
    SUBCASE("sparse") {
        file.json["accessors"][0]["sparse"] = {
            {"count", 2},
            {"indices", {{"bufferView", file.add_view("\1\2")}, {"componentType", 5121}}},
            {"values", {{"bufferView", file.add_view(bytes_of(std::array<float, 6>{2, -1, 0, 2, 1, 0}))}}}};
        expected = box_at(2, 2, 6);
    }
    SUBCASE("normalised bytes, as a strip") {
        const size_t corners = file.add_accessor<int8_t>({-128, -127, 0, 127, -128, 0, -127, 127, 0, 127, 127, 0}, 3);
        file.json["accessors"][corners]["normalized"] = true;
        file.primitive() = {{"attributes", {{"POSITION", corners}}}, {"mode", 5}, {"material", 0}};
        expected = box_at(2, 2);
    }
    SUBCASE("instances of a lamp, one mirrored and one scaled to nothing") {
        node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {
            {"TRANSLATION", file.add_accessor<float>({1, 1, 0, -1, 1, 0, 0, 0, 0}, 3)},
            {"SCALE", file.add_accessor<float>({1, 1, 1, -1, 1, 1, 0, 0, 0}, 3)}};
        expected = box_at(0, 0, 8);
    }
    CHECK(outline_of(file) == expected);
}

TEST_CASE("glTF: what Draco and meshoptimizer have packed is the same square") {
    GltfFile file;
    const std::array<std::array<float, 3>, 4> corners{{{0, 0, 0}, {2, 0, 0}, {2, 2, 0}, {0, 2, 0}}};
    SUBCASE("meshopt") {
        std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(4, 12));
        packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), corners.data(), 4, 12));
        const size_t view = file.add_view(std::string(packed.begin(), packed.end()));
        json place = file.json["bufferViews"][view];
        place.update(R"({"mode": "ATTRIBUTES", "count": 4, "byteStride": 12})"_json);
        file.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"] = place;
    }
    SUBCASE("Draco") {
        draco::TriangleSoupMeshBuilder builder;
        builder.Start(2);
        const int positions = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
        for (const uint32_t face : {0u, 1u})
            builder.SetAttributeValuesForFace(positions, draco::FaceIndex(face), corners[0].data(),
                                              corners[face + 1].data(), corners[face + 2].data());
        draco::EncoderBuffer packed;
        REQUIRE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &packed).ok());
        file.primitive()["attributes"].erase("TEXCOORD_0");
        file.primitive()["extensions"]["KHR_draco_mesh_compression"] = {
            {"bufferView", file.add_view({packed.data(), packed.size()})}, {"attributes", {{"POSITION", 0}}}};
    }
    CHECK(outline_of(file) == box_at(4, 0));
}

TEST_CASE("glTF: textures are upright, transformed, multiplied and cut out") {
    GltfFile file;
    const json texture = add_texture(file, quarters);
    file.material() = {{"emissiveFactor", {1, 1, 1}}, {"emissiveTexture", texture}};
    const Picture plain = picture_of(file);
    CHECK(plain.at(2, 2) == Spectrum(1, 0, 0));
    CHECK(plain.at(5, 2) == Spectrum(0, 1, 0));
    CHECK(plain.at(5, 5)[0] == near(0.5, 0.01));
    SUBCASE("a quarter turn takes (u, v) to (v, -u)") {
        file.material()["emissiveTexture"]["extensions"]["KHR_texture_transform"]["rotation"] = std::numbers::pi / 2;
        CHECK(picture_of(file).at(2, 2) == Spectrum(0, 0, 1));
    }
    SUBCASE("alpha is raw, and is read by the first set of uvs while the glow is read by the second") {
        file.primitive()["attributes"]["TEXCOORD_1"] =
            file.add_accessor<float>({.2f, .2f, .2f, .2f, .2f, .2f, .2f, .2f}, 2);
        file.material()["emissiveTexture"]["texCoord"] = 1;
        file.material().update({{"alphaMode", "BLEND"}, {"pbrMetallicRoughness", {{"baseColorTexture", texture}}}});
        CHECK(picture_of(file).at(2, 5)[0] == near(100. / 255, 1e-4));
        file.material().update({{"alphaMode", "MASK"}, {"alphaCutoff", 0.3}});
        CHECK(outline_of(file) == box_at(2, 2).replace(36, 2, "..").replace(44, 2, ".."));
    }
    SUBCASE("an unlit material shows its factor times its texture times its vertices' colours") {
        file.material() = {
            {"pbrMetallicRoughness", {{"baseColorTexture", texture}, {"baseColorFactor", {0.5, 1, 1, 1}}}},
            {"extensions", {{"KHR_materials_unlit", json::object()}}}};
        file.primitive()["attributes"]["COLOR_0"] = file.add_accessor(std::vector<float>(16, 0.5f), 4);
        CHECK(picture_of(file).at(2, 2) == Spectrum(0.25f, 0, 0));
    }
}

TEST_CASE("glTF: punctual lights follow their laws") {
    GltfFile file;
    file.material() = matte;
    const auto lit = [&] { return picture_of(file, 256).at(4, 3)[0] * pi; };
    const double squared = 100 * 100 + 2 * sqr(0.25);
    SUBCASE("point") {
        add_light(file, {{"type", "point"}, {"intensity", 1e4}, {"color", {0.5, 1, 1}}},
                  {{"translation", {0, 0, 100}}, {"scale", {3, 3, 3}}});
        CHECK(lit() == near(5e3 / squared, 1e-3));
    }
    SUBCASE("a spot fades as a square") {
        add_light(file, {{"type", "spot"}, {"intensity", 1e4}, {"spot", {{"outerConeAngle", std::numbers::pi / 2}}}},
                  {{"translation", {0.25, 0.25, 100}}, {"rotation", {0.5, 0, 0, std::sqrt(0.75)}}});
        CHECK(lit() == near(0.25, 2e-3));
    }
    SUBCASE("a normal map's green is up in the image, with or without tangents, and under a mirror") {
        // Light comes from 45 degrees above, and the normal leans as far.
        add_light(file, {{"type", "directional"}},
                  {{"rotation", {-std::sin(std::numbers::pi / 8), 0, 0, std::cos(std::numbers::pi / 8)}}});
        CHECK(lit() == near(std::sqrt(0.5), 1e-3));
        file.material()["normalTexture"] =
            add_texture(file, {128, 218, 218, 255, 128, 218, 218, 255, 128, 218, 218, 255, 128, 218, 218, 255});
        const float bumped = lit();
        CHECK(bumped > 0.8f);
        file.json["nodes"][0]["scale"] = {-1, 1, 1};
        CHECK(lit() == near(bumped, 1e-3));
        file.primitive()["attributes"]["NORMAL"] = file.add_accessor<float>({0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1}, 3);
        file.primitive()["attributes"]["TANGENT"] =
            file.add_accessor<float>({1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1}, 4);
        CHECK(lit() == near(bumped, 1e-3));
        file.primitive()["attributes"]["TANGENT"] =
            file.add_accessor<float>({1, 0, 0, -1, 1, 0, 0, -1, 1, 0, 0, -1, 1, 0, 0, -1}, 4);
        CHECK(lit() < 0.02f);
    }
}

TEST_CASE("glTF: a volume absorbs by Beer's law, and a model with no light gets a sky") {
    GltfFile file;
    file.material() = R"({"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0}, "extensions": {
        "KHR_materials_transmission": {"transmissionFactor": 1}, "KHR_materials_specular": {"specularFactor": 0},
        "KHR_materials_volume": {"thicknessFactor": 9, "attenuationDistance": 1, "attenuationColor": [0.5, 1, 1]}}})"_json;
    file.add_node({{"mesh", 0}, {"translation", {0, 0, -2}}, {"rotation", {0, 1, 0, 0}}});
    const Picture picture = picture_of(file, 4096, {"default-sky.radiance=1"});
    CHECK(picture.at(3, 3)[0] == near(0.25, 0.03));
    CHECK(picture.at(3, 3)[1] == near(1, 0.03));
}

TEST_CASE("glTF: bad input is refused with its JSON path, and nothing but a file is read") {
    const std::vector<std::array<std::string, 3>> cases{
        {"/accessors/0/count", "5", "accessors[0]: its 5 elements run past"},
        {"/accessors/0/count", "-1", "accessors[0].count: it should be a whole number"},
        {"/accessors/0/type", R"("VEC2")", "accessors[0].type: it is VEC2, where VEC3"},
        {"/accessors/0", R"({"count": 1e12, "type": "VEC3", "componentType": 5126})",
         "accessors[0]: the model unpacks to more"},
        {"/accessors/0/count", "3", "indices: it names vertex 3, but there are 3"},
        {"/bufferViews/0/byteOffset", "4000", "bufferViews[0]: it ends at byte 4048"},
        {"/nodes/0/mesh", "7", "nodes[0].mesh: it refers to meshes[7]"},
        {"/nodes/0/children", "[0]", "nodes[0]: its ancestors form a cycle"},
        {"/nodes/0/scale", "[1, 1]", "nodes[0].scale: it has 2 numbers"},
        {"/materials/0/alphaMode", R"("CLIP")", "materials[0].alphaMode"},
        {"/asset/version", R"("1.0")", "asset.version: it is glTF 1.0"},
        {"/extensionsRequired", R"(["KHR_texture_basisu"])", "requires the extension KHR_texture_basisu"},
        {"/buffers/0/uri", R"("https://example.invalid/a.bin")",
         "buffers[0].uri: 'https://example.invalid/a.bin' is no path"},
        {"/buffers/0/uri", R"("gone%20away.bin")", "buffers[0].uri: cannot find 'gone away.bin'"}};
    for (const auto& [pointer, value, cause] : cases) {
        GltfFile file;
        file.primitive()["attributes"].erase("TEXCOORD_0");
        file.json[json::json_pointer(pointer)] = json::parse(value);
        const std::string message = refusal([&] { picture_of(file); });
        INFO(message);
        CHECK(mentions(message, "scene: "));
        CHECK(mentions(message, cause));
    }
}

TEST_CASE("glTF: a scene converts, takes an environment, and resumes after its folder has moved") {
    const Folder folder;
    GltfFile file;
    file.material() = {
        {"pbrMetallicRoughness", {{"baseColorTexture", add_texture(file, quarters)}, {"metallicFactor", 0.5}}},
        {"shine", 1}};
    folder.write("here/a.glb", file.as_glb());
    write_image(folder / "here/sky.exr", {2, 2, std::vector<Spectrum>(4, {1, 2, 3})});
    const std::string options = " --size 8x8 --spp 8 --environment here/sky.exr";
    CHECK(mentions(run(folder, "render here/a.glb -o whole.exr" + options).messages,
                   "materials[0]: the unknown key 'shine'"));
    const auto pixels = [&](const char* name) { return decode(read_image(folder / name)).pixels; };
    CHECK(pixels("whole.exr")[0][2] == near(3, 1e-5));

    REQUIRE(run(folder, "convert here/a.glb -o a.xml").status == 0);
    REQUIRE(run(folder, "render a.xml -o converted.exr" + options).status == 0);
    CHECK((pixels("converted.exr") == pixels("whole.exr")));

    REQUIRE(run(folder,
                "render here/a.glb -o here/part.exr --size 8x8 --spp 3 --environment here/sky.exr --checkpoint "
                "here/saved.exr")
                .status == 0);
    std::filesystem::rename(folder / "here", folder / "there");
    REQUIRE(run(folder, "resume there/saved.exr --spp 8 -o resumed.exr").status == 0);
    CHECK((pixels("resumed.exr") == pixels("whole.exr")));
    write_image(folder / "there/sky.exr", {2, 2, std::vector<Spectrum>(4, 1)});
    CHECK(mentions(run(folder, "resume there/saved.exr --spp 9").messages, "has changed"));
}

}  // namespace
}  // namespace nacre::test
