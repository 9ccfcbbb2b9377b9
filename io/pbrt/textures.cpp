#include "io/pbrt/textures.h"

#include <fmt/format.h>

#include "core/text/words.h"
#include "io/file_assets.h"
#include "io/image/image_files.h"

namespace nacre::pbrt {
namespace {

bool holds_numbers(const Entity& texture) { return texture.directive->strings[1] == "float"; }

/// How a flat texture lies on a surface.
struct Mapping {
    std::string projection;
    Transform to_texture;
    Transform to_st;

    explicit Mapping(const Entity& texture) : projection(texture.directive->text("mapping", "uv")) {
        const Directive& directive = *texture.directive;
        if (projection != "uv") to_texture = inverse_of(texture);
        if (projection == "uv" || projection == "planar")
            to_st = translation({directive.number("udelta", 0), directive.number("vdelta", 0), 0});
        if (projection == "uv")
            to_st = to_st * scaling({directive.number("uscale", 1), directive.number("vscale", 1), 1});
        if (projection != "planar") return;
        const Vec3d s = directive.vector("v1", {1, 0, 0});
        const Vec3d t = directive.vector("v2", {0, 1, 0});
        to_texture = Transform{{s.x, t.x, 0}, {s.y, t.y, 0}, {s.z, t.z, 0}, {}} * to_texture;
    }

    static Transform inverse_of(const Entity& texture) {
        if (!is_invertible(texture.state.ctm[0])) texture.directive->fail("its transform flattens space");
        return texture.state.ctm[0].inverse();
    }

