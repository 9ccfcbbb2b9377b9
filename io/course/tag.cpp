#include "io/course/tag.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <sstream>

#include "core/text/words.h"
#include "io/files.h"
#include "io/mitsuba/xml_file.h"

namespace nacre {
namespace {

constexpr size_t deepest = 200;

Tag convert(pugi::xml_node node, const mitsuba::XmlFile& file, size_t depth) {
    Tag tag{node.name(), "", {}, {}, file.position(node.offset_debug())};
    if (depth > deepest) tag.fail(fmt::format("elements are nested more than {} deep", deepest));
    for (const pugi::xml_attribute attribute : node.attributes())
        tag.attributes.emplace(lower_case(attribute.name()), trim(attribute.value()));
    for (const pugi::xml_node child : node.children()) {
        // A comment may cut the text in two.
        if (child.type() == pugi::node_element) {
            tag.children.push_back(convert(child, file, depth + 1));
        } else {
            tag.text.append(tag.text.empty() ? "" : " ").append(trim(child.value()));
        }
    }
    return tag;
}

/// Takes the parser's events, since its own tree keeps no lines.
class JsonReader final : public nlohmann::json::json_sax_t {
public:
    JsonReader(std::string_view text, std::string file)
        : text_(text), stream_(std::string(text)), file_(std::move(file)) {}

    Tag read() {
        nlohmann::json::sax_parse(stream_, this, nlohmann::json::input_format_t::json, true, true);
        if (open_[0].tag.children.size() != 1 || !open_[0].tag.children[0]["Scene"])
            throw InputError({file_}, R"(it should be {"Scene": {...}})");
        return std::move(
            *std::ranges::find_if(open_[0].tag.children[0].children, [](const Tag& tag) { return tag.is("Scene"); }));
    }

    bool null() override { return true; }
    bool boolean(bool value) override { return add(value ? "true" : "false"); }
    bool number_integer(number_integer_t value) override { return add(std::to_string(value)); }
    bool number_unsigned(number_unsigned_t value) override { return add(std::to_string(value)); }
    /// The text has the locale's decimal mark.
    bool number_float(number_float_t value, const string_t& /*text*/) override { return add(fmt::format("{}", value)); }
    bool string(string_t& text) override { return add(std::string(trim(text))); }
    bool binary(binary_t& /*value*/) override { return true; }
    bool start_array(size_t /*count*/) override { return true; }
    bool end_array() override { return true; }

    bool key(string_t& name) override {
        open_.back().key = name;
        open_.back().has_text_child = false;
        return true;
    }

    bool start_object(size_t /*count*/) override {
        if (open_.size() > deepest)
            throw InputError(position(), fmt::format("objects are nested more than {} deep", deepest));
        open_.push_back({{open_.back().key, "", {}, {}, position()}});
        return true;
    }

    bool end_object() override {
        open_[open_.size() - 2].tag.children.push_back(std::move(open_.back().tag));
        open_.pop_back();
        return true;
    }

    bool parse_error(size_t offset, const std::string& /*token*/, const nlohmann::json::exception& error) override {
        const std::string_view message = error.what();
        throw InputError({file_, line_at(text_, offset)},
                         fmt::format("it is not well-formed JSON{}",
                                     message.substr(std::min(message.find(':'), message.size()), 160)));
    }

private:
    struct Open {
        Tag tag;
        std::string key;
        /// Whether the key has had a value already: an array of numbers is one text.
        bool has_text_child = false;
    };

    SourcePosition position() {
        const auto offset = static_cast<size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
        line_ += line_at(text_.substr(counted_), offset - counted_) - 1;
        counted_ = offset;
        return {file_, line_};
    }

    bool add(const std::string& text) {
        auto& [tag, name, has_text_child] = open_.back();
        if (name == "_data") {
            tag.text += (tag.text.empty() ? "" : " ") + text;
        } else if (name.starts_with('_')) {
            tag.attributes[lower_case(name.substr(1))] = text;
        } else if (std::exchange(has_text_child, true)) {
            tag.children.back().text += " " + text;
        } else {
            tag.children.push_back({name, text, {}, {}, position()});
        }
        return true;
    }

    std::string_view text_;
    std::istringstream stream_;
    std::string file_;
    std::vector<Open> open_{1};
    size_t counted_ = 0;
    int line_ = 1;
};

}  // namespace

Tag Tag::from_xml(const std::filesystem::path& path) {
    const mitsuba::XmlFile file(path);
    return convert(file.root(), file, 0);
}

Tag Tag::from_json(const std::filesystem::path& path) {
    const MappedFile file(path);
    return JsonReader(utf8_text(file.bytes(), path.string()), path.string()).read();
}

bool Tag::is(std::string_view wanted) const { return equal_ignoring_case(name, wanted); }

const Tag& Tag::operator[](std::string_view child) const {
    static const Tag missing;
    const auto found = std::ranges::find_if(children, [&](const Tag& tag) { return tag.is(child); });
    return found == children.end() ? missing : *found;
}

std::vector<const Tag*> Tag::all(std::string_view child) const {
    std::vector<const Tag*> found;
    for (const Tag& tag : children) {
        if (tag.is(child)) found.push_back(&tag);
    }
    return found;
}

const Tag& Tag::require(std::string_view child) const {
    if (!(*this)[child]) fail(fmt::format("it needs a <{}>", child));
    return (*this)[child];
}

std::string Tag::attribute(const std::string& key) const {
    const auto found = attributes.find(lower_case(key));
    return found == attributes.end() ? "" : found->second;
}

double Tag::number_in(const std::string& key, double missing) const {
    const std::string value = attribute(key);
    return value.empty() ? missing
                         : blame(where, fmt::format("<{}>: '{}'", name, key), [&] { return parse_number(value); });
}

bool Tag::flag(const std::string& key) const {
    const std::string value = attribute(key);
    return !value.empty() && blame(where, fmt::format("<{}>: '{}'", name, key), [&] { return parse_boolean(value); });
}

std::vector<double> Tag::numbers(size_t least) const {
    std::vector<double> values;
    // Only white space separates them, so that a decimal comma is an error and not two numbers.
    blame(where, "<" + name + ">", [&] {
        for (const std::string_view part : split(text, whitespace)) values.push_back(parse_number(part));
    });
    if (values.size() < least) fail(fmt::format("it needs {} numbers, and has {}", least, values.size()));
    return values;
}

Vec3d Tag::vector() const {
    const std::vector<double> values = numbers(3);
    return {values[0], values[1], values[2]};
}

Spectrum Tag::colour() const {
    if (numbers().size() < 2) return static_cast<float>(number(0));
    const auto [red, green, blue] = Vec3(vector());
    return {red, green, blue};
}

std::string Tag::word() const { return lower_case(text); }

void Tag::expect_only(std::string_view known, Diagnostics& diagnostics) const {
    const std::vector<std::string_view> names = split(known, " ");
    for (const Tag& child : children) {
        if (std::ranges::any_of(names, [&](std::string_view one) { return child.is(one); })) continue;
        diagnostics.warn(child.where,
                         fmt::format("<{}> in <{}> is ignored; {}", child.name, name, suggest(child.name, names)));
    }
}

void Tag::fail(const std::string& cause) const { throw InputError(where, "<" + name + ">: " + cause); }

}  // namespace nacre
