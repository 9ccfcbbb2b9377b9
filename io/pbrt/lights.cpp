#include "io/pbrt/lights.h"

#include "core/sampling/equal_area.h"
#include "io/file_assets.h"
#include "io/image/image_files.h"
#include "io/pbrt/textures.h"

namespace nacre::pbrt {
namespace {

/// `measure` is the power or the illuminance that the light has before it is scaled to the one that is asked for.
float scale_to(const Directive& light, std::string_view wanted, const std::function<double()>& measure) {
    const double value = light.number(wanted, -1);
    return value > 0 ? static_cast<float>(value / std::max(measure(), 1e-30)) : 1;
}

Draft shining(const Directive& light, const std::string& type, const std::string& parameter, Colour colour,
              float scale) {
    Draft emitter("emitter", type, light.where);
    colour.rgb *= scale;
    colour.paint(light.where).apply_to(emitter, parameter);
    return emitter;
}

Vec3d aim_of(const Directive& light) {
    const Vec3d aim = light.vector("to", {0, 0, 1}) - light.vector("from", {});
    if (aim == Vec3d{}) light.fail("its from and to are the same point");
    return aim;
}

Draft spot(const Entity& entity, const Context& context) {
    const Directive& light = *entity.directive;
    const double outer = light.number("coneangle", 30);
    const double inner = std::clamp(outer - light.number("conedeltaangle", 5), 0., std::max(outer, 0.));
    const float scale = scale_to(
        light, "power", [&] { return std::numbers::pi * (2 - std::cos(radians(inner)) - std::cos(radians(outer))); });
    const Vec3d aim = normalize(aim_of(light));
    return shining(light, "spot", "intensity", emission_of(light, "I", context), scale)
        .set("cutoff_angle", outer)
        .set("beam_width", inner)
        .set("fade", context.is_v3() ? "quartic" : "smoothstep")
        .set("to_world", entity.state.ctm[0] * look_along(light.vector("from", {}), aim,
                                                          std::abs(aim.y) < 0.5 ? Vec3d{0, 1, 0} : Vec3d{1, 0, 0}));
}

Picture picture_of(const std::string& filename, const Context& context) {
    return decode(read_image(find_file(filename, context.folders)));
}

/// As in pbrt, this is half of what the map's upper half gives.
double illuminance_of(const Picture& map) {
    double sum = 0;
    for (int y = 0; y < map.height; ++y) {
        for (int x = 0; x < map.width; ++x) {
            const Vec2 centre{(static_cast<float>(x) + 0.5f) / static_cast<float>(map.width),
                              (static_cast<float>(y) + 0.5f) / static_cast<float>(map.height)};
            sum += map.at(x, y).luminance() * std::max(equal_area_square_to_sphere(centre).z, 0.f);
        }
    }
    return sum * 2 * std::numbers::pi / static_cast<double>(map.pixels.size());
}

Draft infinite(const Entity& entity, const Context& context) {
    const Directive& light = *entity.directive;
    const std::string filename = light.text(context.is_v3() ? "mapname" : "filename");
    const Colour colour = emission_of(light, "L", context);
    if (filename.empty())
        return shining(light, "constant", "radiance", colour,
                       scale_to(light, "illuminance", [] { return std::numbers::pi; }));
    if (context.is_v3()) {
        return Draft("emitter", "envmap", light.where)
            .set("filename", filename)
            .set("tint", (colour.curve ? colour.curve->as_emission() : 1) * colour.rgb)
            .set("to_world", entity.state.ctm[0] * Transform{{0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {}});
    }
    if (light.find("L") != nullptr) light.fail("give either L or a filename");
    return Draft("emitter", "equalareamap", light.where)
        .set("filename", filename)
        .set("scale", colour.rgb[0] *
                          scale_to(light, "illuminance", [&] { return illuminance_of(picture_of(filename, context)); }))
        .set("to_world", entity.state.ctm[0]);
}

/// pbrt's slide has its first column at -x, and its first row at +y, or in version 3 at -y.
Draft projection(const Entity& entity, const Context& context) {
    const Directive& light = *entity.directive;
    const Colour colour = emission_of(light, "I", context);
    const Paint slide{0, Draft("texture", "bitmap", light.where)
                             .set("filename", light.required_text(context.is_v3() ? "mapname" : "filename"))
                             .set("wrap_mode", "clamp")
                             .set("filter_type", context.is_v3() ? "bilinear" : "nearest")};
    Draft projector("emitter", "projector", light.where);
    slide.remapped((colour.curve ? colour.curve->as_emission() : 1) * colour.rgb).apply_to(projector, "irradiance");
    return projector.set("even_intensity", true)
        .set("fov", light.number("fov", context.is_v3() ? 45 : 90))
        .set("fov_axis", "smaller")
        .set("to_world", entity.state.ctm[0] * scaling({-1, context.is_v3() ? -1. : 1., 1}));
}

NodePtr translate(const Entity& entity, const Context& context) {
    const Directive& light = *entity.directive;
    const Transform& to_world = entity.state.ctm[0];
    if (light.type() == "spot") return spot(entity, context);
    if (light.type() == "infinite" || light.type() == "exinfinite") return infinite(entity, context);
    if (light.type() == "projection") return projection(entity, context);
    if (light.type() == "point") {
        const Vec3d from = light.vector("from", {});
        return shining(light, "point", "intensity", emission_of(light, "I", context),
                       scale_to(light, "power", [] { return 4 * std::numbers::pi; }))
            .set("position", context.is_v3() ? to_world.origin + from : to_world.point(from));
    }
    if (light.type() == "distant") {
        return shining(light, "directional", "irradiance", emission_of(light, "L", context),
                       scale_to(light, "illuminance", [] { return 1.; }))
            .set("direction", to_world.vector(aim_of(light)));
    }
    context.report_unsupported(light, "the light '" + light.type() + "'");
    return nullptr;
}

}  // namespace

NodePtr read_light(const Entity& light, const Context& context) {
    const Directive& directive = *light.directive;
    if (light.state.ctm[0] != light.state.ctm[1]) context.warn(directive, "as in pbrt, a light stays where it starts");
    directive.ignore("samples nsamples");
    NodePtr node = blame(directive.where, directive.label(), [&] { return translate(light, context); });
    context.finish(directive);
    return node;
}

Paint radiance_of(const Directive& light, std::optional<double> area, const Context& context) {
    if (light.type() != "diffuse" && light.type() != "area") light.fail("its type should be diffuse");
    light.ignore("samples nsamples");
    Colour colour = emission_of(light, "L", context);
    const std::string filename = light.text("filename");
    if (!area && light.number("power", -1) > 0)
        context.report_unsupported(light, "'power' on a shape whose triangles differ in area, or lie in a file,");
    const double sides = light.boolean("twosided", false) ? 2 : 1;
    const auto power = [&] {
        double luminance = 1;
        if (!filename.empty()) {
            const Picture picture = blame(light.where, light.label(), [&] { return picture_of(filename, context); });
            luminance = 0;
            for (const Spectrum& pixel : picture.pixels)
                luminance += pixel.luminance() / static_cast<double>(picture.pixels.size());
        }
        return std::numbers::pi * area.value_or(1) * sides * luminance;
    };
    if (area) colour.rgb *= scale_to(light, "power", power);
    context.finish(light);
    if (filename.empty()) return colour.paint(light.where);
    if (light.find("L") != nullptr) light.fail("give either L or a filename");
    return Paint{0, upright_bitmap(filename, light.where).set("wrap_mode", "clamp")}.remapped(colour.rgb);
}

}  // namespace nacre::pbrt
