#include <fmt/format.h>
#define ZLIB_CONST
#include <zlib.h>

#include <memory>

#include "core/text/byte_reader.h"
#include "io/mesh/mesh_readers.h"

namespace nacre {
namespace {

constexpr uint32_t has_normals = 0x1;
constexpr uint32_t has_uvs = 0x2;
constexpr uint32_t has_colours = 0x8;
constexpr uint32_t has_doubles = 0x2000;

/// Inflates the one zlib stream that `compressed` starts with.
std::string inflate_stream(std::string_view compressed) {
    z_stream stream{};
    if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
    const std::unique_ptr<z_stream, decltype(&inflateEnd)> cleanup(&stream, inflateEnd);
    constexpr size_t step = 1 << 16;
    std::string inflated;
    int status = Z_OK;
    while (status == Z_OK) {
        inflated.resize(stream.total_out + step);
        stream.next_in = reinterpret_cast<const Bytef*>(compressed.data()) + stream.total_in;
        stream.avail_in = static_cast<uInt>(std::min(step, compressed.size() - stream.total_in));
        stream.next_out = reinterpret_cast<Bytef*>(&inflated[stream.total_out]);
        stream.avail_out = step;
        status = inflate(&stream, Z_NO_FLUSH);
        // Meshes shrink to a third or so, and a flat grid to a twentieth.
        if (stream.total_out > (64 << 20) && stream.total_out > 200 * stream.total_in)
            throw InputError("it inflates to over 200 times its size, which no mesh does");
    }
    if (status != Z_STREAM_END) throw InputError("its compressed data is damaged or cut short");
    inflated.resize(stream.total_out);
    return inflated;
}

uint16_t read_version(ByteReader& reader) {
    if (reader.next<uint16_t>() != 0x041C) throw InputError("it is not in Mitsuba's serialized format");
    const auto version = reader.next<uint16_t>();
    if (version != 3 && version != 4) throw InputError(fmt::format("its version is {}, not 3 or 4", version));
    return version;
}

/// Reads it from the table at the end of the file.
size_t offset_of_mesh(std::string_view bytes, uint32_t index) {
    ByteReader start(bytes);
    const size_t entry = read_version(start) == 4 ? 8 : 4;
    if (index == 0) return 0;
    const auto count = ByteReader(bytes, bytes.size() - 4).next<uint32_t>();
    if (index >= count) throw InputError(fmt::format("shape_index is {}, but it holds {} meshes", index, count));
    ByteReader table(bytes, bytes.size() - 4 - (count - index) * entry);
    return entry == 8 ? table.next<uint64_t>() : table.next<uint32_t>();
}

MeshData decode_mesh(std::string_view inflated, uint16_t version) {
    ByteReader reader(inflated);
    const auto flags = reader.next<uint32_t>();
    while (version == 4 && reader.next<char>() != 0) {
    }
    const auto vertices = reader.next<uint64_t>();
    const auto triangles = reader.next<uint64_t>();
    const auto number = [&] {
        return (flags & has_doubles) != 0 ? static_cast<float>(reader.next<double>()) : reader.next<float>();
    };
    MeshData mesh;
    mesh.reserve_positions(std::min(vertices, inflated.size()));
    for (size_t i = 0; i < vertices; ++i) {
        if ((flags & has_doubles) != 0) {
            mesh.add_position({reader.next<double>(), reader.next<double>(), reader.next<double>()});
        } else {
            mesh.positions.push_back({number(), number(), number()});
        }
    }
    for (size_t i = 0; (flags & has_normals) != 0 && i < vertices; ++i)
        mesh.normals.push_back({number(), number(), number()});
    for (size_t i = 0; (flags & has_uvs) != 0 && i < vertices; ++i) mesh.uvs.push_back({number(), number()});
    for (size_t i = 0; (flags & has_colours) != 0 && i < 3 * vertices; ++i) number();
    mesh.triangles = reader.next_array<Triangle>(triangles);
    for (const Triangle& triangle : mesh.triangles) {
        const uint32_t last = std::ranges::max(triangle);
        if (last >= vertices) throw InputError(fmt::format("a face uses vertex {}, but there are {}", last, vertices));
    }
    return mesh;
}

}  // namespace

MeshData read_serialized(std::string_view bytes, const std::string& name, int index) {
    return blame({name}, "", [&] {
        ByteReader reader(bytes, offset_of_mesh(bytes, index));
        const uint16_t version = read_version(reader);
        return decode_mesh(inflate_stream(reader.rest()), version);
    });
}

}  // namespace nacre
