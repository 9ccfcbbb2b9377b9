#include "io/course/mtl.h"

#include <fmt/format.h>

#include "core/colour/cie.h"
#include "core/text/words.h"
#include "io/files.h"
#include "io/mesh/wavefront_statements.h"

namespace nacre {
namespace {

bool is_one_of(std::string_view key, std::string_view keys) { return std::ranges::count(split(keys, " "), key) > 0; }

std::vector<float> numbers_in(std::string_view text) {
    std::vector<float> numbers;
    for (const std::string_view word : split(text.substr(0, text.find('#')), whitespace))
        numbers.push_back(static_cast<float>(std::clamp(parse_number(word), -1e30, 1e30)));
    return numbers;
}

Spectrum colour_in(std::string_view text) {
    const bool is_xyz = lower_case(text).starts_with("xyz");
    if (is_xyz) next_word(text);
    const std::vector<float> channels = numbers_in(text);
    if (is_xyz && channels.size() >= 3) return max(cie::xyz_to_rgb({channels[0], channels[1], channels[2]}), 0);
    if (is_xyz && channels.size() == 1) return max(cie::xyz_to_rgb({channels[0], channels[0], channels[0]}), 0);
    if (channels.size() == 1) return std::max(channels[0], 0.f);
    if (channels.size() < 3) throw InputError("it needs one number or three");
    return max(Spectrum(channels[0], channels[1], channels[2]), 0);
}

float number_in(std::string_view text) {
    const std::vector<float> numbers = numbers_in(text);
    if (numbers.empty()) throw InputError("it needs a number");
    return numbers[0];
}

/// Options come first, and the rest is the file's name, which may hold spaces.
Mtl::Map map_in(std::string_view text, const SourcePosition& where) {
    Mtl::Map map{"", where};
    while (text.starts_with('-')) {
        const std::string option = lower_case(next_word(text));
        std::vector<float> values;
        for (std::string_view rest = text; to_number(next_word(rest)) && !rest.empty(); text = rest)
            values.push_back(number_in(text.substr(0, text.size() - rest.size())));
        if (values.empty()) {
            const std::string word = lower_case(next_word(text));
            if (option == "-imfchan") map.channel = word;
            if (option == "-clamp") map.is_clamped = word == "on";
            continue;
        }
        if (option == "-s") map.scale = {values[0], values.size() > 1 ? values[1] : 1};
        if (option == "-o") map.offset = {values[0], values.size() > 1 ? values[1] : 0};
        if (option == "-bm") map.strength = values[0];
    }
    if (text.size() > 1 && text.front() == '"' && text.back() == '"') text = text.substr(1, text.size() - 2);
    map.file = text;
    return map;
}

class MtlReader {
public:
    std::vector<Mtl> materials;

    /// Returns whether it is understood.
    bool read(const std::string& key, std::string_view text, const SourcePosition& where) {
        if (key == "newmtl") {
            materials.push_back({std::string(text), where, 0});
            has_dissolve_ = false;
            return true;
        }
        if (materials.empty() || lower_case(text).starts_with("spectral ")) return false;
        Mtl& mtl = materials.back();
        if (key == "kd") {
            mtl.diffuse = colour_in(text);
            mtl.has_diffuse = true;
        } else if (key == "ks" || key == "ke" || key == "tf" || key == "kt") {
            (key == "ks" ? mtl.specular : key == "ke" ? mtl.emission : mtl.transmission_filter) = colour_in(text);
            if (key == "ke") mtl.has_emission = true;
        } else if (key == "ns") {
            mtl.exponent = std::clamp(number_in(text), 0.f, 1e5f);
        } else if (key == "ni") {
            mtl.index = number_in(text) > 0 ? number_in(text) : 1;
        } else if (key == "illum") {
            mtl.illumination = static_cast<int>(std::clamp(number_in(text), 0.f, 99.f));
        } else if (key == "d") {
            if (text.starts_with("-halo")) next_word(text);
            mtl.opacity = std::clamp(number_in(text), 0.f, 1.f);
            has_dissolve_ = true;
        } else if (key == "tr") {
            if (!has_dissolve_) mtl.opacity = std::clamp(1 - number_in(text), 0.f, 1.f);
        } else if (is_one_of(key, "pr pm ps pc pcr aniso anisor")) {
            const auto number = to_number(next_word(text));
            if (!number || std::isnan(*number)) return false;
            mtl.principled[key] = static_cast<float>(std::clamp(*number, 0.0, 1.0));
        } else if (key.starts_with("map_") || is_one_of(key, "bump norm disp decal refl")) {
            return read_map(key, text, where, mtl);
        } else {
            // A path tracer has no use for an ambient colour, or for the sharpness of a reflection map.
            return key == "ka" || key == "sharpness";
        }
        return true;
    }

private:
    /// A fault in any map but the colour's only loses that map.
    static bool read_map(const std::string& key, std::string_view text, const SourcePosition& where, Mtl& mtl) try {
        const Mtl::Map map = map_in(text, where);
        if (!map.file.empty()) mtl.maps[key] = map;
        if (key != "map_kd") return true;
        mtl.diffuse_map = map.file;
        mtl.map_scale = map.scale;
        mtl.map_offset = map.offset;
        if (!mtl.has_diffuse) mtl.diffuse = 0.6f;
        return true;
    } catch (const InputError&) {
        if (key == "map_kd") throw;
        return false;
    }

    bool has_dissolve_ = false;
};

}  // namespace

std::vector<Mtl> read_mtl(const std::filesystem::path& path, Diagnostics* diagnostics) {
    const MappedFile file(path);
    MtlReader reader;
    for_each_statement(
        utf8_text(file.bytes(), path.string()), [&](const std::string& key, std::string_view text, int line) {
            const SourcePosition where{path.string(), line};
            if (blame(where, key, [&] { return reader.read(key, text, where); }) || diagnostics == nullptr) return;
            diagnostics->warn(where, fmt::format("this '{}' is not understood, and is left out", key.substr(0, 40)));
        });
    return std::move(reader.materials);
}

}  // namespace nacre
