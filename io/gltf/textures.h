#pragma once

#include "io/course/draft.h"
#include "io/gltf/buffers.h"

namespace nacre::gltf {

class Textures {
public:
    explicit Textures(Buffers& buffers) : buffers_(buffers) {}

    /// Gives what a textureInfo reads, which is 1 if it is missing. `channels` is "srgb", "raw" or one of r, g, b and
    /// a. `uv_sets` lists the sets that the material has used so far: the mesh's `uvs`, and then its `second_uvs`.
    Paint paint(const Json& info, std::string_view channels, std::vector<size_t>& uv_sets);

private:
    /// It has a file's name, or else its bytes.
    struct Source {
        std::string name;
        std::shared_ptr<const memory::Array> bytes;
    };

    const Source& source(const Json& index);
    bool has_alpha(const Json& index);

    Buffers& buffers_;
    std::map<size_t, Source> sources_;
    std::map<std::string, NodePtr> bitmaps_;
};

}  // namespace nacre::gltf
