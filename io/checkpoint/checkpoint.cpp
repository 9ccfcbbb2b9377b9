#include "io/checkpoint/checkpoint.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <bit>
#include <cstring>
#include <utility>

#include "io/checkpoint/json_bytes.h"
#include "io/image/image_files.h"

namespace nacre {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;
using nlohmann::json;

/// How OpenEXR stores the checksum's attribute, up to its 16 digits.
constexpr std::string_view checksum_marker = "nacre:checksum\0string\0\x10\0\0\0"sv;
constexpr size_t checksum_digits = 16;

/// Where the digits are. They are found, and checked, before OpenEXR sees a byte of a file that may be damaged.
size_t checksum_offset(std::string_view bytes) {
    const size_t marker = bytes.substr(0, 1 << 16).find(checksum_marker);
    if (marker == std::string_view::npos || marker + checksum_marker.size() + checksum_digits > bytes.size()) {
        throw InputError("it is not a checkpoint, or its start is damaged");
    }
    return marker + checksum_marker.size();
}

/// Calls `visit(field, name)` with each part of the state that is stored at a pixel, in the order of the channels.
template <class Film, class Visit>
void for_each_field(Film& film, int x, int y, Visit visit) {
    const size_t index = static_cast<size_t>(y) * film.layout.crop.width + x;
    auto& pixel = film.pixels[index];
    auto& tile = film.tiles[y / FilmLayout::tile_size * film.layout.tiles_across() + x / FilmLayout::tile_size];
    visit(pixel.sum, "sum");
    visit(pixel.squares, "squares");
    visit(pixel.earlier_mean, "earlier");
    visit(pixel.count, "count");
    visit(tile.samples, "tile_samples");
    visit(tile.variance, "tile_variance");
    visit(tile.disagreement, "tile_disagreement");
    if (!film.splats.empty()) visit(film.splats[index], "splat");
    const size_t sums = film.sums_in_pixel();
    for (size_t sum = 0; sum < sums; ++sum) {
        const bool is_band = std::cmp_less(sum, film.bands.count);
        visit(film.band_sums[index * sums + sum], is_band ? "band_sum" : "layer_sum");
        if (!film.splats.empty()) visit(film.band_splats[index * sums + sum], is_band ? "band_splat" : "layer_splat");
    }
    const size_t mattes = film.layers.mattes.size();
    for (size_t matte = 0; matte < mattes; ++matte) visit(film.coverages[index * mattes + matte], "matte");
}

using Guides = std::map<std::string, Picture>;

/// The picture's channels come first, then those of the guides, and then the state.
WordImage image_for(const FilmState& film, const Guides& guides) {
    WordImage image{film.layout.crop.width, film.layout.crop.height, {{"R", true}, {"G", true}, {"B", true}}};
    for (const auto& [name, guide] : guides) {
        for (const char* channel : {".R", ".G", ".B"}) image.channels.push_back({name + channel, true});
    }
    std::map<std::string_view, size_t> words;
    for_each_field(film, 0, 0, [&](const auto& field, std::string_view name) {
        for (size_t byte = 0; byte < sizeof field; byte += 4)
            image.channels.push_back({fmt::format("state.{}{}", name, words[name]++), false});
    });
    return image;
}

json describe_layers(const compositing::Layers& layers, const Guides& guides) {
    json record{
        {"alpha", layers.alpha}, {"lights", layers.lights}, {"mattes", json::array()}, {"guides", json::array()}};
    for (const auto& [kind, names] : layers.mattes) record["mattes"].push_back({{"kind", kind}, {"names", names}});
    for (const auto& [name, guide] : guides) record["guides"].push_back(name);
    return record;
}

compositing::Layers layers_in(const json& record) {
    compositing::Layers layers{record.at("alpha"), record.at("lights"), {}};
    for (const json& matte : record.at("mattes")) layers.mattes.push_back({matte.at("kind"), matte.at("names")});
    if (layers.lights.size() > compositing::most_light_layers || layers.mattes.size() > 2 ||
        record.at("guides").size() > 3)
        throw InputError("it has impossibly many layers");
    return layers;
}

FilmState empty_film(const std::array<int, 6>& numbers, const std::string& bands_text,
                     const compositing::Layers& layers, size_t file_size) {
    const spectral::Bands bands = bands_text.empty() ? spectral::Bands{} : spectral::Bands::parse(bands_text);
    const auto [width, height, x, y, crop_width, crop_height] = numbers;
    const FilmLayout layout{width, height, {x, y, crop_width, crop_height}};
    if (std::ranges::min(numbers) < 0 || std::ranges::max(numbers) > 1 << 16 || x + crop_width > width ||
        y + crop_height > height || layout.crop.pixels() == 0 ||
        layout.crop.pixels() >
            file_size / (sizeof(FilmState::Pixel) + sizeof(double) * (bands.count + layers.sum_count())))
        throw InputError("the size of its picture is impossible");
    return FilmState(layout, bands, layers);
}

Checkpoint decode(const fs::path& path, std::string_view bytes) try {
    Metadata metadata = read_metadata(path);
    if (metadata["nacre:format"] != "1" && metadata["nacre:format"] != "2") {
        throw NewerCheckpoint({path.string()}, fmt::format("its format version is {}, and this Nacre reads up to {}",
                                                           metadata["nacre:format"], checkpoint_format_version));
    }
    const json state = json::parse(metadata["nacre:state"]);

    const json layers =
        metadata["nacre:format"] == "1" ? describe_layers({}, {}) : parse_any_bytes(metadata["nacre:layers"]);
    Checkpoint checkpoint{
        {metadata["nacre:job"], parse_any_bytes(metadata["nacre:fingerprint"]), metadata["nacre:build"],
         metadata["nacre:processor"], state.at("seconds"), state.at("rays"), state.at("finished")},
        empty_film(state.at("layout"), state.value("bands", ""), layers_in(layers), bytes.size())};
    FilmState& film = checkpoint.film;
    film.learned = bytes.substr(bytes.size() - std::min(state.value("learned", size_t{0}), bytes.size()));
    if (state.at("splats")) film.make_room_for_splats();
    Guides guides;
    for (const json& name : layers.at("guides")) guides[name] = {film.layout.crop.width, film.layout.crop.height, {}};
    image_for(film, guides).read(path, [&](int y, WordImage::Row row) {
        for (int x = 0; x < film.layout.crop.width; ++x) {
            row = row.subspan(Spectrum::channels);
            for (auto& [name, guide] : guides) {
                guide.pixels.push_back(
                    Spectrum::generate([&](int channel) { return std::bit_cast<float>(row[channel]); }));
                row = row.subspan(Spectrum::channels);
            }
            for_each_field(film, x, y, [&](auto& field, std::string_view) {
                std::memcpy(static_cast<void*>(&field), row.data(), sizeof field);
                row = row.subspan(sizeof field / 4);
            });
        }
    });
    if (!guides.empty()) checkpoint.header.guides = std::make_shared<const Guides>(std::move(guides));
    return checkpoint;
} catch (const json::exception& error) {
    throw InputError(fmt::format("its header cannot be read: {}", error.what()));
}

}  // namespace

