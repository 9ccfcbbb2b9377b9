// A .vol file has "VOL", a version of 3, an encoding, three sizes, a count of channels and a box. Its voxels follow,
// with x running fastest.

// Its table is in a library that OpenImageIO need not bring.
#define IMATH_HALF_NO_LOOKUP_TABLE
#include <Imath/half.h>
#include <fmt/ranges.h>

#include "core/text/byte_reader.h"
#include "io/volume/dense_voxels.h"
#include "io/volume/volume_readers.h"

namespace nacre::media {
namespace {

enum Encoding : int32_t { floats = 1, halves, bytes_over_255 };

float decode(std::string_view values, size_t index, int32_t encoding) {
    if (encoding == floats) return ByteReader(values, 4 * index).next<float>();
    if (encoding == halves) return imath_half_to_float(ByteReader(values, 2 * index).next<uint16_t>());
    return static_cast<float>(static_cast<uint8_t>(values[index])) / 255;
}

}  // namespace

VoxelGrid read_vol(std::string_view bytes) {
    ByteReader reader(bytes, 3);
    if (const int version = reader.next<uint8_t>(); version != 3)
        throw InputError(fmt::format("its version is {}, and Nacre reads 3", version));
    const auto [encoding, width, height, depth, channels] = reader.next<std::array<int32_t, 5>>();
    const auto [lower, upper] = reader.next<std::array<Vec3, 2>>();
    if (encoding < floats || encoding > bytes_over_255)
        throw InputError(
            fmt::format("its encoding is {}, and Nacre reads 1 (floats), 2 (halves) and 3 (bytes)", encoding));
    if (channels != 1 && channels != 3)
        throw InputError(fmt::format("it has {} channels, and Nacre reads 1 or 3", channels));

    const std::array<int64_t, 3> size{width, height, depth};
    VoxelGrid::require_size(size);
    const auto needed = static_cast<size_t>(size[0] * size[1] * size[2] * channels * (8 >> encoding));
    if (reader.rest().size() != needed) {
        throw InputError(
            fmt::format("its {} voxels need {} bytes, but it holds {}; is it cut short, or its size false?",
                        fmt::join(size, " x "), needed, reader.rest().size()));
    }
    VoxelGrid grid(size, channels);
    grid.box = translation(Vec3d(lower)) * scaling(Vec3d(upper) - Vec3d(lower));
    fill_densely(grid, [values = reader.rest(), type = encoding](size_t index) { return decode(values, index, type); });
    return grid;
}

}  // namespace nacre::media
