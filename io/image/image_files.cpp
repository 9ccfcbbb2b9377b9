#include "io/image/image_files.h"

#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>
#include <fmt/format.h>

#include <utility>

#include "core/colour/srgb.h"
#include "core/scene/input_error.h"
#include "core/text/words.h"

namespace nacre {
namespace {

namespace fs = std::filesystem;
using OIIO::TypeDesc;

/// OpenImageIO's own pool would ignore --threads, and compete with the render.
void use_one_thread() {
    [[maybe_unused]] static const bool done = OIIO::attribute("threads", 1) && OIIO::attribute("exr_threads", -1);
}

[[noreturn]] void unreadable(const fs::path& path, const std::string& reason) {
    throw InputError("cannot read the image " + path.string() + ": " +
                     std::string(trim(reason.substr(0, reason.find('\n')))));
}

std::unique_ptr<OIIO::ImageInput> open_image(const fs::path& path) {
    use_one_thread();
    OIIO::ImageSpec hints;
    hints.attribute("oiio:UnassociatedAlpha", 1);
    auto input = OIIO::ImageInput::open(path.string(), &hints);
    if (!input) unreadable(path, OIIO::geterror());
    return input;
}

/// Sends an encoder's bytes to a PendingFile. Encoders swallow some errors, so the first one is kept here.
class Encoder final : public OIIO::Filesystem::IOProxy {
public:
    Encoder(PendingFile& file, const std::string& format, OIIO::ImageSpec spec, const Metadata& metadata)
        : IOProxy(file.destination().string(), Write), file_(file) {
        use_one_thread();
        for (const auto& [name, value] : metadata) spec.attribute(name, value);
        output_ = OIIO::ImageOutput::create(format);
        if (!output_) throw OutputError(file.destination(), OIIO::geterror());
        check(output_->set_ioproxy(this) && output_->open(file.destination().string(), spec));
    }

    /// In the file's own types.
    void write_row(int y, const void* row) {
        const auto stride = static_cast<OIIO::stride_t>(output_->spec().pixel_bytes(true));
        check(output_->write_scanline(y, 0, TypeDesc::UNKNOWN, row, stride));
    }
    void finish() { check(output_->close()); }

    const char* proxytype() const override { return "pending"; }
    size_t write(const void* bytes, size_t size) override {
        try {
            if (!failure_) file_.write(m_pos, {static_cast<const char*>(bytes), size});
        } catch (const OutputError&) {
            failure_ = std::current_exception();
        }
        m_pos += static_cast<int64_t>(size);
        return size;
    }

private:
    void check(bool succeeded) const {
        if (failure_) std::rethrow_exception(failure_);
        if (!succeeded) throw OutputError(file_.destination(), output_->geterror());
    }

