#include "app/job/outputs.h"

#include <fmt/ranges.h>

#include "app/job/declared_bias.h"
#include "app/job/denoiser.h"
#include "app/version.h"
#include "core/scene/coercion.h"
#include "core/text/words.h"
#include "integrators/renderer.h"
#include "io/file_guard.h"

namespace nacre {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 6> aov_names{"albedo", "normal", "depth", "variance", "samples", "bands:N"};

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

void write_with_layers(const fs::path& file, const Picture& picture, const Metadata& metadata,
                       std::span<const ImageLayer> layers, const Display& display) {
    if (is_linear_format(file)) return write_image(file, picture, metadata, layers);
    display.write(file, picture, metadata);
    for (const ImageLayer& layer : layers) {
        if (!layer.is_one_channel) write_image(file_of_layer(file, layer.name), displayable(layer));
    }
}

/// The names are those of Fichet, Pacanowski and Wilkie 2021, "An OpenEXR Layout for Spectral Images".
void add_bands(const FilmState& film, std::vector<ImageLayer>& layers, Metadata& metadata) {
    const spectral::Bands& bands = film.bands;
    if (bands.count == 0) return;
    for (int band = 0; band < bands.count; ++band) {
        std::string name = fmt::format("{:.6f}nm", std::round(1000.0 * bands.centre(band)) / 1000);
        std::ranges::replace(name, '.', ',');
        layers.push_back({"S0." + name, film.band_picture(band), true});
    }
    metadata["spectralLayoutVersion"] = "1.0";
    metadata["emissiveUnits"] = "W.m^-2.sr^-1";
    metadata["nacre:bands"] = bands.text();
}

void add_bias(Metadata& metadata, const std::string& cause) {
    std::string& causes = metadata["nacre:biased_by"];
    causes += (causes.empty() ? "" : ", ") + cause;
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

Outputs::Outputs(OutputOptions options) : options_(std::move(options)), display_(options_.tone_map) {
    if (const std::string text = options_.bands(); !text.empty()) {
        bands_ = blame({"--aov"}, "", [&] { return spectral::Bands::parse(text); });
        if (!options_.receiver && std::ranges::none_of(options_.files, is_linear_format))
            throw InputError({"--aov"}, "bands need an output that ends in .exr");
        std::erase_if(options_.aovs, names_bands);
    }
    std::vector<std::string> aovs;
    for (const std::string& name : options_.aovs) {
        const std::string_view known = aov_names[blame({"--aov"}, "", [&] { return as_choice(name, aov_names); })];
        if (std::ranges::count(aovs, known) == 0) aovs.emplace_back(known);
    }
    options_.aovs = aovs;
    if (options_.denoise) require_denoiser();
    require_outputs(files());
}

std::vector<fs::path> Outputs::files() const {
    std::vector<fs::path> files = options_.files;
    for (const fs::path& file : options_.files) {
        if (is_linear_format(file)) continue;
        for (const std::string& layer : options_.aovs) files.push_back(file_of_layer(file, layer));
    }
    return files;
}

std::vector<std::string> Outputs::guide_names() const {
    std::vector<std::string> names;
    for (const std::string_view name : {"albedo", "normal", "depth"}) {
        if (std::ranges::count(options_.aovs, name) > 0 || (options_.denoise && name != "depth"))
            names.emplace_back(name);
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

void Outputs::prepare(LoadedScene& loaded) {
    for (const std::string& name : guide_names()) {
        const NodePtr view = make_node("integrator", name == "normal" ? "signed_normals" : name);
        guides_[name] = render(loaded.scene(), loaded.builder().build<Integrator>(*view), {.samples = 16}).picture();
    }
}

void Outputs::write(const FilmState& film, Metadata metadata, bool is_final) const {
    if (!options_.tone_map.empty()) metadata["nacre:tonemap"] = options_.tone_map;
    Picture picture = film.picture();
    std::vector<ImageLayer> layers;
    for (const std::string& name : options_.aovs) {
        if (name == "variance") layers.push_back({name, film.variances()});
        if (name == "samples") layers.push_back({name, film.sample_counts()});
        if (guides_.contains(name)) layers.push_back({name, guides_.at(name)});
    }
    if (bands_ && *bands_ != film.bands)
        throw InputError({"--aov"}, "the render did not gather these bands, which must be asked for from its start");
    add_bands(film, layers, metadata);
    if (options_.denoise && is_final) {
        picture = denoise(picture, guides_.at("albedo"), guides_.at("normal"));
        add_bias(metadata, "denoising");
    }
    if (options_.receiver) options_.receiver(picture, layers, metadata);
    std::exception_ptr failure;
    for (const fs::path& file : options_.files) {
        try {
            write_with_layers(file, picture, metadata, layers, *display_);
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
