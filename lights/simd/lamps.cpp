#include "lights/simd/lamps.h"

#include "bsdf/edf/area_emission.h"
#include "core/geometry/outline.h"
#include "core/simd/functions.h"
#include "lights/area_light.h"

namespace nacre {

Lamps::Lamps(const LightSet& lights) {
    for (uint32_t item = 0; item < lights.tree().size(); ++item) lamps_.append_one(lamp_of(lights.tree_item(item)));
}

Lamps::Lamp Lamps::lamp_of(const LightSet::Choice& choice) {
    const auto* light = dynamic_cast<const AreaLight*>(choice.light);
    if (light == nullptr || light->is_delta()) return {};
    const Shape& shape = light->shape();
    const auto* outlined = dynamic_cast<const Outlined*>(&shape);
    const auto* emission = dynamic_cast<const AreaEmission*>(&light->emission());
    const auto outline = outlined != nullptr ? outlined->outline(choice.part) : std::nullopt;
    if (!outline || emission == nullptr || !emission->is_constant()) return {};

    Surface point;
    shape.sample_area(choice.part, {0.4f, 0.5f}, {}, point);
    float clearance = 2 * point.clearance;
    if (outline->kind == Outline::Kind::sphere) {
        const Vec3 centre = abs(outline->origin);
        clearance = unit_roundoff * (4 * (centre.x + centre.y + centre.z) + 32 * std::sqrt(outline->radius_squared));
    } else if (std::min(shape.normals(choice.part).cos_angle, std::abs(dot(point.normal, point.shading_normal))) <
               1 - 1e-5f) {
        // Its shading normals decide where it shines.
        return {};
    }
    return {Vec3Pack(outline->origin),
            outline->radius_squared,
            Vec3Pack(outline->first_edge),
            static_cast<uint32_t>(outline->kind),
            Vec3Pack(outline->second_edge),
            clearance,
            Vec3Pack(facing(point.normal, point.shading_normal)),
            shape.area(choice.part),
            SpectrumPack::all(emission->colour(point)),
            Mask::all(emission->is_two_sided())};
}

Mask Lamps::sample(Uints item, const Vec3Pack& from, const Vec2Pack& u, LightSamplePack& sample) const {
    const Lamp lamp = lamps_[item];
    const auto is = [&](Outline::Kind kind) { return lamp.kind == static_cast<uint32_t>(kind); };
    const Mask is_triangle = is(Outline::Kind::triangle);
    const Mask is_sphere = is(Outline::Kind::sphere);
    const Vec3Pack offset =
        from - (lamp.origin + (lamp.first_edge + lamp.second_edge) * select(is_triangle, 1.f / 3, Floats(0.5f)));
    const Floats distance_squared = length_squared(offset);

    const Floats shift = select(is_triangle, min(u.x, u.y) * 0.5f, 0);
    AnchorPack& target = sample.target;
    target = {lamp.origin + (lamp.first_edge * (u.x - shift) + lamp.second_edge * (u.y - shift)), lamp.clearance,
              lamp.normal};
    Floats cone_height = 1;
    if (is_sphere.any()) {
        // As Sphere::sample_from.
        const Floats sin_squared = lamp.radius_squared / distance_squared;
        const Floats height_per_sin_squared = 1 / (1 + sqrt(1 - sin_squared));
        cone_height = sin_squared * height_per_sin_squared;
        const Floats drop = u.x * cone_height;
        const Floats sin_incidence_squared = min(u.x * (2 - drop) * height_per_sin_squared, 1);
        const Floats sin_incidence = sqrt(sin_incidence_squared);
        const Floats cos_incidence = sqrt(1 - sin_incidence_squared);
        const Floats radius = sqrt(lamp.radius_squared);
        const Floats per_distance = 1 / sqrt(distance_squared);
        const Floats sin_theta = sin_incidence * radius * per_distance;
        const Vec3Pack normal = FramePack::around(offset * per_distance)
                                    .to_world(spherical_direction(
                                        sin_incidence * (1 - drop) - cos_incidence * sin_theta,
                                        cos_incidence * (1 - drop) + sin_incidence * sin_theta, sin_cos_turns(u.y)));
        target.position = select(is_sphere, lamp.origin + normal * radius, target.position);
        target.normal = select(is_sphere, normal, target.normal);
    }
    const Vec3Pack span = target.position - from;
    const Floats squared = length_squared(span);
    sample.direction = span / sqrt(squared);
    const Floats cosine = -dot(sample.direction, target.normal);
    const Floats pdf = select(is_sphere, 1, squared) / select(is_sphere, 2 * pi * cone_height, lamp.area * abs(cosine));
    sample.pdf = select((is_sphere | lamp.is_two_sided | (cosine > 0)) & (pdf < infinity), pdf, 0);
    sample.radiance = lamp.radiance;
    sample.has_target = Mask::all(true);
    return distance_squared > sqr(Shape::radii_to_look_small) * lamp.radius_squared;
}

}  // namespace nacre
