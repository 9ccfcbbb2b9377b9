#include "tests/support/gltf_files.h"

#include "io/image/image_files.h"
#include "tests/support/specimens.h"

namespace nacre::test {

GltfFile::GltfFile()
    : json(nlohmann::json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"mesh": 0}, {"camera": 0, "translation": [0, 0, 5]}], "materials": [{"emissiveFactor": [1, 0.5, 0.25]}],
        "cameras": [{"type": "orthographic", "orthographic": {"xmag": 2, "ymag": 2, "znear": 0, "zfar": 100}}]})")) {
    primitive() = {{"material", 0},
                   {"attributes",
                    {{"POSITION", add_accessor<float>({-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0}, 3)},
                     {"TEXCOORD_0", add_accessor<float>({0, 1, 1, 1, 1, 0, 0, 0}, 2)}}},
                   {"indices", add_accessor<uint16_t>({0, 1, 2, 0, 2, 3}, 1)}};
}

size_t GltfFile::add_view(std::string_view bytes) {
    json["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", binary_.size()}, {"byteLength", bytes.size()}});
    binary_ += bytes;
    binary_.resize((binary_.size() + 3) / 4 * 4);
    json["buffers"][0]["byteLength"] = binary_.size();
    return json["bufferViews"].size() - 1;
}

size_t GltfFile::add_accessor(size_t view, int type, size_t count, size_t columns) {
    json["accessors"].push_back({{"bufferView", view},
                                 {"componentType", type},
                                 {"count", count},
                                 {"type", columns == 1    ? "SCALAR"
                                          : columns == 16 ? "MAT4"
                                                          : "VEC" + std::to_string(columns)}});
    return json["accessors"].size() - 1;
}

size_t GltfFile::add_node(const nlohmann::json& node) {
    json["scenes"][0]["nodes"].push_back(json["nodes"].size());
    json["nodes"].push_back(node);
    return json["nodes"].size() - 1;
}

std::string GltfFile::as_gltf() const {
    nlohmann::json whole = json;
    whole["buffers"][0]["uri"] = "data:application/octet-stream;base64," + to_base64(binary_);
    return whole.dump(1);
}

std::string GltfFile::as_glb() const {
    std::string text = json.dump();
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const auto size = [](size_t count) { return bytes_of(static_cast<uint32_t>(count)); };
    const std::string chunks = size(text.size()) + "JSON" + text + size(binary_.size()) + "BIN" + '\0' + binary_;
    return "glTF" + size(2) + size(chunks.size() + 12) + chunks;
}

}  // namespace nacre::test
