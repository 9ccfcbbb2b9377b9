#include "app/job/layered_image.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "app/job/cryptomatte.h"
#include "app/job/job_record.h"
#include "app/job/outputs.h"
#include "core/text/words.h"
#include "io/checkpoint/checkpoint_store.h"

namespace nacre::compositing {
namespace {

constexpr const char* bias_key = "nacre:biased_by";

/// The names are those of Fichet, Pacanowski and Wilkie 2021, "An OpenEXR Layout for Spectral Images".
void add_bands(const FilmState& film, LayeredImage& image) {
    const spectral::Bands& bands = film.bands;
    if (bands.count == 0) return;
    for (int band = 0; band < bands.count; ++band) {
        std::string name = fmt::format("{:.6f}nm", std::round(1000.0 * bands.centre(band)) / 1000);
        std::ranges::replace(name, '.', ',');
        image.layers.push_back({"S0." + name, film.band_picture(band), true});
    }
    image.metadata["spectralLayoutVersion"] = "1.0";
    image.metadata["emissiveUnits"] = "W.m^-2.sr^-1";
    image.metadata["nacre:bands"] = bands.text();
}

LayeredImage develop_checkpoint(const std::filesystem::path& path) {
    const auto [header, film] = read_checkpoint(path);
    const RenderJob job = restore_job(header.job, path);
    LayeredImage image = develop(film, describe_render(job, header.fingerprint, film, header.seconds));
    if (!job.output.tone_map.empty()) image.metadata["nacre:tonemap"] = job.output.tone_map;
    if (!header.guides) return image;
    for (const auto& [name, guide] : *header.guides) image.layers.push_back({name, guide});
    return image;
}

}  // namespace

const Picture* LayeredImage::find(std::string_view name) const {
    const auto layer = std::ranges::find(layers, name, &ImageLayer::name);
    return layer == layers.end() ? nullptr : &layer->picture;
}

bool LayeredImage::is_biased_by(std::string_view cause) const {
    return metadata.contains(bias_key) && metadata.at(bias_key).find(cause) != std::string::npos;
}

void add_bias(Metadata& metadata, const std::string& cause) {
    std::string& causes = metadata[bias_key];
    causes += (causes.empty() ? "" : ", ") + cause;
}

void remove_bias(Metadata& metadata, std::string_view cause) {
    const auto causes = metadata.extract(bias_key);
    if (causes.empty()) return;
    for (const std::string_view other : split(causes.mapped(), ",")) {
        if (trim(other) != cause) add_bias(metadata, std::string(trim(other)));
    }
}

LayeredImage develop_light(const FilmState& film) {
    LayeredImage image{film.picture(), {}, {}};
    if (film.layers.alpha) image.layers.push_back({std::string(LayeredImage::alpha_name), film.alpha(), true});
    for (size_t layer = 0; layer < film.layers.lights.size(); ++layer)
        image.layers.push_back(
            {std::string(LayeredImage::light_prefix) + film.layers.lights[layer], film.light_picture(layer)});
    return image;
}

LayeredImage develop(const FilmState& film, Metadata metadata) {
    LayeredImage image = develop_light(film);
    image.metadata = std::move(metadata);
    add_bands(film, image);
    for (size_t matte = 0; matte < film.layers.mattes.size(); ++matte) add_cryptomatte(film, matte, image);
    return image;
}

LayeredImage read_layered_image(const std::filesystem::path& path) {
    if (is_checkpoint(path)) return develop_checkpoint(path);
    LayeredImage image{decode(read_image(path)), {}, read_metadata(path)};
    // What else a file says of itself, such as its compression and its primaries, need not hold for the next.
    std::erase_if(image.metadata, [](const auto& entry) {
        return std::ranges::none_of(
            std::array{"nacre:", "cryptomatte/", "Software", "spectralLayoutVersion", "emissiveUnits"},
            [&](const char* start) { return entry.first.starts_with(start); });
    });
    if (equal_ignoring_case(path.extension().string(), ".exr")) image.layers = read_layers(path);
    return image;
}

}  // namespace nacre::compositing