Checksum checksum_of(std::string_view bytes) {
    const size_t offset = checksum_offset(bytes);
    return {offset,
            hash_bytes(hash_bytes(bytes.substr(0, offset)) + hash_bytes(bytes.substr(offset + checksum_digits)))};
}

void write_checkpoint(PendingFile& file, const CheckpointHeader& header, const FilmState& film,
                      const std::function<void()>& after_each_row) {
    const auto& [width, height, crop] = film.layout;
    json state{{"layout", {width, height, crop.x, crop.y, crop.width, crop.height}},
               {"splats", !film.splats.empty()},
               {"learned", film.learned.size()},
               {"seconds", header.seconds},
               {"rays", header.rays},
               {"finished", header.finished}};
    if (film.bands.count > 0) state["bands"] = film.bands.text();
    // OpenImageIO keeps every distinct string for ever, so what changes between saves has a small attribute of its own.
    Metadata metadata{{"nacre:format", "1"},
                      {"nacre:checksum", std::string(checksum_digits, '0')},
                      {"nacre:state", state.dump()},
                      {"nacre:job", header.job},
                      {"nacre:fingerprint", dump_any_bytes(header.fingerprint)},
                      {"nacre:build", header.build},
                      {"nacre:processor", header.processor}};
    const Guides none;
    const Guides& guides = header.guides ? *header.guides : none;
    if (film.layers != compositing::Layers{} || !guides.empty()) {
        metadata["nacre:format"] = "2";
        metadata["nacre:layers"] = dump_any_bytes(describe_layers(film.layers, guides));
    }
    const Picture picture = film.picture();
    image_for(film, guides).write(file, metadata, [&](int y, WordImage::Row row) {
        for (int x = 0; x < picture.width; ++x) {
            const auto put = [&](Spectrum colour) {
                for (int channel = 0; channel < Spectrum::channels; ++channel)
                    row[channel] = std::bit_cast<uint32_t>(colour[channel]);
                row = row.subspan(Spectrum::channels);
            };
            put(picture.at(x, y));
            for (const auto& [name, guide] : guides) put(guide.at(x, y));
            for_each_field(film, x, y, [&](const auto& field, std::string_view) {
                std::memcpy(row.data(), &field, sizeof field);
                row = row.subspan(sizeof field / 4);
            });
        }
        after_each_row();
    });
    // After the picture, where no viewer looks.
    file.write(fs::file_size(file.temporary()), film.learned);
    const auto [offset, digits] = checksum_of(MappedFile(file.temporary(), MappedFile::Role::own).bytes());
    file.write(offset, digits);
}

bool is_checkpoint(const fs::path& path) {
    try {
        return checksum_offset(MappedFile(path, MappedFile::Role::own).bytes()) > 0;
    } catch (const InputError&) {
        return false;
    }
}

Checkpoint read_checkpoint(const fs::path& path) {
    // The file is opened several times, and a running render may replace it in between.
    for (int attempt = 1;; ++attempt) {
        std::error_code ignored;
        const auto written = fs::last_write_time(path, ignored);
        const MappedFile file(path, MappedFile::Role::own);
        Checkpoint checkpoint = blame({path.string()}, "", [&] {
            const auto [offset, digits] = checksum_of(file.bytes());
            if (file.bytes().substr(offset, checksum_digits) != digits) {
                throw InputError("it is damaged or cut short: its checksum is wrong");
            }
            return decode(path, file.bytes());
        });
        if (fs::last_write_time(path, ignored) == written) return checkpoint;
        if (attempt == 20) throw InputError({path.string()}, "it is replaced faster than it can be read");
    }
}

}  // namespace nacre
