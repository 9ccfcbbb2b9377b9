#include "io/mitsuba/xml_file.h"

#include <fmt/format.h>

#include "core/text/words.h"
#include "io/files.h"

namespace nacre::mitsuba {

std::string Definitions::substitute(std::string_view text) {
    std::string result;
    for (size_t dollar = text.find('$'); dollar != std::string_view::npos; dollar = text.find('$')) {
        const bool is_escaped = text.substr(0, dollar).ends_with('\\');
        result += text.substr(0, dollar);
        text.remove_prefix(dollar + 1);
        const auto match =
            std::ranges::find_if(values_, [&](const auto& entry) { return text.starts_with(entry.first); });
        // Before a name that is defined, a backslash separates folders.
        if (match == values_.end() && is_escaped) {
            result.back() = '$';
            continue;
        }
        if (match == values_.end()) {
            const std::string_view name = text.substr(0, text.find_first_of(" ,./\\$"));
            throw InputError(fmt::format("${0} is not defined: add a <default>, or give -D {0}=VALUE", name));
        }
        constexpr size_t longest_value = 1 << 24;
        constexpr size_t most_in_all = 1 << 28;
        substituted_ += match->second.size();
        if (result.size() + match->second.size() > longest_value || substituted_ > most_in_all)
            throw InputError("its definitions expand to more than 16 MB in one value, or 256 MB in all");
        used_.insert(match->first);
        result += match->second;
        text.remove_prefix(match->first.size());
    }
    return result += text;
}

std::vector<std::ptrdiff_t> line_ends_of(std::string_view bytes, pugi::xml_encoding encoding) {
    const bool is_big = encoding == pugi::encoding_utf16_be || encoding == pugi::encoding_utf32_be;
    const size_t width = encoding == pugi::encoding_utf16_le || encoding == pugi::encoding_utf16_be   ? 2
                         : encoding == pugi::encoding_utf32_le || encoding == pugi::encoding_utf32_be ? 4
                                                                                                      : 1;
    const auto unit_at = [&](size_t at) {
        uint32_t unit = 0;
        for (size_t i = 0; i < width && at + width <= bytes.size(); ++i)
            unit = unit << 8 | static_cast<uint8_t>(bytes[at + (is_big ? i : width - 1 - i)]);
        return unit;
    };
    std::vector<std::ptrdiff_t> ends;
    std::ptrdiff_t offset = 0;
    for (size_t at = 0; at < bytes.size(); at += width) {
        const uint32_t unit = unit_at(at);
        if (unit == '\n' || (unit == '\r' && unit_at(at + width) != '\n')) ends.push_back(offset);
        // Each half of a surrogate pair makes two of its four bytes.
        const bool is_surrogate = unit >= 0xD800 && unit < 0xE000;
        offset += encoding == pugi::encoding_utf8 || unit < 0x80 ? 1
                  : unit < 0x800 || is_surrogate                 ? 2
                  : unit < 0x10000                               ? 3
                                                                 : 4;
    }
    return ends;
}

XmlFile::XmlFile(const std::filesystem::path& path) : path_(path) {
    const MappedFile file(path);
    const std::string_view bytes = file.bytes();
    const pugi::xml_parse_result result = document_.load_buffer(bytes.data(), bytes.size());
    line_ends_ = line_ends_of(bytes, result.encoding);
    if (!result)
        throw InputError(position(result.offset), "it is not well-formed XML: " + lower_case(result.description()));
    for (pugi::xml_node other = root().next_sibling(); other != nullptr; other = other.next_sibling()) {
        if (other.type() != pugi::node_element) continue;
        throw InputError(
            position(other.offset_debug()),
            fmt::format("<{}> follows the root element <{}>, and XML has only one; put both inside one element",
                        other.name(), root().name()));
    }
}

SourcePosition XmlFile::position(std::ptrdiff_t offset) const {
    return {path_.string(), 1 + static_cast<int>(std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin())};
}

std::string Element::tag() const { return lower_case(node_.name()); }

std::vector<Element> Element::children() const {
    std::vector<Element> elements;
    for (const pugi::xml_node child : node_.children()) {
        if (child.type() != pugi::node_element) {
            throw InputError(file_->position(child.offset_debug()),
                             fmt::format("stray text '{}' in <{}>", trim(child.value()).substr(0, 40), tag()));
        }
        elements.emplace_back(child, *file_, *definitions_);
    }
    return elements;
}

std::optional<std::string> Element::find(std::string_view attribute) const {
    for (const pugi::xml_attribute candidate : node_.attributes()) {
        if (equal_ignoring_case(candidate.name(), attribute)) return definitions_->substitute(trim(candidate.value()));
    }
    return std::nullopt;
}

std::string Element::require(std::string_view attribute) const {
    std::optional<std::string> value = find(attribute);
    if (!value) throw InputError(fmt::format("<{}> needs the attribute '{}'", tag(), attribute));
    return *value;
}

void Element::allow_only(std::string_view names) const {
    const std::vector<std::string_view> known = split(names, " ");
    std::vector<std::string> seen;
    for (const pugi::xml_attribute attribute : node_.attributes()) {
        const std::string name = lower_case(attribute.name());
        if (std::ranges::count(known, name) == 0) {
            throw InputError(fmt::format("<{}> has no attribute '{}'; {}", tag(), name, suggest(name, known)));
        }
        if (std::ranges::count(seen, name) > 0) throw InputError(fmt::format("<{}> has '{}' twice", tag(), name));
        seen.push_back(name);
    }
}

}  // namespace nacre::mitsuba
