#include "io/pbrt/parser.h"

#include <fmt/format.h>

#include <charconv>

#include "core/text/words.h"
#include "io/file_assets.h"
#include "io/files.h"
#include "io/gzip.h"
#include "io/pbrt/reader.h"

namespace nacre::pbrt {
namespace {

namespace fs = std::filesystem;

struct Syntax {
    std::string_view name;
    size_t numbers = 0;
    size_t strings = 0;
    bool has_parameters = false;
};

constexpr auto syntaxes = std::to_array<Syntax>({
    {"Shape", 0, 1, true},
    {"AttributeBegin"},
    {"AttributeEnd"},
    {"Accelerator", 0, 1, true},
    {"ActiveTransform"},
    {"AreaLightSource", 0, 1, true},
    {"Attribute", 0, 1, true},
    {"Camera", 0, 1, true},
    {"ColorSpace", 0, 1},
    {"ConcatTransform", 16},
    {"CoordSysTransform", 0, 1},
    {"CoordinateSystem", 0, 1},
    {"Film", 0, 1, true},
    {"Identity"},
    {"Import", 0, 1},
    {"Include", 0, 1},
    {"Integrator", 0, 1, true},
    {"LightSource", 0, 1, true},
    {"LookAt", 9},
    {"MakeNamedMaterial", 0, 1, true},
    {"MakeNamedMedium", 0, 1, true},
    {"Material", 0, 1, true},
    {"MediumInterface", 0, 1},
    {"NamedMaterial", 0, 1},
    {"ObjectBegin", 0, 1},
    {"ObjectEnd"},
    {"ObjectInstance", 0, 1},
    {"Option", 0, 0, true},
    {"PixelFilter", 0, 1, true},
    {"ReverseOrientation"},
    {"Rotate", 4},
    {"Sampler", 0, 1, true},
    {"Scale", 3},
    {"Texture", 0, 3, true},
    {"Transform", 16},
    {"TransformBegin"},
    {"TransformEnd"},
    {"TransformTimes", 2},
    {"Translate", 3},
    {"WorldBegin"},
    {"WorldEnd"},
});

const Syntax* find_syntax(std::string_view word) {
    const auto* found =
        std::ranges::find_if(syntaxes, [&](const Syntax& one) { return equal_ignoring_case(one.name, word); });
    return found == syntaxes.end() ? nullptr : found;
}

bool is_of_version_2(std::string_view word) {
    return word == "Renderer" || word == "SurfaceIntegrator" || word == "VolumeIntegrator" || word == "Volume";
}

class Tokens {
public:
    Tokens(std::string_view text, std::string file) : text_(text), file_(std::move(file)) { skip_space(); }

    bool is_done() const { return text_.empty(); }
    bool is_at(char letter) const { return text_.starts_with(letter); }
    bool is_at_number() const {
        return !is_done() && std::string_view("0123456789+-.").find(text_[0]) != std::string_view::npos;
    }
    SourcePosition where() const { return {file_, line_}; }

    bool skip(char letter) {
        if (!is_at(letter)) return false;
        take(1);
        return true;
    }

    std::string_view word() {
        size_t end = 0;
        while (end < text_.size() && !ends_word(text_[end])) ++end;
        return take(std::max(end, std::min<size_t>(text_.size(), 1)));
    }

    double number() {
        // A mesh is millions of numbers, nearly all of which this reads.
        double value = 0;
        const auto [end, error] = std::from_chars(text_.data(), text_.data() + text_.size(), value);
        const auto length = static_cast<size_t>(end - text_.data());
        if (error == std::errc{} && length < text_.size() && ends_word(*end) &&
            std::abs(value) <= std::numeric_limits<float>::max()) {
            take(length);
            return value;
        }
        const SourcePosition start = where();
        const std::string_view found = word();
        const std::optional<double> other = to_number(found);
        if (other && std::abs(*other) <= std::numeric_limits<float>::max()) return *other;
        throw InputError(start, found.empty() ? "the file ends where a number should be"
                                              : fmt::format("'{}' should be a finite number{}", found.substr(0, 80),
                                                            comma_hint(found)));
    }

    std::string string() {
        const SourcePosition start = where();
        if (!is_at('"'))
            throw InputError(start, is_done() ? "the file ends where a word in quotes should be"
                                              : fmt::format("'{}' should be in double quotes", word().substr(0, 80)));
        std::string result;
        for (size_t i = 1; i < text_.size() && text_[i] != '\n' && text_[i] != '\r'; ++i) {
            if (text_[i] == '"') {
                take(i + 1);
                return result;
            }
            // Any other backslash is kept, as in a path of Windows. So are those of \t and the like, which no name
            // holds.
            if (text_[i] == '\\' && i + 1 < text_.size() &&
                (text_[i + 1] == '"' || text_[i + 1] == '\\' || text_[i + 1] == '\''))
                ++i;
            result += text_[i];
        }
        throw InputError(start, "a quote is not closed on its line");
    }

private:
    static bool is_space(char letter) { return letter == ' ' || letter == '\n' || letter == '\t' || letter == '\r'; }
    static bool ends_word(char letter) {
        return is_space(letter) || letter == '[' || letter == ']' || letter == '"' || letter == '#';
    }

    std::string_view take(size_t count) {
        const std::string_view taken = text_.substr(0, count);
        text_.remove_prefix(count);
        skip_space();
        return taken;
    }

    void skip_space() {
        while (!is_done() && (is_space(text_[0]) || is_at('#'))) {
            if (is_at('\n') || (is_at('\r') && !text_.starts_with("\r\n"))) ++line_;
            text_.remove_prefix(is_at('#') ? std::min(text_.find_first_of("\r\n"), text_.size()) : 1);
        }
    }

