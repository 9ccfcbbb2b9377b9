#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nacre {

/// The syntax of a PLY file: its header, and then its values one at a time, whichever way they are encoded.
class PlyStream {
public:
    enum class Type : uint8_t { int8, uint8, int16, uint16, int32, uint32, float32, float64 };

    struct Property {
        /// It is in lower case.
        std::string name;
        Type type;
        /// A list's length has this type.
        std::optional<Type> count_type;
        /// This is the name in the file's own letters.
        std::string spelling;
    };

    struct Element {
        std::string name;
        size_t count;
        std::vector<Property> properties;
    };

    PlyStream(std::string_view bytes, std::string name);

    const std::vector<Element>& elements() const { return elements_; }
    bool is_text() const { return encoding_ == Encoding::ascii; }
    double next(Type type);
    /// A list's length, which the rest of the file must be able to hold.
    size_t next_count(Type type);

    /// What is still to be read, if its numbers are stored as this processor stores them. Otherwise empty.
    std::string_view native_rest() const {
        const Encoding native =
            std::endian::native == std::endian::big ? Encoding::big_endian : Encoding::little_endian;
        return encoding_ == native ? bytes_.substr(offset_) : "";
    }
    void skip(size_t bytes) { offset_ += bytes; }

    /// Counts the bytes that are still to be read, without blanks at either end.
    size_t left_over() const;

    /// With the line, in a part of the file that has lines.
    [[noreturn]] void fail(const std::string& cause) const;

private:
    enum class Encoding : uint8_t { unknown, ascii, little_endian, big_endian };

    /// Returns whether the header goes on.
    bool read_header_line();
    Type type_named(std::string_view word) const;
    double next_word();
    template <class Number>
    double next_binary();

    std::string_view bytes_;
    std::string name_;
    size_t offset_ = 0;
    bool in_header_ = true;
    Encoding encoding_ = Encoding::unknown;
    std::vector<Element> elements_;
};

}  // namespace nacre
