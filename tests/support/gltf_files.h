#pragma once

#include <nlohmann/json.hpp>

#include "tests/support/folder.h"

namespace nacre::test {

/// A glTF document that is being put together. It starts with a square from -1 to 1 that faces +z and has its uvs
/// upright, in material 0, under an orthographic camera that sees twice its width.
class GltfFile {
public:
    GltfFile();

    nlohmann::json json;

    nlohmann::json& primitive() { return json["meshes"][0]["primitives"][0]; }
    nlohmann::json& material() { return json["materials"][0]; }

    // These return the new thing's index.
    size_t add_view(std::string_view bytes);
    template <class Number>
    size_t add_accessor(const std::vector<Number>& numbers, size_t columns) {
        const int type = std::is_same_v<Number, float> ? 5126
                         : sizeof(Number) == 4         ? 5125
                                               : (sizeof(Number) == 2 ? 5122 : 5120) + std::is_unsigned_v<Number>;
        return add_accessor(add_view({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)}),
                            type, numbers.size() / columns, columns);
    }
    /// The scene draws it.
    size_t add_node(const nlohmann::json& node);

    std::string as_gltf() const;
    std::string as_glb() const;

private:
    size_t add_accessor(size_t view, int type, size_t count, size_t columns);

    std::string binary_;
};

}  // namespace nacre::test