    std::string_view text_;
    std::string file_;
    int line_ = 1;
};

Parameter read_parameter(Tokens& tokens) {
    Parameter parameter{.where = tokens.where()};
    const std::string declaration = tokens.string();
    const std::vector<std::string_view> words = split(declaration, whitespace);
    if (words.size() != 2)
        throw InputError(parameter.where,
                         fmt::format("\"{}\" should be a type and a name, such as \"float radius\"", declaration));
    parameter.type = lower_case(words[0]);
    parameter.name = words[1];
    static const std::vector<std::string_view> types = split(
        "integer float point2 vector2 point3 vector3 normal3 point vector normal bool rgb color xyz spectrum blackbody "
        "string texture",
        " ");
    if (std::ranges::count(types, parameter.type) == 0)
        throw InputError(parameter.where,
                         fmt::format("unknown type '{}'; {}", words[0], suggest(parameter.type, types)));
    const bool is_text = parameter.type == "string" || parameter.type == "texture";
    const bool is_boolean = parameter.type == "bool";
    const auto read_value = [&] {
        if (is_text || (tokens.is_at('"') && (is_boolean || parameter.type == "spectrum"))) {
            parameter.strings.push_back(tokens.string());
        } else if (is_boolean) {
            parameter.strings.emplace_back(tokens.word());
        } else {
            parameter.numbers.push_back(tokens.number());
        }
    };
    if (!tokens.skip('[')) {
        read_value();
        return parameter;
    }
    while (!tokens.skip(']')) {
        if (tokens.is_done()) throw InputError(parameter.where, "this list has no ]");
        read_value();
    }
    return parameter;
}

class Parser {
public:
    Parser(std::span<const std::string> folders, Diagnostics& diagnostics)
        : folders_(folders), diagnostics_(diagnostics) {}

    void read_file(const fs::path& path) {
        const MappedFile file(path);
        const fs::path real = fs::canonical(path);
        if (std::ranges::count(open_files_, real) > 0) throw InputError(path.string() + " includes itself");
        constexpr size_t deepest = 100;
        constexpr int most_files = 100000;
        if (open_files_.size() == deepest || ++files_read_ > most_files)
            throw InputError(
                fmt::format("the scene includes files more than {} deep, or more than {} times", deepest, most_files));
        open_files_.push_back(real);
        const std::string unpacked = is_gzip(file.bytes()) ? gunzip(path) : "";
        Tokens tokens(utf8_text(is_gzip(file.bytes()) ? unpacked : file.bytes(), path.string()), path.string());
        while (!tokens.is_done()) read_directive(tokens);
        open_files_.pop_back();
    }

    std::deque<Directive> directives;

private:
    void skip_unknown(Tokens& tokens, const SourcePosition& where, std::string_view word) const {
        if (is_of_version_2(word))
            throw InputError(where, fmt::format("{} is of pbrt's version 2, and Nacre reads 3 and 4", word));
        if (std::isalpha(static_cast<unsigned char>(word[0])) == 0)
            throw InputError(where, fmt::format("'{}' stands where a directive should", word.substr(0, 80)));
        std::array<std::string_view, syntaxes.size()> names;
        std::ranges::transform(syntaxes, names.begin(), &Syntax::name);
        diagnostics_.report_unknown(
            where, fmt::format("unknown directive '{}'; {}", word.substr(0, 80), suggest(word.substr(0, 80), names)));
        while (tokens.is_at('"') || tokens.is_at('[') || tokens.is_at(']') || tokens.is_at_number())
            tokens.is_at('"') ? void(tokens.string()) : void(tokens.word());
    }

    void read_directive(Tokens& tokens) {
        const SourcePosition where = tokens.where();
        const std::string_view word = tokens.word();
        const Syntax* syntax = find_syntax(word);
        if (syntax == nullptr) return skip_unknown(tokens, where, word);
        Directive directive{std::string(syntax->name), where, {}, {}, {}};
        const bool is_bracketed = syntax->numbers > 0 && tokens.skip('[');
        while (directive.numbers.size() < syntax->numbers) directive.numbers.push_back(tokens.number());
        if (is_bracketed && !tokens.skip(']')) directive.fail(fmt::format("it takes {} numbers", syntax->numbers));
        while (directive.strings.size() < syntax->strings) directive.strings.push_back(tokens.string());
        if (directive.name == "MediumInterface" && tokens.is_at('"')) directive.strings.push_back(tokens.string());
        if (directive.name == "ActiveTransform") directive.strings.emplace_back(tokens.word());
        while (syntax->has_parameters && tokens.is_at('"')) directive.parameters.push_back(read_parameter(tokens));
        if (directive.name != "Include" && directive.name != "Import") return add(std::move(directive));
        if (directive.name == "Import") add({"AttributeBegin", where, {}, {}, {}});
        blame(where, "", [&] { read_file(find_file(directive.type(), folders_)); });
        if (directive.name == "Import") add({"AttributeEnd", where, {}, {}, {}});
    }

    void add(Directive directive) {
        constexpr size_t most = size_t{1} << 25;
        if (directives.size() == most) directive.fail(fmt::format("the scene has more than {} directives", most));
        directives.push_back(std::move(directive));
    }

    std::span<const std::string> folders_;
    Diagnostics& diagnostics_;
    std::vector<fs::path> open_files_;
    int files_read_ = 0;
};

}  // namespace

bool starts_with_directive(std::string_view text) {
    const std::string_view word = Tokens(text, "").word();
    return find_syntax(word) != nullptr || is_of_version_2(word);
}

std::deque<Directive> parse(const fs::path& path, std::span<const std::string> folders, Diagnostics& diagnostics) {
    Parser parser(folders, diagnostics);
    parser.read_file(path);
    return std::move(parser.directives);
}

}  // namespace nacre::pbrt
