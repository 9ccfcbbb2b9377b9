#include "io/checkpoint/json_bytes.h"

#include <fmt/format.h>

#include <charconv>

namespace nacre {
namespace {

using nlohmann::json;

std::string encoded(const std::string& bytes) try {
    json(bytes).dump();
    return bytes;
} catch (const json::type_error&) {
    std::string text(1, '\0');
    for (const char byte : bytes) text += fmt::format("{:02x}", static_cast<unsigned char>(byte));
    return text;
}

std::string decoded(const std::string& text) {
    if (!text.starts_with('\0')) return text;
    std::string bytes;
    for (size_t at = 1; at + 1 < text.size(); at += 2) {
        unsigned char byte = 0;
        std::from_chars(&text[at], &text[at + 2], byte, 16);
        bytes += static_cast<char>(byte);
    }
    return bytes;
}

/// Changes every key and string. No record nests deeper than this, and a damaged one must not overflow the stack.
json with_strings(const json& value, std::string (*change)(const std::string&), int levels = 8) {
    if (value.is_string()) return change(value);
    if (!value.is_structured()) return value;
    json result(value.type());
    if (levels == 0) return result;
    for (const auto& [key, item] : value.items())
        (value.is_object() ? result[change(key)] : result.emplace_back()) = with_strings(item, change, levels - 1);
    return result;
}

}  // namespace

std::string dump_any_bytes(const json& value) { return with_strings(value, encoded).dump(); }

json parse_any_bytes(const std::string& text) { return with_strings(json::parse(text), decoded); }

}  // namespace nacre
