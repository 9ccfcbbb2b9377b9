#include "core/text/words.h"
#include "io/course/metu/context.h"

namespace nacre::metu {
namespace {

/// Takes +z along the direction in `tag`, with the course's choice of the other two axes.
Transform facing_along(const Tag& tag, const Vec3d& position) {
    if (tag.vector() == Vec3d{}) tag.fail("it is zero");
    const Vec3d normal = normalize(tag.vector());
    const Vec3d size = abs(normal);
    Vec3d other = normal;
    (size.x <= size.y && size.x <= size.z ? other.x : size.y <= size.z ? other.y : other.z) = 1;
    const Vec3d u = normalize(cross(normal, other));
    return {u, cross(normal, u), normal, position};
}

NodePtr read_light(const Context& context, const Tag& light) {
    context.expect_only(
        light,
        "Position Intensity Transformations Direction Radiance CoverageAngle FalloffAngle Normal Size ImageId Sampler");
    const auto strength = [&](const char* name) { return light.require(name).colour() * context.unit; };
    const auto position = [&] { return context.transform_of(light).point(light.require("Position").vector()); };

    if (light.is("PointLight"))
        return Draft("emitter", "point", light.where)
            .set("position", position())
            .set("intensity", strength("Intensity"))
            .set("buried_on_contact", true);
    if (light.is("DirectionalLight"))
        return Draft("emitter", "directional", light.where)
            .set("direction", light.require("Direction").vector())
            .set("irradiance", strength("Radiance"));
    if (light.is("SpotLight")) {
        const double cutoff = light.require("CoverageAngle").number(0) / 2;
        return Draft("emitter", "spot", light.where)
            .set("to_world", facing_along(light.require("Direction"), position()))
            .set("intensity", strength("Intensity"))
            .set("cutoff_angle", cutoff)
            .set("beam_width", std::min(light["FalloffAngle"].number(0) / 2, cutoff))
            .set("fade", "quartic");
    }
    if (light.is("AreaLight")) {
        const double half = light.require("Size").number(0) / 2;
        return Draft("shape", "rectangle", light.where)
            .set("to_world", facing_along(light.require("Normal"), position()) * scaling({half, half, 1}))
            .set("visible_to_camera", false)
            .set("visible_to_bounces", false)
            .set("casts_shadows", false)
            .hold(Draft("emitter", "area", light.where).set("radiance", strength("Radiance")).set("two_sided", true));
    }
    if (!light.is("SphericalDirectionalLight")) light.fail("it is no light of the course");
    if (lower_case(light.attribute("type")) == "probe")
        light.fail("a light probe is not supported; give a latitude-longitude image");
    return Draft("emitter", "envmap", light.where)
        .set("filename", context.image(light.require("ImageId")).text)
        .set("scale", context.unit)
        .set("to_world", rotation({0, 1, 0}, 180));
}

}  // namespace

std::vector<NodePtr> read_lights(const Context& context) {
    std::vector<NodePtr> lights;
    for (const Tag& light : context.root["Lights"].children) {
        if (!light.is("AmbientLight")) lights.push_back(read_light(context, light));
    }
    return lights;
}

}  // namespace nacre::metu
