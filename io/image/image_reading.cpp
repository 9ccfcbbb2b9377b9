#include <fmt/format.h>
#include <webp/decode.h>

#include <utility>

#include "io/image/channels.h"
#include "io/image/image_files.h"
#include "io/image/opening.h"

namespace nacre {
namespace {

namespace fs = std::filesystem;
using OIIO::TypeDesc;
using Report = std::function<void(const std::string&)>;

/// OpenImageIO picks a reader for bytes in memory by a name's extension.
std::string name_for(std::string_view bytes) {
    constexpr auto signatures = std::to_array<std::pair<std::string_view, const char*>>({{"\x89PNG", "png"},
                                                                                         {"\xFF\xD8", "jpg"},
                                                                                         {"RIFF", "webp"},
                                                                                         {"v/1\x01", "exr"},
                                                                                         {"#?", "hdr"},
                                                                                         {"II", "tif"},
                                                                                         {"MM", "tif"},
                                                                                         {"P", "pnm"}});
    const auto* found = std::ranges::find_if(signatures, [&](const auto& one) { return bytes.starts_with(one.first); });
    if (found == signatures.end()) throw InputError("the image is no PNG, JPEG, WebP, EXR, HDR, TIFF or PFM");
    return std::string("in memory.") + found->second;
}

/// OpenImageIO takes such a TIFF to have 8 bits, where the standard says 1.
bool lacks_bit_depth(std::string_view tiff) {
    const auto number = [&](size_t at, size_t bytes) {
        size_t value = 0;
        for (size_t i = 0; i < bytes && at + bytes <= tiff.size(); ++i)
            value = value << 8 | static_cast<uint8_t>(tiff[at + (tiff[0] == 'M' ? i : bytes - 1 - i)]);
        return value;
    };
    constexpr size_t classic_version = 42;
    constexpr size_t bits_per_sample = 258;
    const size_t directory = number(4, 4);
    for (size_t entry = 0; entry < number(directory, 2); ++entry) {
        if (number(directory + 2 + 12 * entry, 2) == bits_per_sample) return false;
    }
    return number(2, 2) == classic_version;
}

class ImageReader {
public:
    /// `memory` is null for a file.
    ImageReader(const fs::path& path, std::string_view bytes, OIIO::Filesystem::IOProxy* memory,
                std::string_view channel)
        : path_(path), bytes_(bytes), input_(open_image(path, memory)), format_(input_->format_name()) {
        choice_ = blame({path.string()}, "", [&] { return choose_channels(*input_, channel); });
        spec_ = input_->spec(choice_.subimage);
        constexpr uint64_t most_texels = uint64_t{1} << 30;
        if (spec_.image_pixels() > most_texels)
            unreadable(path, fmt::format("{}x{} is more than {} pixels", spec_.width, spec_.height, most_texels));
        const std::string space = spec_.get_string_attribute("tiff:ColorSpace");
        if (space.find("LAB") != std::string::npos)
            unreadable(path, "its colours are in " + space + "; save it as RGB");
        if (format_ == "tiff" && spec_.get_int_attribute("oiio:BitsPerSample") != 1 && lacks_bit_depth(bytes_))
            unreadable(path,
                       "it is a 1-bit TIFF with no BitsPerSample tag, which OpenImageIO misreads; save it as a PNG");
    }

    Image read(const Report& on_non_finite, const Report& warn) {
        if (spec_.width < spec_.full_width || spec_.height < spec_.full_height) {
            warn(fmt::format("it holds only {}x{} of its {}x{} pixels, and they are taken for the whole", spec_.width,
                             spec_.height, spec_.full_width, spec_.full_height));
        }
        Image image{spec_.width, spec_.height, static_cast<int>(choice_.channels.size()), {}};
        if (format_ == "webp" && spec_.alpha_channel >= 0) {
            image.texels = read_webp();
        } else if (spec_.format == TypeDesc::UINT8) {
            image.texels = read_as<uint8_t>();
        } else if (spec_.format.is_floating_point() || format_ == "openexr") {
            std::vector<float> texels = read_as<float>();
            zero_non_finite(texels, on_non_finite);
            blame({path_.string()}, "", [&] { convert_to_rgb(spec_, choice_, texels); });
            image.texels = std::move(texels);
        } else {
            image.texels = read_as<uint16_t>();
        }
        std::visit([&](auto& texels) { set_upright(texels, warn); }, image.texels);
        return image;
    }

    Image read_texture(const Report& warn) {
        return read([&](const std::string& cause) { warn(cause + "; all such values are taken as 0"); }, warn);
    }

private:
    /// Appends the chosen channels of pixels that have `count` channels, from `first` on.
    template <class Texel>
    void pick(std::span<const Texel> pixels, int first, int count, std::vector<Texel>& texels) const {
        for (size_t pixel = 0; pixel < pixels.size(); pixel += count) {
            for (const int channel : choice_.channels) texels.push_back(pixels[pixel + channel - first]);
        }
    }

    template <class Texel>
    std::vector<Texel> read_as() {
        const auto [first, last] = std::ranges::minmax(choice_.channels);
        const TypeDesc type = OIIO::BaseTypeFromC<Texel>::value;
        std::vector<Texel> texels;
        texels.reserve(spec_.image_pixels() * choice_.channels.size());
        // In bands, so that a file which claims more than it holds is refused before the memory is touched.
        const int rows = spec_.tile_height > 0 ? spec_.tile_height : 256;
        std::vector<Texel> band;
        for (int top = spec_.y; top < spec_.y + spec_.height; top += rows) {
            const int bottom = std::min(top + rows, spec_.y + spec_.height);
            band.resize(static_cast<size_t>(spec_.width) * (bottom - top) * (last + 1 - first));
            const bool succeeded =
                spec_.tile_height > 0
                    ? input_->read_tiles(choice_.subimage, 0, spec_.x, spec_.x + spec_.width, top, bottom, spec_.z,
                                         spec_.z + 1, first, last + 1, type, band.data())
                    : input_->read_scanlines(choice_.subimage, 0, top, bottom, spec_.z, first, last + 1, type,
                                             band.data());
            if (!succeeded || input_->has_error()) unreadable(path_, input_->geterror());
            pick<Texel>(band, first, last + 1 - first, texels);
        }
        return texels;
    }

