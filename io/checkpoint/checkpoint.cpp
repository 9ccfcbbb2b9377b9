#include "io/checkpoint/checkpoint.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <bit>
#include <cstring>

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
    const size_t bands = film.bands.count;
    for (size_t band = 0; band < bands; ++band) {
        visit(film.band_sums[index * bands + band], "band_sum");
        if (!film.splats.empty()) visit(film.band_splats[index * bands + band], "band_splat");
    }
}

WordImage image_for(const FilmState& film) {
    WordImage image{film.layout.crop.width, film.layout.crop.height, {{"R", true}, {"G", true}, {"B", true}}};
    std::map<std::string_view, size_t> words;
    for_each_field(film, 0, 0, [&](const auto& field, std::string_view name) {
        for (size_t byte = 0; byte < sizeof field; byte += 4)
            image.channels.push_back({fmt::format("state.{}{}", name, words[name]++), false});
    });
    return image;
}

FilmState empty_film(const std::array<int, 6>& numbers, const std::string& bands_text, size_t file_size) {
    const spectral::Bands bands = bands_text.empty() ? spectral::Bands{} : spectral::Bands::parse(bands_text);
    const auto [width, height, x, y, crop_width, crop_height] = numbers;
    const FilmLayout layout{width, height, {x, y, crop_width, crop_height}};
    if (std::ranges::min(numbers) < 0 || std::ranges::max(numbers) > 1 << 16 || x + crop_width > width ||
        y + crop_height > height || layout.crop.pixels() == 0 ||
        layout.crop.pixels() > file_size / (sizeof(FilmState::Pixel) + sizeof(double) * bands.count))
        throw InputError("the size of its picture is impossible");
    return FilmState(layout, bands);
}

Checkpoint decode(const fs::path& path, std::string_view bytes) try {
    Metadata metadata = read_metadata(path);
    if (metadata["nacre:format"] != std::to_string(checkpoint_format_version)) {
        throw NewerCheckpoint({path.string()}, fmt::format("its format version is {}, and this Nacre reads {}",
                                                           metadata["nacre:format"], checkpoint_format_version));
    }
    const json state = json::parse(metadata["nacre:state"]);

    Checkpoint checkpoint{
        {metadata["nacre:job"], parse_any_bytes(metadata["nacre:fingerprint"]), metadata["nacre:build"],
         metadata["nacre:processor"], state.at("seconds"), state.at("rays"), state.at("finished")},
        empty_film(state.at("layout"), state.value("bands", ""), bytes.size())};
    FilmState& film = checkpoint.film;
    film.learned = bytes.substr(bytes.size() - std::min(state.value("learned", size_t{0}), bytes.size()));
    if (state.at("splats")) film.make_room_for_splats();
    image_for(film).read(path, [&](int y, WordImage::Row row) {
        for (int x = 0; x < film.layout.crop.width; ++x) {
            row = row.subspan(Spectrum::channels);
            for_each_field(film, x, y, [&](auto& field, std::string_view) {
                std::memcpy(&field, row.data(), sizeof field);
                row = row.subspan(sizeof field / 4);
            });
        }
    });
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
    const Metadata metadata{{"nacre:format", std::to_string(checkpoint_format_version)},
                            {"nacre:checksum", std::string(checksum_digits, '0')},
                            {"nacre:state", state.dump()},
                            {"nacre:job", header.job},
                            {"nacre:fingerprint", dump_any_bytes(header.fingerprint)},
                            {"nacre:build", header.build},
                            {"nacre:processor", header.processor}};
    const Picture picture = film.picture();
    image_for(film).write(file, metadata, [&](int y, WordImage::Row row) {
        for (int x = 0; x < picture.width; ++x) {
            for (int channel = 0; channel < Spectrum::channels; ++channel)
                row[channel] = std::bit_cast<uint32_t>(picture.at(x, y)[channel]);
            row = row.subspan(Spectrum::channels);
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
