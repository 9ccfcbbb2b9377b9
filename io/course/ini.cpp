#include "io/course/ini.h"

#include "core/text/words.h"
#include "io/files.h"

namespace nacre {

Tag read_ini(const std::filesystem::path& path) {
    const MappedFile file(path);
    const std::string_view text = utf8_text(file.bytes(), path.string());
    Tag keys{"ini", "", {}, {}, {path.string()}};
    for (std::string_view line : split(text, "\r\n")) {
        const SourcePosition where{path.string(), line_at(text, line.data() - text.data())};
        line = trim(line);
        if (line.empty() || line.find_first_of("[;#") == 0) continue;
        const size_t equals = line.find('=');
        if (equals == std::string_view::npos) throw InputError(where, "it should be KEY = VALUE");
        std::string_view value = trim(line.substr(equals + 1));
        if (!value.starts_with('"')) value = trim(value.substr(0, std::min(value.find(" ;"), value.find("\t;"))));
        std::erase_if(keys.children, [&](const Tag& earlier) { return earlier.is(trim(line.substr(0, equals))); });
        if (value.size() > 1 && value.front() == '"' && value.back() == '"') value = value.substr(1, value.size() - 2);
        keys.children.push_back({std::string(trim(line.substr(0, equals))), std::string(value), {}, {}, where});
    }
    return keys;
}

}  // namespace nacre