    Paint apply(const NodePtr& node) const {
        if (projection == "uv") return {0, node};
        return {0, Draft("texture", "mapping", node->where)
                       .hold(node, "source")
                       .set("projection", projection)
                       .set("to_texture", to_texture)};
    }
};

Paint mixed(const Paint& first, const Paint& second, const Paint& weight, const SourcePosition& where) {
    if (first.texture == nullptr && second.texture == nullptr)
        return weight.remapped(second.colour - first.colour, first.colour);
    Draft node("texture", "mix", where);
    first.apply_to(node, "color0");
    second.apply_to(node, "color1");
    weight.apply_to(node, "weight");
    return {0, node};
}

bool has_holes(const std::filesystem::path& path) {
    if (!has_alpha(path)) return false;
    const Picture alpha = decode(read_image(path, [](const std::string&) {}, "a"));
    return std::ranges::any_of(alpha.pixels, [](Spectrum pixel) { return pixel[0] < 0.9999f; });
}

}  // namespace

Draft upright_bitmap(const std::string& filename, const SourcePosition& where, const Transform& to_st) {
    return Draft("texture", "bitmap", where)
        .set("filename", filename)
        .set("to_uv", translation({0, 1, 0}) * scaling({1, -1, 1}) * to_st);
}

Paint Textures::paint(const Directive& directive, std::string_view name, Spectrum missing, bool is_number) {
    const Parameter* parameter = directive.find(name);
    if (parameter == nullptr) return {missing};
    if (parameter->type != "texture")
        return is_number ? Paint{static_cast<float>(directive.number(name, 0))}
                         : colour_of(directive, *parameter, context_).paint(parameter->where);
    const bool is_meant =
        parameter->meant != nullptr && (context_.is_v3() || holds_numbers(*parameter->meant) == is_number);
    const Entity& texture = is_meant ? *parameter->meant
                                     : context_.find(is_number ? "float texture" : "spectrum texture",
                                                     directive.text(name), parameter->where);
    return context_.once(known_, texture, [&] {
        const Paint result = translate(texture);
        context_.finish(*texture.directive);
        return result;
    });
}

Paint Textures::translate(const Entity& texture) {
    const Directive& directive = *texture.directive;
    const auto own = [&](std::string_view name, float missing) {
        return paint(directive, name, missing, holds_numbers(texture));
    };
    const std::string& type = directive.type();
    if (type == "imagemap") return image(texture);
    if (type == "checkerboard") return checkerboard(texture);
    if (type == "constant") return own("value", 1);
    if (type == "scale")
        return context_.is_v3() ? own("tex1", 1).times(own("tex2", 1))
                                : own("tex", 1).times(number(directive, "scale", 1));
    if (type == "mix") {
        const std::array ends{own("tex1", 0), own("tex2", 1)};
        return mixed(ends[0], ends[1], number(directive, "amount", 0.5f), directive.where);
    }
    context_.report_unsupported(directive, "the texture '" + type + "'");
    return {0.5f};
}

Paint Textures::checkerboard(const Entity& texture) {
    const Directive& directive = *texture.directive;
    const Paint even = paint(directive, "tex1", 1, holds_numbers(texture));
    const Paint odd = paint(directive, "tex2", 0, holds_numbers(texture));
    directive.ignore("aamode");
    if (directive.integer("dimension", 2, 2, 3) == 3) {
        // The offset takes the points clear of the wide cube at the origin.
        const Draft cubes = Draft("texture", "solidcheckerboard", directive.where).set("offset", 4096.);
        return mixed(odd, even,
                     {0, Draft("texture", "mapping", directive.where)
                             .hold(cubes, "source")
                             .set("projection", "solid")
                             .set("to_texture", Mapping::inverse_of(texture))},
                     directive.where);
    }
    const Mapping mapping(texture);
    Draft squares("texture", "checkerboard", directive.where);
    even.apply_to(squares, "color0");
    odd.apply_to(squares, "color1");
    squares.set("to_uv", scaling({0.5, 0.5, 1}) * mapping.to_st);
    // Read as a number, a checkerboard swaps its squares. A remap reads it as a colour.
    return mapping.apply(holds_numbers(texture) ? Draft("texture", "remap", directive.where).hold(squares, "source")
                                                : squares);
}

Paint Textures::image(const Entity& texture) {
    const Directive& directive = *texture.directive;
    const std::string filename = directive.required_text("filename");
    const Mapping mapping(texture);
    Draft bitmap = upright_bitmap(filename, directive.where, mapping.to_st);
    const std::string wrap = directive.text("wrap", "repeat");
    if (wrap == "octahedralsphere") context_.report_unsupported(directive, "the wrap 'octahedralsphere'");
    if (wrap != "repeat")
        bitmap.set("wrap_mode", wrap == "black" ? "zero" : wrap == "octahedralsphere" ? "clamp" : wrap);
    if (directive.text("filter") == "point") bitmap.set("filter_type", "nearest");
    directive.ignore("trilinear maxanisotropy");

    const std::string extension = lower_case(std::filesystem::path(filename).extension().string());
    if (context_.is_v3() && directive.find("gamma") != nullptr)
        bitmap.set("gamma", directive.boolean("gamma", true) ? -1. : 1.);
    if (const std::string encoding = context_.is_v3() ? "" : lower_case(directive.text("encoding", "srgb"));
        !encoding.empty() && extension == ".png") {
        if (encoding != "srgb" && encoding != "linear" && !encoding.starts_with("gamma "))
            directive.fail("its encoding should be sRGB, linear or gamma G");
        bitmap.set("gamma", encoding == "srgb" ? -1 : encoding == "linear" ? 1 : parse_number(encoding.substr(6)));
    }

    if (holds_numbers(texture)) {
        const bool takes_alpha = !context_.is_v3() && (extension == ".png" || extension == ".exr") &&
                                 has_holes(find_file(filename, context_.folders));
        takes_alpha ? bitmap.set("channel", "a") : bitmap.set("grey", context_.is_v3() ? "luminance" : "mean");
    }
    const auto scale = static_cast<float>(directive.number("scale", 1));
    return directive.boolean("invert", false) ? mapping.apply(bitmap).remapped(-scale, 1)
                                              : mapping.apply(bitmap).remapped(scale);
}

}  // namespace nacre::pbrt
