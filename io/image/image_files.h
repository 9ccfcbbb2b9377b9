// Images on disk, through OpenImageIO.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <span>
#include <string>

#include "core/texture/image.h"
#include "io/files.h"

namespace nacre {

using Metadata = std::map<std::string, std::string>;

/// Where this is "float16", an EXR's picture and its layers of colour are stored in half floats, if their values fit.
inline constexpr const char* component_format_key = "nacre:component_format";

/// This names an EXR's compression, as OpenImageIO does.
inline constexpr const char* compression_key = "nacre:compression";

/// What becomes of a texel that is NaN or infinite.
enum class NonFinite : uint8_t { zero, refuse };

/// Gives the picture's colours in the primaries of sRGB. Throws an InputError.
Image read_image(const std::filesystem::path& path, NonFinite non_finite = NonFinite::zero);
/// For a texture: makes such texels 0, and warns of that and of a file that holds only a part of its picture. `channel`
/// picks one channel as grey, or one layer of an EXR.
Image read_image(const std::filesystem::path& path, const std::function<void(const std::string&)>& warn,
                 std::string_view channel = "");

bool has_alpha(const std::filesystem::path& path);

// These are the same two for the bytes of a file.
Image decode_image(std::string_view bytes, const std::function<void(const std::string&)>& warn,
                   std::string_view channel);
bool holds_alpha(std::string_view bytes);

/// It serves pictures that travel inside a page.
std::string to_base64(std::string_view bytes);

/// Its text attributes.
Metadata read_metadata(const std::filesystem::path& path);

/// A named picture that is stored beside the main one.
struct ImageLayer {
    std::string name;
    Picture picture;
    /// If so, it is stored as one channel of this name, and not as three.
    bool is_one_channel = false;
    /// Half floats would spoil counts, distances and ids.
    bool needs_full_floats = true;
};

/// Gives all of an EXR's channels but R, G and B.
std::vector<ImageLayer> read_layers(const std::filesystem::path& path);

/// Whether the name ends in .exr. Throws an InputError unless it is that, .png, .jpg, .jpeg or .ppm, in any letter
/// case.
bool is_linear_format(const std::filesystem::path& path);

/// An EXR takes linear floats and the layers; other formats take 8-bit sRGB, clipped at 1. The old file stays until
/// the new one is whole. Throws an OutputError.
void write_image(const std::filesystem::path& path, const Picture& picture, const Metadata& metadata = {},
                 std::span<const ImageLayer> layers = {});

/// The same for an 8-bit format, with values from 0 to 1 that are encoded for the display already. Only a PNG
/// takes `alpha`, which is straight.
void write_encoded_image(const std::filesystem::path& path, const Picture& picture, const Metadata& metadata,
                         const Picture* alpha = nullptr);

/// An EXR whose channels are 32 bits each, as rows of words. Floats travel as their bits.
struct WordImage {
    struct Channel {
        std::string name;
        bool is_float;
    };
    using Row = std::span<uint32_t>;

    int width;
    int height;
    std::vector<Channel> channels;

    /// Uncompressed. `fill` gives each row in turn, with the channels interleaved.
    void write(PendingFile& file, const Metadata& metadata, const std::function<void(int y, Row)>& fill) const;
    /// Throws an InputError unless the file has this size and these channels.
    void read(const std::filesystem::path& path, const std::function<void(int y, Row)>& take) const;
};

}  // namespace nacre
