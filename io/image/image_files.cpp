#include "io/image/image_files.h"

#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>
#include <fmt/format.h>

#include "core/colour/srgb.h"
#include "core/scene/input_error.h"
#include "core/text/words.h"
#include "io/image/opening.h"

namespace nacre {
namespace {

namespace fs = std::filesystem;
using OIIO::TypeDesc;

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

    void write_floats(int y, const float* row) { check(output_->write_scanline(y, 0, TypeDesc::FLOAT, row)); }
    /// The row is in the file's own types.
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
    OIIO::ImageSpec spec(picture.width, picture.height, 3, TypeDesc::FLOAT);
    spec.channelnames.clear();
    spec.alpha_channel = -1;
    spec.attribute("compression", metadata.contains(compression_key) ? metadata.at(compression_key) : "zip:1");
    const bool wants_halves = metadata.contains(component_format_key) && metadata.at(component_format_key) == "float16";
    std::vector<std::pair<const Picture*, int>> sources;
    const auto add = [&](const Picture& source, const std::vector<std::string>& names, bool needs_full_floats) {
        constexpr float largest_half = 65504;
        const bool is_half =
            wants_halves && !needs_full_floats &&
            std::ranges::all_of(source.pixels, [](Spectrum pixel) { return pixel.largest() <= largest_half; });
        for (size_t channel = 0; channel < names.size(); ++channel) {
            sources.emplace_back(&source, channel);
            spec.channelnames.push_back(names[channel]);
            spec.channelformats.emplace_back(is_half ? TypeDesc::HALF : TypeDesc::FLOAT);
        }
    };
    add(picture, {"R", "G", "B"}, false);
    for (const auto& [name, source, is_one_channel, needs_full_floats] : layers)
        add(source, is_one_channel ? std::vector{name} : std::vector{name + ".R", name + ".G", name + ".B"},
            needs_full_floats);
    spec.nchannels = static_cast<int>(sources.size());

    Encoder encoder(file, "openexr", spec, metadata);
    std::vector<float> row;
    for (int y = 0; y < picture.height; ++y) {
        row.clear();
        for (int x = 0; x < picture.width; ++x) {
            for (const auto& [source, channel] : sources) row.push_back(source->at(x, y)[channel]);
        }
        encoder.write_floats(y, row.data());
    }
    encoder.finish();
}

void write_bytes(PendingFile& file, const Picture& picture, const Metadata& metadata, const Picture* alpha) {
    OIIO::ImageSpec spec(picture.width, picture.height, alpha != nullptr ? 4 : 3, TypeDesc::UINT8);
    if (alpha != nullptr) spec.attribute("oiio:UnassociatedAlpha", 1);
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
            for (int channel = 0; channel < spec.nchannels; ++channel) {
                const float value = channel < 3 ? picture.at(x, y)[channel] : alpha->at(x, y)[0];
                row.push_back(value > 0 ? static_cast<uint8_t>(std::lround(255 * std::min(value, 1.f))) : 0);
            }
        }
        encoder.write_row(y, row.data());
    }
    encoder.finish();
}

}  // namespace

std::string to_base64(std::string_view bytes) { return OIIO::Strutil::base64_encode({bytes.data(), bytes.size()}); }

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

void write_encoded_image(const fs::path& path, const Picture& picture, const Metadata& metadata, const Picture* alpha) {
    PendingFile file(path);
    write_bytes(file, picture, metadata, alpha);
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
