#include "io/gltf/textures.h"

#include <fmt/format.h>

#include "io/array_assets.h"
#include "io/file_assets.h"
#include "io/image/image_files.h"

namespace nacre::gltf {
namespace {

std::string wrap_mode_of(const Json& code) {
    const size_t value = code.count(10497);
    if (value != 10497 && value != 33071 && value != 33648)
        code.fail(fmt::format("{} is none of glTF's ways to wrap", value));
    return value == 10497 ? "repeat" : value == 33071 ? "clamp" : "mirror";
}

Transform to_uv_of(const Json& transform) {
    const std::vector<double> offset = transform["offset"].numbers({0, 0});
    const std::vector<double> scale = transform["scale"].numbers({1, 1});
    return translation({offset[0], offset[1], 0}) * rotation({0, 0, 1}, -transform["rotation"].number(0) / radians(1)) *
           scaling({scale[0], scale[1], 1});
}

}  // namespace

const Textures::Source& Textures::source(const Json& index) {
    const Json image = index.refers_to("images").allow("uri mimeType bufferView");
    if (const auto known = sources_.find(index.count()); known != sources_.end()) return known->second;
    const std::optional<std::string> embedded = embedded_bytes(image["uri"]);
    if (image["uri"] && !embedded) return sources_[index.count()] = {file_name_of(image["uri"]), nullptr};
    const std::string_view bytes = embedded ? *embedded : buffers_.view(image.require("bufferView"));
    if (bytes.empty()) image.fail("it is empty");
    buffers_.reserve(bytes.size(), image);
    return sources_[index.count()] = {"", memory::file_of(bytes)};
}

bool Textures::has_alpha(const Json& index) {
    const Source& image = source(index);
    return blame(index.refers_to("images").where(), "", [&] {
        return holds_alpha(image.bytes ? memory::bytes_of(*image.bytes)
                                       : MappedFile(find_file(image.name, {&buffers_.folder(), 1})).bytes());
    });
}

Paint Textures::paint(const Json& info, std::string_view channels, std::vector<size_t>& uv_sets) {
    if (!info.allow("index texCoord scale")) return {1};
    const Json texture = info.require("index").refers_to("textures").allow("sampler source");
    const Json image = texture.extension("EXT_texture_webp") ? texture.extension("EXT_texture_webp").require("source")
                                                             : texture["source"];
    if (!image) texture.report_unknown("it has no image that Nacre reads");
    if (!image || (channels == "a" && !has_alpha(image))) return {1};

    const Json transform = info.extension("KHR_texture_transform").allow("offset rotation scale texCoord");
    const size_t set = transform["texCoord"].count(info["texCoord"].count(0));
    if (std::ranges::count(uv_sets, set) == 0 && uv_sets.size() == 2) {
        info.report_unknown("this is the material's third set of uvs, and Nacre has two");
        return {1};
    }
    if (std::ranges::count(uv_sets, set) == 0) uv_sets.push_back(set);

    const Transform to_uv = to_uv_of(transform);
    NodePtr& node = bitmaps_[fmt::format("{} {} {}", info["index"].count(), channels, to_text(to_uv))];
    if (node == nullptr) {
        Draft bitmap("texture", "bitmap", image.refers_to("images").where());
        const auto& [name, bytes] = source(image);
        bytes ? bitmap.set_array("filename", bytes) : bitmap.set("filename", name);
        if (channels != "srgb") bitmap.set("raw", true);
        if (channels.size() == 1) bitmap.set("channel", std::string(channels));
        if (to_uv != Transform{}) bitmap.set("to_uv", to_uv);
        if (texture["sampler"]) {
            const Json sampler = texture["sampler"].refers_to("samplers").allow("magFilter minFilter wrapS wrapT");
            bitmap.set("wrap_mode_u", wrap_mode_of(sampler["wrapS"]))
                .set("wrap_mode_v", wrap_mode_of(sampler["wrapT"]));
            if (sampler["magFilter"].count(0) == 9728) bitmap.set("filter_type", "nearest");
        }
        node = bitmap;
    }
    if (set == uv_sets.front()) return {0, node};
    return {0, Draft("texture", "mapping", info.where()).hold(node, "source").set("projection", "second_uvs")};
}

}  // namespace nacre::gltf
