#include "io/mesh/ply_stream.h"

#include <fmt/format.h>

#include <bit>
#include <cstring>

#include "core/scene/input_error.h"
#include "core/text/words.h"
#include "io/files.h"

namespace nacre {

PlyStream::PlyStream(std::string_view bytes, std::string name)
    : bytes_(utf8_text(bytes, name)), name_(std::move(name)) {
    if (!equal_ignoring_case(trim(bytes_.substr(0, 64)).substr(0, 3), "ply")) fail("it does not start with 'ply'");
    while (read_header_line()) {
    }
    if (encoding_ == Encoding::unknown) fail("its header has no format line");
    in_header_ = false;
}

void PlyStream::fail(const std::string& cause) const {
    const bool has_lines = in_header_ || encoding_ == Encoding::ascii;
    throw InputError({name_, has_lines ? line_at(bytes_, offset_ - std::min<size_t>(offset_, 1)) : 0}, cause);
}

bool PlyStream::read_header_line() {
    const size_t end = bytes_.find('\n', offset_);
    if (end == std::string_view::npos)
        fail(offset_ == 0 && bytes_.find('\r') != std::string_view::npos
                 ? "its lines end in CR alone; save it with LF or CRLF"
                 : "its header has no end_header");
    const std::string line = lower_case(bytes_.substr(offset_, end - offset_));
    const std::vector<std::string_view> spellings = split(bytes_.substr(offset_, end - offset_), whitespace);
    offset_ = end + 1;
    const std::vector<std::string_view> words = split(line, whitespace);
    if (words.empty() || words[0] == "ply" || words[0] == "comment" || words[0] == "obj_info") return true;
    if (words[0] == "end_header") return false;

    if (words[0] == "format" && words.size() >= 2) {
        if (words[1] == "ascii") encoding_ = Encoding::ascii;
        if (words[1] == "binary_little_endian") encoding_ = Encoding::little_endian;
        if (words[1] == "binary_big_endian") encoding_ = Encoding::big_endian;
        if (encoding_ == Encoding::unknown) fail(fmt::format("unknown format '{}'", words[1]));
    } else if (words[0] == "element" && words.size() == 3) {
        const double count = to_number(words[2]).value_or(-1);
        if (!(count >= 0 && count <= static_cast<double>(bytes_.size()))) {
            fail(fmt::format("a file of {} bytes cannot hold {} of '{}'; is it cut short?", bytes_.size(), words[2],
                             words[1]));
        }
        elements_.push_back({std::string(words[1]), static_cast<size_t>(count), {}});
    } else if (words[0] == "property" && !elements_.empty() && words.size() == 3) {
        elements_.back().properties.push_back(
            {std::string(words[2]), type_named(words[1]), std::nullopt, std::string(spellings[2])});
    } else if (words[0] == "property" && !elements_.empty() && words.size() == 5 && words[1] == "list") {
        elements_.back().properties.push_back(
            {std::string(words[4]), type_named(words[3]), type_named(words[2]), std::string(spellings[4])});
    } else {
        fail(fmt::format("cannot understand the header line '{}'", trim(line).substr(0, 60)));
    }
    return true;
}

PlyStream::Type PlyStream::type_named(std::string_view word) const {
    constexpr auto names =
        std::to_array<std::string_view>({"char", "int8", "uchar", "uint8", "short", "int16", "ushort", "uint16", "int",
                                         "int32", "uint", "uint32", "float", "float32", "double", "float64"});
    const auto* const found = std::ranges::find(names, word);
    if (found == names.end()) fail(fmt::format("unknown type '{}'; {}", word, suggest(word, names)));
    return static_cast<Type>((found - names.begin()) / 2);
}

double PlyStream::next_word() {
    const auto is_space = [&] { return static_cast<unsigned char>(bytes_[offset_]) <= ' '; };
    while (offset_ < bytes_.size() && is_space()) ++offset_;
    const size_t start = offset_;
    while (offset_ < bytes_.size() && !is_space()) ++offset_;
    if (start == offset_) fail("it ends before all the elements that its header lists");
    const std::string_view word = bytes_.substr(start, offset_ - start);
    const auto number = to_number(word);
    if (!number) fail(fmt::format("'{}' is not a number{}", word.substr(0, 40), comma_hint(word)));
    return *number;
}

template <class Number>
double PlyStream::next_binary() {
    if (bytes_.size() - offset_ < sizeof(Number)) fail("it ends before all the elements that its header lists");
    std::array<char, sizeof(Number)> raw{};
    std::memcpy(raw.data(), &bytes_[offset_], raw.size());
    offset_ += raw.size();
    if ((encoding_ == Encoding::big_endian) != (std::endian::native == std::endian::big)) std::ranges::reverse(raw);
    return std::bit_cast<Number>(raw);
}

double PlyStream::next(Type type) {
    if (encoding_ == Encoding::ascii) return next_word();
    switch (type) {
        case Type::int8:
            return next_binary<int8_t>();
        case Type::uint8:
            return next_binary<uint8_t>();
        case Type::int16:
            return next_binary<int16_t>();
        case Type::uint16:
            return next_binary<uint16_t>();
        case Type::int32:
            return next_binary<int32_t>();
        case Type::uint32:
            return next_binary<uint32_t>();
        case Type::float32:
            return next_binary<float>();
        default:
            return next_binary<double>();
    }
}

size_t PlyStream::left_over() const { return trim(bytes_.substr(offset_)).size(); }

size_t PlyStream::next_count(Type type) {
    const double count = next(type);
    if (!(count >= 0 && count <= static_cast<double>(bytes_.size() - offset_)) || count != std::floor(count)) {
        fail(fmt::format("the rest of the file cannot hold a list of {} numbers", count));
    }
    return static_cast<size_t>(count);
}

}  // namespace nacre