    PendingFile& file_;
    std::exception_ptr failure_;
    std::unique_ptr<OIIO::ImageOutput> output_;
};

void write_linear(PendingFile& file, const Picture& picture, const Metadata& metadata,
                  std::span<const ImageLayer> layers) {
    OIIO::ImageSpec spec(picture.width, picture.height, 3 * static_cast<int>(1 + layers.size()), TypeDesc::FLOAT);
    spec.channelnames = {"R", "G", "B"};
    spec.alpha_channel = -1;
    spec.attribute("compression", "zip:1");
    std::vector<const Picture*> pictures{&picture};
    for (const ImageLayer& layer : layers) {
        pictures.push_back(&layer.picture);
        for (const char* channel : {".R", ".G", ".B"}) spec.channelnames.push_back(layer.name + channel);
    }
    Encoder encoder(file, "openexr", spec, metadata);
    std::vector<float> row;
    for (int y = 0; y < picture.height; ++y) {
        row.clear();
        for (int x = 0; x < picture.width; ++x) {
            for (const Picture* source : pictures) {
                for (int channel = 0; channel < 3; ++channel) row.push_back(source->at(x, y)[channel]);
            }
        }
        encoder.write_row(y, row.data());
    }
    encoder.finish();
}

void write_bytes(PendingFile& file, const Picture& picture, const Metadata& metadata) {
    OIIO::ImageSpec spec(picture.width, picture.height, 3, TypeDesc::UINT8);
    spec.attribute("oiio:ColorSpace", "sRGB");
    const std::string extension = lower_case(file.destination().extension().string());
    const std::string format = extension == ".png" ? "png" : extension == ".ppm" ? "pnm" : "jpeg";
    if (format == "png") spec.attribute("png:compressionLevel", 3);
    if (format == "jpeg") spec.attribute("compression", "jpeg:95");
    Encoder encoder(file, format, spec, metadata);
    std::vector<uint8_t> row;
    for (int y = 0; y < picture.height; ++y) {
        row.clear();
        for (int x = 0; x < picture.width; ++x) {
            for (int channel = 0; channel < 3; ++channel) {
                const float value = picture.at(x, y)[channel];
                row.push_back(value > 0 ? static_cast<uint8_t>(std::lround(255 * std::min(value, 1.f))) : 0);
            }
        }
        encoder.write_row(y, row.data());
    }
    encoder.finish();
}

}  // namespace

std::string to_base64(std::string_view bytes) { return OIIO::Strutil::base64_encode({bytes.data(), bytes.size()}); }

Image read_image(const fs::path& path, NonFinite non_finite) {
    return read_image(path, [&](const std::string& cause) {
        if (non_finite == NonFinite::refuse) throw InputError({path.string()}, cause);
    });
}

Image read_image(const fs::path& path, const std::function<void(const std::string&)>& report) {
    const auto input = open_image(path);
    const OIIO::ImageSpec& spec = input->spec();
    Image image{spec.width, spec.height, spec.nchannels < 3 ? 1 : 3, {}};
    constexpr uint64_t most_texels = uint64_t{1} << 30;
    if (spec.image_pixels() > most_texels)
        unreadable(path, fmt::format("{}x{} is more than {} pixels", spec.width, spec.height, most_texels));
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
                    report(fmt::format("its pixel {},{} is NaN or infinite", pixel % image.width, pixel / image.width));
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

Metadata read_metadata(const fs::path& path) {
    Metadata metadata;
    const auto input = open_image(path);
    for (const OIIO::ParamValue& attribute : input->spec().extra_attribs) {
        if (attribute.type() == TypeDesc::STRING) metadata[attribute.name().string()] = attribute.get_string();
    }
    return metadata;
}

bool is_linear_format(const fs::path& path) {
    const std::string extension = lower_case(path.extension().string());
    if (extension == ".png" || extension == ".jpg" || extension == ".jpeg" || extension == ".ppm") return false;
    if (extension != ".exr") throw InputError({path.string()}, "an image's name must end in .exr, .png, .jpg or .ppm");
    return true;
}

void write_image(const fs::path& path, const Picture& picture, const Metadata& metadata,
                 std::span<const ImageLayer> layers) {
    if (!is_linear_format(path)) {
        Picture encoded = picture;
        for (Spectrum& pixel : encoded.pixels) pixel = pixel.map(linear_to_srgb);
        return write_encoded_image(path, encoded, metadata);
    }
    PendingFile file(path);
    write_linear(file, picture, metadata, layers);
    file.commit();
}

void write_encoded_image(const fs::path& path, const Picture& picture, const Metadata& metadata) {
    PendingFile file(path);
    write_bytes(file, picture, metadata);
    file.commit();
}

void WordImage::write(PendingFile& file, const Metadata& metadata, const std::function<void(int, Row)>& fill) const {
    OIIO::ImageSpec spec(width, height, static_cast<int>(channels.size()), TypeDesc::FLOAT);
    spec.channelnames.clear();
    spec.alpha_channel = -1;
    spec.attribute("compression", "none");
    for (const auto& [name, is_float] : channels) {
        spec.channelnames.push_back(name);
        spec.channelformats.emplace_back(is_float ? TypeDesc::FLOAT : TypeDesc::UINT32);
    }
    Encoder encoder(file, "openexr", spec, metadata);
    std::vector<uint32_t> row(channels.size() * width);
    for (int y = 0; y < height; ++y) {
        fill(y, row);
        encoder.write_row(y, row.data());
    }
    encoder.finish();
}

void WordImage::read(const fs::path& path, const std::function<void(int, Row)>& take) const {
    const auto input = open_image(path);
    const OIIO::ImageSpec& spec = input->spec();
    if (spec.width != width || spec.height != height || spec.pixel_bytes(true) != 4 * channels.size()) {
        unreadable(path, "its size or its channels are not those expected");
    }
    // OpenEXR sorts the channels by name.
    std::vector<int> stored_at;
    for (const Channel& channel : channels) {
        if (stored_at.emplace_back(spec.channelindex(channel.name)) < 0) unreadable(path, "it lacks " + channel.name);
    }
    std::vector<uint32_t> stored(channels.size() * width);
    std::vector<uint32_t> row(stored.size());
    for (int y = 0; y < height; ++y) {
        if (!input->read_native_scanline(0, 0, y, 0, stored.data())) unreadable(path, input->geterror());
        for (size_t pixel = 0; pixel < row.size(); pixel += channels.size()) {
            for (size_t channel = 0; channel < channels.size(); ++channel)
                row[pixel + channel] = stored[pixel + stored_at[channel]];
        }
        take(y, row);
    }
}

}  // namespace nacre
