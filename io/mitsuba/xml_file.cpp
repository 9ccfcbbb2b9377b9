#include "io/mitsuba/xml_file.h"

#include <fmt/format.h>

#include "core/text/words.h"
#include "io/files.h"

namespace nacre::mitsuba {

std::string Definitions::substitute(std::string_view text) {
    std::string result;
    for (size_t dollar = text.find('$'); dollar != std::string_view::npos; dollar = text.find('$')) {
        result += text.substr(0, dollar);
        text.remove_prefix(dollar + 1);
        const auto match =
            std::ranges::find_if(values_, [&](const auto& entry) { return text.starts_with(entry.first); });
        if (match == values_.end()) {
            const std::string_view name = text.substr(0, text.find_first_of(" ,./\\$"));
            throw InputError(fmt::format("${0} is not defined: add a <default>, or give -D {0}=VALUE", name));
        }
        used_.insert(match->first);
        result += match->second;
        text.remove_prefix(match->first.size());
    }
    return result += text;
}

XmlFile::XmlFile(const std::filesystem::path& path) : path_(path) {
    const MappedFile file(path);
    const std::string_view bytes = file.bytes();
    const pugi::xml_parse_result result = document_.load_buffer(bytes.data(), bytes.size());
    // pugixml's offsets count UTF-8, so the zero bytes of a wider encoding are left out.
    std::ptrdiff_t offset = 0;
    for (const char byte : bytes) {
        if (byte == '\n') line_ends_.push_back(offset);
        if (byte != 0) ++offset;
    }
    if (!result)
        throw InputError(position(result.offset), "it is not well-formed XML: " + lower_case(result.description()));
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
