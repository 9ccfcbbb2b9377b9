#include "app/job/outputs.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "app/job/declared_bias.h"
#include "app/job/denoiser.h"
#include "app/job/layered_image.h"
#include "app/version.h"
#include "core/scene/coercion.h"
#include "core/text/words.h"
#include "integrators/renderer.h"
#include "io/file_guard.h"

namespace nacre {
namespace {

namespace fs = std::filesystem;

using compositing::add_bias;
using compositing::LayeredImage;

constexpr std::array<std::string_view, 9> aov_names{"albedo", "normal", "depth",    "variance", "samples",
                                                    "lights", "object", "material", "bands:N"};
/// Those from "pxr24" on lose some of each value.
constexpr std::array<std::string_view, 8> compressions{"none", "rle", "zips", "zip", "piz", "pxr24", "dwaa", "dwab"};

bool is_lossy(std::string_view compression) {
    return std::ranges::count(std::span(compressions).last(3), compression) > 0;
}

constexpr const char* lossy_mattes = " would spoil the ids in Cryptomatte layers; zip and piz are exact";

/// The film gathers these, and no 8-bit file shows them.
bool is_gathered(std::string_view aov) { return aov == "lights" || aov == "object" || aov == "material"; }

bool names_bands(const std::string& aov) { return lower_case(trim(aov)).starts_with("bands"); }

/// An 8-bit file shows 0 to 1.
Picture displayable(const ImageLayer& layer) {
    Picture picture = layer.picture;
    float largest = std::numeric_limits<float>::min();
    for (const Spectrum& pixel : picture.pixels) largest = std::max(largest, pixel.largest());
    for (Spectrum& pixel : picture.pixels) {
        if (layer.name == "normal") {
            pixel = (pixel + 1) / 2;
        } else if (layer.name != "albedo") {
            pixel /= largest;
        }
    }
    return picture;
}

fs::path file_of_layer(const fs::path& file, const std::string& layer) {
    return fs::path(file).replace_extension("." + layer + file.extension().string());
}

void write_with_layers(const fs::path& file, const LayeredImage& image, std::span<const std::string> aovs,
                       const Display& display) {
    if (is_linear_format(file)) return write_image(file, image.picture, image.metadata, image.layers);
    display.write(file, image.picture, image.metadata, image.alpha());
    for (const ImageLayer& layer : image.layers) {
        if (std::ranges::count(aovs, layer.name) > 0) write_image(file_of_layer(file, layer.name), displayable(layer));
    }
}

/// As the command line would spell it.
std::string spec_of(const Fingerprint& fingerprint, const std::string& kind) {
    const auto type = fingerprint.find(kind);
    std::string spec = type == fingerprint.end() ? "" : type->second;
    for (const auto& [part, value] : fingerprint) {
        if (part.starts_with(kind + "'s ")) spec += fmt::format(":{}={}", part.substr(kind.size() + 3), value);
    }
    return spec;
}

}  // namespace

std::string OutputOptions::bands() const {
    const auto aov = std::ranges::find_if(aovs, names_bands);
    if (aov == aovs.end()) return "";
    const size_t colon = aov->find(':');
    if (colon == std::string::npos || colon + 1 == aov->size() || std::ranges::count_if(aovs, names_bands) > 1)
        throw InputError({"--aov"}, "bands are given once, with their count, as in bands:16");
    return aov->substr(colon + 1);
}

std::string OutputOptions::layers() const {
    std::string names;
    for (const std::string_view name : aov_names) {
        if (is_gathered(name) &&
            std::ranges::any_of(aovs, [&](const std::string& aov) { return equal_ignoring_case(trim(aov), name); }))
            names += (names.empty() ? "" : ",") + std::string(name);
    }
    return names;
}

Outputs::Outputs(OutputOptions options) : options_(std::move(options)), display_(options_.tone_map) {
    if (const std::string text = options_.bands(); !text.empty()) {
        bands_ = blame({"--aov"}, "", [&] { return spectral::Bands::parse(text); });
        if (!options_.receiver && std::ranges::none_of(options_.files, is_linear_format))
            throw InputError({"--aov"}, "bands need an output that ends in .exr");
        std::erase_if(options_.aovs, names_bands);
    }
    std::vector<std::string> aovs;
    for (const std::string& name : options_.aovs) {
        if (equal_ignoring_case(name, "alpha")) throw InputError({"--aov"}, "alpha has an option of its own, --alpha");
        if (equal_ignoring_case(name, "cryptomatte"))
            throw InputError({"--aov"}, "the Cryptomatte layers are object and material");
        const std::string_view known = aov_names[blame({"--aov"}, "", [&] { return as_choice(name, aov_names); })];
        if (std::ranges::count(aovs, known) == 0) aovs.emplace_back(known);
    }
    options_.aovs = aovs;
    const bool has_mattes = std::ranges::count(aovs, "object") + std::ranges::count(aovs, "material") > 0;
    if (has_mattes && !options_.receiver && std::ranges::none_of(options_.files, is_linear_format))
        throw InputError({"--aov"}, "Cryptomatte layers need an output that ends in .exr");
    if (std::string& compression = options_.compression; !compression.empty()) {
        compression = compressions[blame({"--compression"}, "", [&] { return as_choice(compression, compressions); })];
        if (has_mattes && is_lossy(compression)) throw InputError({"--compression"}, compression + lossy_mattes);
    }
    if (options_.denoise) require_denoiser();
    require_outputs(files());
}

std::vector<fs::path> Outputs::files() const {
    std::vector<fs::path> files = options_.files;
    for (const fs::path& file : options_.files) {
        if (is_linear_format(file)) continue;
        for (const std::string& layer : options_.aovs) {
            if (!is_gathered(layer)) files.push_back(file_of_layer(file, layer));
        }
    }
    return files;
}

std::vector<std::string> Outputs::missing_guides(bool for_denoiser) const {
    std::vector<std::string> names;
    for (const std::string_view name : {"albedo", "normal", "depth"}) {
        if (guides_ && guides_->contains(std::string(name))) continue;
        if (std::ranges::count(options_.aovs, name) > 0 || (for_denoiser && name != "depth")) names.emplace_back(name);
    }
    return names;
}

const std::string& Outputs::suggest_tone_map(const std::string& spec) {
    if (options_.tone_map.empty()) {
        options_.tone_map = spec;
        display_.emplace(spec);
    }
    return options_.tone_map;
}

void Outputs::prepare(LoadedScene& loaded, bool for_denoiser) {
    for (const std::string& name : missing_guides(for_denoiser)) {
        const NodePtr view = make_node("integrator", name == "normal" ? "signed_normals" : name);
        auto all = guides_ ? *guides_ : std::map<std::string, Picture>{};
        Film film{FilmState(loaded.scene().camera().film().layout())};
        Renderer(loaded.scene(), loaded.builder().build<Integrator>(*view)).render(film, {.samples = 16});
        all[name] = film.at_rest().picture();
        guides_ = std::make_shared<const std::map<std::string, Picture>>(std::move(all));
    }
}

void Outputs::require_gathered(const FilmState& film) const {
    const auto refuse = [](const std::string& what) {
        throw InputError({"--aov"}, "the render did not gather " + what + ", which must be asked for from its start");
    };
    if (bands_ && *bands_ != film.bands) refuse("these bands");
    for (const std::string& name : options_.aovs) {
        const bool is_there = name == "lights"
                                  ? !film.layers.lights.empty()
                                  : std::ranges::count(film.layers.mattes, name, &compositing::Matte::kind) > 0;
        if (is_gathered(name) && !is_there) refuse("'" + name + "'");
    }
}

void Outputs::write(const FilmState& film, Metadata metadata, bool is_final) const {
    require_gathered(film);
    LayeredImage image = compositing::develop(film, std::move(metadata));
    for (const std::string& name : options_.aovs) {
        if (name == "variance") image.layers.push_back({name, film.variances()});
        if (name == "samples") image.layers.push_back({name, film.sample_counts()});
        if (guides_ && guides_->contains(name)) image.layers.push_back({name, guides_->at(name)});
    }
    write(std::move(image), is_final);
}

void Outputs::choose_encoding(LayeredImage& image) const {
    if (options_.half) image.metadata[component_format_key] = "float16";
    // An image that was read may name a compression of its own, which is not repeated.
    image.metadata.erase(compression_key);
    if (!options_.compression.empty()) image.metadata[compression_key] = options_.compression;
    if (is_lossy(options_.compression)) add_bias(image.metadata, "lossy compression");
    for (ImageLayer& layer : image.layers) {
        if (layer.name.starts_with("Crypto") && is_lossy(options_.compression))
            throw InputError({"--compression"}, options_.compression + lossy_mattes);
        layer.needs_full_floats = layer.name != LayeredImage::alpha_name && layer.name != "albedo" &&
                                  layer.name != "normal" && !layer.name.starts_with(LayeredImage::light_prefix);
    }
}

void Outputs::write(LayeredImage image, bool is_final) const {
    if (!options_.tone_map.empty()) image.metadata["nacre:tonemap"] = options_.tone_map;
    if (options_.denoise && is_final) {
        const Picture none;
        const auto guide = [&](const std::string& name) -> const Picture& {
            if (guides_ && guides_->contains(name)) return guides_->at(name);
            return image.find(name) != nullptr ? *image.find(name) : none;
        };
        image.picture = denoise(image.picture, guide("albedo"), guide("normal"));
        add_bias(image.metadata, compositing::denoising_bias);
    }
    choose_encoding(image);
    if (options_.receiver) options_.receiver(image.picture, image.layers, image.metadata);
    std::exception_ptr failure;
    for (const fs::path& file : options_.files) {
        try {
            write_with_layers(file, image, options_.aovs, *display_);
        } catch (const OutputError&) {
            if (!failure) failure = std::current_exception();
        }
    }
    if (failure) std::rethrow_exception(failure);
}

Metadata describe_render(const RenderJob& job, const Fingerprint& fingerprint, const FilmState& film, double seconds) {
    Metadata metadata{{"Software", "Nacre " + std::string(version())},
                      {"nacre:scene", job.scene.file.filename().string()},
                      {"nacre:spp", fmt::format("{:.10g}", film.mean_samples())},
                      {"nacre:seconds", fmt::format("{:.2f}", seconds)},
                      {"nacre:invalid_samples", std::to_string(film.invalid_samples())}};
    for (const char* kind : {"integrator", "sampler", "film", "rfilter"}) {
        if (const std::string spec = spec_of(fingerprint, kind); !spec.empty())
            metadata[std::string("nacre:") + kind] = spec;
    }
    if (!job.scene.defines.empty()) metadata["nacre:defines"] = fmt::format("{}", fmt::join(job.scene.defines, "; "));
    if (!job.scene.sets.empty()) metadata["nacre:sets"] = fmt::format("{}", fmt::join(job.scene.sets, "; "));
    if (fingerprint.contains("scene's spectral")) metadata["nacre:spectral"] = "true";
    if (job.scene.lenient) metadata["nacre:lenient"] = "what the scene holds and Nacre does not know is left out";
    if (const auto format = fingerprint.find("film's component_format"); format != fingerprint.end())
        metadata[component_format_key] = lower_case(format->second);
    if (job.shard.count > 1) metadata["nacre:shard"] = job.shard.text();
    const auto [fewest, most] = std::ranges::minmax(film.tiles, {}, &FilmState::Tile::samples);
    if (const auto noise = job.budget.noise || fewest.samples == most.samples ? job.budget.noise : job.earlier_noise)
        add_bias(metadata, fmt::format("stopping at a noise of {}", *noise));
    for (const std::string& cause : job.biased_by ? *job.biased_by : declared_bias(fingerprint))
        add_bias(metadata, cause);
    if (fingerprint.contains(repaired_normals_part)) add_bias(metadata, "repaired normals");
    return metadata;
}

}  // namespace nacre