    /// Before version 3.1, OpenImageIO always multiplies a WebP's colours by its alpha.
    std::vector<uint8_t> read_webp() const {
        std::vector<uint8_t> pixels(4 * spec_.image_pixels());
        if (WebPDecodeRGBAInto(reinterpret_cast<const uint8_t*>(bytes_.data()), bytes_.size(), pixels.data(),
                               pixels.size(), 4 * spec_.width) == nullptr)
            unreadable(path_, "it is a WebP that is damaged or animated");
        std::vector<uint8_t> texels;
        pick<uint8_t>(pixels, 0, 4, texels);
        return texels;
    }

    void zero_non_finite(std::vector<float>& texels, const Report& report) const {
        bool is_first = true;
        for (size_t i = 0; i < texels.size(); ++i) {
            if (std::isfinite(texels[i])) continue;
            const size_t pixel = i / choice_.channels.size();
            if (std::exchange(is_first, false))
                report(fmt::format("its pixel {},{} is NaN or infinite", pixel % spec_.width, pixel / spec_.width));
            texels[i] = 0;
        }
    }

    /// The numbers are those of TIFF: 2 is mirrored, 4 is upside down, 3 is both, and the rest lie on their side.
    template <class Texel>
    void set_upright(std::vector<Texel>& texels, const Report& warn) const {
        const int orientation = spec_.get_int_attribute("Orientation", 1);
        if (orientation < 2) return;
        if (format_ == "hdr" && orientation > 4) unreadable(path_, "it is stored by columns; save it as -Y +X");
        // A camera's note on how it was held is no part of a texture, for Mitsuba and Blender alike.
        if (orientation > 4 || (format_ != "hdr" && format_ != "tiff"))
            return warn("its Orientation tag is ignored, so a viewer may show it turned");
        const size_t channels = choice_.channels.size();
        const std::vector<Texel> stored = texels;
        for (size_t pixel = 0; pixel < spec_.image_pixels(); ++pixel) {
            const size_t x = orientation != 4 ? spec_.width - 1 - pixel % spec_.width : pixel % spec_.width;
            const size_t y = orientation != 2 ? spec_.height - 1 - pixel / spec_.width : pixel / spec_.width;
            std::copy_n(&stored[(y * spec_.width + x) * channels], channels, &texels[pixel * channels]);
        }
    }

    fs::path path_;
    std::string_view bytes_;
    std::unique_ptr<OIIO::ImageInput> input_;
    std::string_view format_;
    ChannelChoice choice_;
    OIIO::ImageSpec spec_;
};

}  // namespace

Image read_image(const fs::path& path, NonFinite non_finite) {
    const auto on_non_finite = [&](const std::string& cause) {
        if (non_finite == NonFinite::refuse) throw InputError({path.string()}, cause);
    };
    return ImageReader(path, MappedFile(path).bytes(), nullptr, "").read(on_non_finite, [](const std::string&) {});
}

Image read_image(const fs::path& path, const Report& warn, std::string_view channel) {
    return ImageReader(path, MappedFile(path).bytes(), nullptr, channel).read_texture(warn);
}

Image decode_image(std::string_view bytes, const Report& warn, std::string_view channel) {
    OIIO::Filesystem::IOMemReader memory(bytes.data(), bytes.size());
    return ImageReader(name_for(bytes), bytes, &memory, channel).read_texture(warn);
}

bool holds_alpha(std::string_view bytes) {
    OIIO::Filesystem::IOMemReader memory(bytes.data(), bytes.size());
    return open_image(name_for(bytes), &memory)->spec().alpha_channel >= 0;
}

bool has_alpha(const fs::path& path) { return open_image(path)->spec().alpha_channel >= 0; }

std::vector<ImageLayer> read_layers(const fs::path& path) {
    const auto input = open_image(path);
    const OIIO::ImageSpec& spec = input->spec();
    std::vector<float> values(spec.image_pixels() * spec.nchannels);
    if (!input->read_image(0, 0, 0, spec.nchannels, TypeDesc::FLOAT, values.data()))
        unreadable(path, input->geterror());
    std::vector<ImageLayer> layers;
    for (const std::string& name : spec.channelnames) {
        const std::string stem = name.substr(0, name.rfind('.') + 1);
        std::array<int, 3> channels{spec.channelindex(stem + "R"), spec.channelindex(stem + "G"),
                                    spec.channelindex(stem + "B")};
        const int own = spec.channelindex(name);
        const bool is_of_three = std::ranges::min(channels) >= 0 && std::ranges::count(channels, own) > 0;
        if (is_of_three && (stem.empty() || own != channels[0])) continue;
        if (!is_of_three) channels.fill(own);
        ImageLayer& layer = layers.emplace_back(ImageLayer{
            is_of_three ? stem.substr(0, stem.size() - 1) : name, {spec.width, spec.height, {}}, !is_of_three});
        for (size_t pixel = 0; pixel < values.size(); pixel += spec.nchannels)
            layer.picture.pixels.push_back(
                Spectrum::generate([&](int channel) { return values[pixel + channels[channel]]; }));
    }
    return layers;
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
