#include "io/course/mtl.h"

#include "core/text/words.h"
#include "io/files.h"

namespace nacre {
namespace {

/// Takes the first word off the text.
std::string_view next_word(std::string_view& text) {
    const std::string_view word = text.substr(0, text.find_first_of(whitespace));
    text = trim(text.substr(word.size()));
    return word;
}

std::vector<float> numbers_in(std::string_view text) {
    std::vector<float> numbers;
    for (const std::string_view word : split(text.substr(0, text.find('#')), whitespace))
        numbers.push_back(static_cast<float>(std::clamp(parse_number(word), -1e30, 1e30)));
    return numbers;
}

Spectrum colour_in(std::string_view text) {
    const std::vector<float> channels = numbers_in(text);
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
void read_map(std::string_view text, Mtl& mtl) {
    while (text.starts_with('-')) {
        const std::string_view option = next_word(text);
        std::vector<float> values;
        for (std::string_view rest = text; to_number(next_word(rest)) && !rest.empty(); text = rest)
            values.push_back(number_in(text.substr(0, text.size() - rest.size())));
        if (values.empty()) next_word(text);
        if (option == "-s" && !values.empty()) mtl.map_scale = {values[0], values.size() > 1 ? values[1] : 1};
        if (option == "-o" && !values.empty()) mtl.map_offset = {values[0], values.size() > 1 ? values[1] : 0};
    }
    if (text.size() > 1 && text.front() == '"' && text.back() == '"') text = text.substr(1, text.size() - 2);
    mtl.diffuse_map = text;
}

}  // namespace

std::vector<Mtl> read_mtl(const std::filesystem::path& path) {
    const MappedFile file(path);
    const std::string_view text = utf8_text(file.bytes(), path.string());
    std::vector<Mtl> materials;
    bool has_diffuse = false;
    bool has_dissolve = false;
    SourcePosition where{path.string(), 1};
    size_t counted = 0;
    for (std::string_view line : split(text, "\r\n")) {
        const size_t offset = line.begin() - text.begin();
        where.line += line_at(text.substr(counted), offset - counted) - 1;
        counted = offset;
        line = trim(line);
        const std::string_view given = next_word(line);
        const std::string key = lower_case(given);
        if (key == "newmtl") {
            materials.push_back({std::string(line), where, 0});
            has_diffuse = has_dissolve = false;
        }
        if (materials.empty()) continue;
        Mtl& mtl = materials.back();
        blame(where, std::string(given), [&] {
            if (key == "kd") mtl.diffuse = colour_in(line);
            if (key == "ks") mtl.specular = colour_in(line);
            if (key == "ke") mtl.emission = colour_in(line);
            if (key == "tf" || key == "kt") mtl.transmission_filter = colour_in(line);
            if (key == "ns") mtl.exponent = std::clamp(number_in(line), 0.f, 1e5f);
            if (key == "ni") mtl.index = number_in(line) > 0 ? number_in(line) : 1;
            if (key == "illum") mtl.illumination = static_cast<int>(std::clamp(number_in(line), 0.f, 99.f));
            if (key == "d" && line.starts_with("-halo")) next_word(line);
            if (key == "d") mtl.opacity = std::clamp(number_in(line), 0.f, 1.f);
            if (key == "tr" && !has_dissolve) mtl.opacity = std::clamp(1 - number_in(line), 0.f, 1.f);
            if (key == "map_kd") read_map(line, mtl);
        });
        if (key == "map_kd" && !has_diffuse) mtl.diffuse = 0.6f;
        has_diffuse = has_diffuse || key == "kd";
        has_dissolve = has_dissolve || key == "d";
    }
    return materials;
}

}  // namespace nacre
