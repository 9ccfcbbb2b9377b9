#include <fmt/format.h>

#include <utility>

#include "io/image/image_files.h"
#include "io/image/opening.h"

namespace nacre {
namespace {

namespace fs = std::filesystem;
using OIIO::TypeDesc;
using Report = std::function<void(const std::string&)>;

Image read(const fs::path& path, const Report& on_non_finite, const Report& on_part) {
    const auto input = open_image(path);
    const OIIO::ImageSpec& spec = input->spec();
    Image image{spec.width, spec.height, spec.nchannels < 3 ? 1 : 3, {}};
    constexpr uint64_t most_texels = uint64_t{1} << 30;
    if (spec.image_pixels() > most_texels)
        unreadable(path, fmt::format("{}x{} is more than {} pixels", spec.width, spec.height, most_texels));
    if (spec.width < spec.full_width || spec.height < spec.full_height) {
        on_part(fmt::format("it holds only {}x{} of its {}x{} pixels, and they are taken for the whole", spec.width,
                            spec.height, spec.full_width, spec.full_height));
    }
    const auto read_as = [&]<class Texel>(std::vector<Texel> texels) {
        // In bands, so that a file which claims more than it holds is refused before the memory is touched.
        const size_t row = static_cast<size_t>(image.width) * image.channels;
        const int band = spec.tile_height > 0 ? spec.tile_height : 256;
        texels.reserve(row * image.height);
        for (int top = 0; top < image.height; top += band) {
            const int bottom = std::min(top + band, image.height);
            texels.resize(row * bottom);
            const TypeDesc type = OIIO::BaseTypeFromC<Texel>::value;
            const bool succeeded =
                spec.tile_height > 0
                    ? input->read_tiles(0, 0, spec.x, spec.x + spec.width, spec.y + top, spec.y + bottom, spec.z,
                                        spec.z + 1, 0, image.channels, type, &texels[row * top])
                    : input->read_scanlines(0, 0, spec.y + top, spec.y + bottom, spec.z, 0, image.channels, type,
                                            &texels[row * top]);
            if (!succeeded || input->has_error()) unreadable(path, input->geterror());
        }
        if constexpr (std::is_floating_point_v<Texel>) {
            bool is_first = true;
            for (size_t i = 0; i < texels.size(); ++i) {
                if (std::isfinite(texels[i])) continue;
                const size_t pixel = i / image.channels;
                if (std::exchange(is_first, false))
                    on_non_finite(
                        fmt::format("its pixel {},{} is NaN or infinite", pixel % image.width, pixel / image.width));
                texels[i] = 0;
            }
        }
        image.texels = std::move(texels);
    };
    if (spec.format == TypeDesc::UINT8) {
        read_as(std::vector<uint8_t>());
    } else if (spec.format.is_floating_point()) {
        read_as(std::vector<float>());
    } else {
        read_as(std::vector<uint16_t>());
    }
    return image;
}

}  // namespace

Image read_image(const fs::path& path, NonFinite non_finite) {
    const auto on_non_finite = [&](const std::string& cause) {
        if (non_finite == NonFinite::refuse) throw InputError({path.string()}, cause);
    };
    return read(path, on_non_finite, [](const std::string&) {});
}

Image read_image(const fs::path& path, const Report& warn) {
    return read(path, [&](const std::string& cause) { warn(cause + "; all such values are taken as 0"); }, warn);
}

Metadata read_metadata(const fs::path& path) {
    Metadata metadata;
    const auto input = open_image(path);
    for (const OIIO::ParamValue& attribute : input->spec().extra_attribs) {
        if (attribute.type() == TypeDesc::STRING) metadata[attribute.name().string()] = attribute.get_string();
    }
    return metadata;
}

}  // namespace nacre
