#include "io/gltf/buffers.h"

#include <fmt/format.h>
#include <meshoptimizer.h>

#include <charconv>

#include "core/text/byte_reader.h"
#include "core/text/words.h"
#include "io/file_assets.h"

namespace nacre::gltf {

Container Container::of(std::string_view bytes, const std::string& file) {
    if (!bytes.starts_with("glTF")) return {utf8_text(bytes, file), {}};
    return blame({file}, "", [&] {
        ByteReader header(bytes, 4);
        if (const auto version = header.next<uint32_t>(); version != 2)
            throw InputError(fmt::format("it is glTF {}, and Nacre reads version 2", version));
        ByteReader reader(ByteReader(bytes).take(header.next<uint32_t>()), 12);
        std::map<std::string_view, std::string_view> chunks;
        while (!reader.rest().empty()) {
            const auto size = reader.next<uint32_t>();
            const std::string_view type = reader.take(4);
            chunks.try_emplace(type, reader.take(size));
        }
        if (!chunks.contains("JSON")) throw InputError("it has no JSON chunk");
        const auto binary = chunks.find({"BIN\0", 4});
        return Container{chunks["JSON"], binary == chunks.end() ? std::nullopt : std::optional(binary->second)};
    });
}

std::optional<std::string> embedded_bytes(const Json& uri) {
    const std::string_view text = uri.text();
    if (!equal_ignoring_case(text.substr(0, 5), "data:")) return std::nullopt;
    const size_t comma = text.find(',');
    if (comma == std::string_view::npos || !lower_case(text.substr(0, comma)).ends_with(";base64"))
        uri.fail("its data should be in base64");
    std::array<int8_t, 256> digits{};
    digits.fill(-1);
    for (int8_t value = 0;
         const uint8_t digit : std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"))
        digits[digit] = value++;
    std::string bytes;
    uint32_t bits = 0;
    int held = 0;
    for (const char letter : text.substr(comma + 1)) {
        const int8_t value = digits[static_cast<uint8_t>(letter)];
        if (value < 0 && (letter == '=' || whitespace.find(letter) != std::string_view::npos)) continue;
        if (value < 0) uri.fail("its base64 holds a character that is no digit of it");
        bits = (bits & 0xFF) << 6 | static_cast<uint8_t>(value);
        held += 6;
        if (held < 8) continue;
        held -= 8;
        bytes += static_cast<char>(bits >> held);
    }
    return bytes;
}

std::string file_name_of(const Json& uri) {
    const std::string_view text = uri.text();
    // One letter before a colon is a drive of Windows.
    const size_t mark = text.find_first_of(":/\\ ");
    if (text.starts_with("//") || (mark != std::string_view::npos && mark > 1 && text[mark] == ':'))
        uri.fail(
            fmt::format("'{}' is no path, and Nacre reads only files; save it beside the model", text.substr(0, 200)));
    std::string name;
    for (size_t i = 0; i < text.size(); ++i) {
        uint8_t code = 0;
        const bool is_escape = text[i] == '%' && i + 2 < text.size() &&
                               std::from_chars(&text[i + 1], &text[i + 2] + 1, code, 16).ptr == &text[i + 2] + 1;
        name += is_escape ? static_cast<char>(code) : text[i];
        if (is_escape) i += 2;
    }
    if (name.empty() || name.find('\0') != std::string::npos) uri.fail("it names no file");
    return name;
}

Buffers::Buffers(const Container& container, std::string folder)
    : binary_(container.binary),
      folder_(std::move(folder)),
      bytes_read_(container.json.size() + binary_.value_or("").size()) {}

void Buffers::reserve(size_t numbers, const Json& cause) {
    numbers_ += numbers;
    if (numbers_ > (size_t{1} << 26) + 256 * bytes_read_)
        cause.fail("the model unpacks to more than 2^26 numbers and 256 for each of its bytes");
}

std::string_view Buffers::buffer(const Json& index) {
    const Json buffer = index.refers_to("buffers").allow("uri byteLength");
    if (const auto known = buffers_.find(index.count()); known != buffers_.end()) return known->second;
    std::string_view bytes;
    if (!buffer["uri"]) {
        if (!binary_ || index.count() != 0) buffer.fail("it needs 'uri'");
        bytes = *binary_;
    } else if (auto embedded = embedded_bytes(buffer["uri"])) {
        bytes = decoded_.emplace_back(std::move(*embedded));
    } else {
        blame(buffer["uri"].where(), "", [&] {
            const std::filesystem::path path = find_file(file_name_of(buffer["uri"]), {&folder_, 1});
            const auto [file, is_new] = files_.try_emplace(path, path);
            bytes = file->second.bytes();
            if (is_new) bytes_read_ += bytes.size();
        });
    }
    const size_t length = buffer.require("byteLength").count();
    if (bytes.size() < length)
        buffer.fail(fmt::format("it should have {} bytes, and has {}; is it cut short?", length, bytes.size()));
    return buffers_[index.count()] = bytes;
}

std::string_view Buffers::slice(const Json& view) {
    const std::string_view bytes = buffer(view.require("buffer"));
    const size_t offset = view["byteOffset"].count(0);
    const size_t length = view.require("byteLength").count();
    if (offset + length > bytes.size())
        view.fail(fmt::format("it ends at byte {}, and its buffer has {}", offset + length, bytes.size()));
    return bytes.substr(offset, length);
}

std::string_view Buffers::view(const Json& index) {
    if (const auto known = views_.find(index.count()); known != views_.end()) return known->second;
    const Json view = index.refers_to("bufferViews").allow("buffer byteOffset byteLength byteStride target");
    const Json packed = view.extension(view.extension("KHR_meshopt_compression") ? "KHR_meshopt_compression"
                                                                                 : "EXT_meshopt_compression");
    return views_[index.count()] = packed ? unpack_meshopt(packed) : slice(view);
}

std::string_view Buffers::unpack_meshopt(const Json& packed) {
    packed.allow("buffer byteOffset byteLength byteStride count mode filter");
    const std::string_view source = slice(packed);
    const size_t count = packed.require("count").count();
    const size_t stride = packed.require("byteStride").count();
    const std::string_view mode = packed.require("mode").text();
    const std::string_view filter = packed["filter"].text("NONE");
    // The library only asserts these.
    const bool is_index = mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0);
    const bool fits_mode =
        is_index ? stride == 2 || stride == 4 : mode == "ATTRIBUTES" && stride % 4 == 0 && stride > 0 && stride <= 256;
    const bool fits_filter = filter == "NONE" || (filter == "EXPONENTIAL" && !is_index) ||
                             (filter == "OCTAHEDRAL" && !is_index && stride <= 8) ||
                             (filter == "QUATERNION" && stride == 8);
    if (!fits_mode || !fits_filter)
        packed.fail(fmt::format("Nacre cannot unpack {} elements of {} bytes in the mode {} with the filter {}", count,
                                stride, mode, filter));
    reserve(count * stride / 4, packed);
    std::string& bytes = decoded_.emplace_back(count * stride, '\0');
    using Decoder = int (*)(void*, size_t, size_t, const unsigned char*, size_t);
    const Decoder decode = !is_index           ? Decoder{meshopt_decodeVertexBuffer}
                           : mode == "INDICES" ? Decoder{meshopt_decodeIndexSequence}
                                               : Decoder{meshopt_decodeIndexBuffer};
    if (decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(source.data()), source.size()) != 0)
        packed.fail("its data is damaged, or newer than this build's meshoptimizer");
    if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(bytes.data(), count, stride);
    if (filter == "QUATERNION") meshopt_decodeFilterQuat(bytes.data(), count, stride);
    if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(bytes.data(), count, stride);
    return bytes;
}

}  // namespace nacre::gltf
