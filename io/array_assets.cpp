#include "io/array_assets.h"

#include <fmt/format.h>

#include "core/scene/input_error.h"
#include "core/text/words.h"
#include "io/volume/dense_voxels.h"

namespace nacre::memory {
namespace {

/// Counts the channels after the first `axes` axes.
size_t channels_of(const Array& array, size_t axes, std::initializer_list<size_t> allowed, std::string_view form) {
    const std::vector<size_t>& shape = array.shape();
    const size_t channels = shape.size() == axes ? 1 : shape.size() == axes + 1 ? shape.back() : 0;
    if (array.size() == 0 || std::ranges::count(allowed, channels) == 0)
        throw InputError(fmt::format("its data is an array of {}, and should be {}", array.shape_text(), form));
    return channels;
}

}  // namespace

Image image_of(const Array& array, std::string_view channel) {
    const size_t stored = channels_of(array, 2, {1, 2, 3, 4}, "height x width, or that x 1 to 4 channels");
    constexpr std::array<std::string_view, 4> layouts{"r", "ra", "rgb", "rgba"};
    const size_t first = layouts[stored - 1].find(lower_case(channel));
    if (first == std::string_view::npos || channel.size() > 1)
        throw InputError(fmt::format("its data has the channels {}, and no '{}'", layouts[stored - 1], channel));
    Image image{static_cast<int>(array.shape()[1]), static_cast<int>(array.shape()[0]),
                channel.empty() && stored >= 3 ? 3 : 1};
    const auto copy = [&]<class Texel>(const std::vector<Texel>& values) {
        if constexpr (std::is_same_v<Texel, uint32_t>) {
            throw InputError("its data should be floats, which are linear, or uint8 or uint16, which are sRGB");
        } else {
            auto& texels = image.texels.emplace<std::vector<Texel>>();
            texels.reserve(values.size() / stored * image.channels);
            for (size_t start = first; start < values.size(); start += stored) {
                for (const Texel value : std::span(values).subspan(start, image.channels)) {
                    if (!std::isfinite(static_cast<float>(value)))
                        throw InputError(fmt::format("its data is not finite in row {}, column {}",
                                                     start / stored / image.width, start / stored % image.width));
                    texels.push_back(value);
                }
            }
        }
    };
    std::visit(copy, array.values());
    return image;
}

media::VoxelGrid voxels_of(const Array& array) {
    const size_t channels = channels_of(array, 3, {1, 3}, "depth x height x width, or that x 1 or 3 channels");
    const auto extent = [&](size_t axis) { return static_cast<int64_t>(array.shape()[axis]); };
    const std::array<int64_t, 3> size{extent(2), extent(1), extent(0)};
    media::VoxelGrid::require_size(size);
    media::VoxelGrid grid(size, static_cast<int>(channels));
    const float scale = std::holds_alternative<std::vector<uint8_t>>(array.values()) ? 255 : 1;
    media::fill_densely(grid, [&](size_t index) { return static_cast<float>(array[index]) / scale; });
    return grid;
}

std::shared_ptr<const Array> file_of(std::string_view bytes) {
    return std::make_shared<const Array>(std::vector{bytes.size()}, std::vector<uint8_t>(bytes.begin(), bytes.end()));
}

bool is_file(const Array& array) {
    return array.shape().size() == 1 && std::holds_alternative<std::vector<uint8_t>>(array.values());
}

std::string_view bytes_of(const Array& array) {
    const auto bytes = std::visit([](const auto& values) { return std::as_bytes(std::span(values)); }, array.values());
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace nacre::memory
