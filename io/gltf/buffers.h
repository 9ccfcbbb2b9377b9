#pragma once

#include <deque>
#include <map>

#include "io/files.h"
#include "io/gltf/json.h"

namespace nacre::gltf {

/// The two parts of a .glb. A .gltf has only the first.
struct Container {
    std::string_view json;
    std::optional<std::string_view> binary;

    static Container of(std::string_view bytes, const std::string& file);
};

/// Gives the bytes of a `data:` URI, and nothing for any other.
std::optional<std::string> embedded_bytes(const Json& uri);
/// Gives the file that a URI names. One that names anything else is refused.
std::string file_name_of(const Json& uri);

/// A document's binary data, read and unpacked as it is asked for.
class Buffers {
public:
    Buffers(const Container& container, std::string folder);

    /// Takes the index of a buffer view. The bytes last as long as this object.
    std::string_view view(const Json& index);

    /// Counts numbers that are about to be made, and refuses a file that makes far more of them than it has bytes.
    void reserve(size_t numbers, const Json& cause);

    const std::string& folder() const { return folder_; }

private:
    std::string_view buffer(const Json& index);
    std::string_view slice(const Json& view);
    std::string_view unpack_meshopt(const Json& packed);

    std::optional<std::string_view> binary_;
    std::string folder_;
    std::map<size_t, std::string_view> buffers_;
    std::map<size_t, std::string_view> views_;
    std::map<std::filesystem::path, MappedFile> files_;
    std::deque<std::string> decoded_;
    size_t bytes_read_;
    size_t numbers_ = 0;
};

}  // namespace nacre::gltf
