#include "io/course/draft.h"

namespace nacre {
namespace {

Vec3d rounded(const Vec3d& vector, double noise) {
    const auto round = [&](double number) -> double {
        return std::abs(number) <= noise ? 0 : static_cast<float>(number);
    };
    return {round(vector.x), round(vector.y), round(vector.z)};
}

}  // namespace

std::string recipe_of(const Transform& map) {
    const double noise = 1e-12 * max_component(map.magnitude({1, 1, 1}) + abs(map.origin));
    return to_text(
        Transform{rounded(map.x, noise), rounded(map.y, noise), rounded(map.z, noise), rounded(map.origin, noise)});
}

Draft& Draft::set(const std::string& name, Value value) {
    std::string recipe;
    if (auto* number = std::get_if<double>(&value)) *number = static_cast<float>(*number);
    if (auto* vector = std::get_if<Vec3d>(&value)) *vector = rounded(*vector, 1e-12 * length(*vector));
    if (const auto* map = std::get_if<Transform>(&value)) recipe = recipe_of(*map);
    node_->set(name, std::move(value), node_->where);
    node_->properties.back().recipe = recipe;
    return *this;
}

Draft& Draft::set_array(const std::string& name, std::shared_ptr<const memory::Array> array,
                        const std::string& recipe) {
    if (array == nullptr || array->size() == 0) return *this;
    node_->set_array(name, std::move(array), node_->where);
    node_->properties.back().recipe = recipe;
    return *this;
}

Draft& Draft::hold(const NodePtr& child, const std::string& name) {
    if (child != nullptr) node_->children.push_back({name, child, child->where});
    return *this;
}

Draft& Draft::named(const std::string& id) {
    node_->id = id;
    return *this;
}

Paint Paint::remapped(Spectrum scale, Spectrum offset) const {
    if (texture == nullptr) return {colour * scale + offset};
    if (scale == 1 && offset == 0) return *this;
    return {
        0, Draft("texture", "remap", texture->where).hold(texture, "source").set("scale", scale).set("offset", offset)};
}

void Paint::apply_to(Draft& node, const std::string& parameter) const {
    if (texture == nullptr) node.set(parameter, colour);
    node.hold(texture, parameter);
}

Paint Paint::times(const Paint& other) const {
    if (is_black() || other.is_black()) return {};
    if (other.texture == nullptr) return remapped(other.colour);
    if (texture == nullptr) return other.remapped(colour);
    return {0, Draft("texture", "product", texture->where).hold(texture, "color0").hold(other.texture, "color1")};
}

void Paint::apply_number_to(Draft& node, const std::string& parameter) const {
    if (texture == nullptr) node.set(parameter, colour[0]);
    node.hold(texture, parameter);
}

Paint Paint::stepped(float threshold) const {
    if (texture == nullptr) return {colour[0] >= threshold ? 1.f : 0.f};
    const std::string step = to_text(double{threshold});
    return {0, Draft("texture", "ramp", texture->where)
                   .hold(texture, "source")
                   .set("inputs", step + " " + step)
                   .set("outputs", "0 1")};
}

Draft sensor_for(const View& view, const SourcePosition& where) {
    if (length(cross(view.forward, view.up)) <= 1e-9 * length(view.forward) * length(view.up))
        throw InputError(where, "the camera looks nowhere, or along its up vector");
    Draft sensor("sensor", view.aperture > 0 ? "thinlens" : "perspective", where);
    sensor.set("to_world",
               look_along(view.position, view.forward, view.up) * scaling({view.is_left_handed ? -1. : 1., 1, 1}));
    sensor.set("fov", view.fov).set("fov_axis", "y").set("near_clip", 0.).set("far_clip", 1e18);
    if (view.aperture > 0) sensor.set("aperture_radius", view.aperture / 2).set("focus_distance", view.focus_distance);

    Draft film("film", "hdrfilm", where);
    film.set("width", view.width).set("height", view.height).set("tonemap", view.tone_map);
    film.hold(Draft("rfilter", "box", where).set("centre_first", view.samples == 1));
    return sensor.hold(film).hold(Draft("sampler", "sobol", where).set("sample_count", view.samples));
}

Draft& place(Draft& shape, const Transform& to_world) {
    if (to_world != Transform{}) shape.set("to_world", to_world);
    return to_world.mirrors() && shape->type == "sphere" ? shape.set("flip_normals", true) : shape;
}

}  // namespace nacre
