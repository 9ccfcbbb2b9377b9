#pragma once

#include <optional>

#include "core/film/film_state.h"
#include "io/image/image_files.h"

namespace nacre::compositing {

/// A picture with all that an EXR holds beside it.
struct LayeredImage {
    static constexpr std::string_view alpha_name = "A";
    /// The name of each light layer starts with this.
    static constexpr std::string_view light_prefix = "light_";

    Picture picture;
    std::vector<ImageLayer> layers;
    Metadata metadata;

    /// Gives null if it has no such layer.
    const Picture* find(std::string_view name) const;
    const Picture* alpha() const { return find(alpha_name); }

    bool is_biased_by(std::string_view cause) const;
};

void add_bias(Metadata& metadata, const std::string& cause);
void remove_bias(Metadata& metadata, std::string_view cause);
inline constexpr const char* denoising_bias = "denoising";

/// Gives a film's picture, with its alpha and its light layers.
LayeredImage develop_light(const FilmState& film);

/// Gives its bands and its Cryptomatte layers too.
LayeredImage develop(const FilmState& film, Metadata metadata);

/// Takes an image, or a checkpoint. Throws an InputError.
LayeredImage read_layered_image(const std::filesystem::path& path);

}  // namespace nacre::compositing
