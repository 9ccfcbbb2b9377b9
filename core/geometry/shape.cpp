#include "core/geometry/shape.h"

#include "core/geometry/motion.h"

namespace nacre {

void Shape::Settings::declare(Parameters& parameters) {
    parameters.add(to_world, "to_world", "places the shape");
    parameters.add(flip_normals, "flip_normals", "swaps front and back");
    parameters.add(visible_to_camera, "visible_to_camera", "whether camera rays see it");
    parameters.add(visible_to_bounces, "visible_to_bounces", "whether scattered rays see it");
    parameters.add(casts_shadows, "casts_shadows", "whether shadow rays see it");
    parameters.add(cull_back_faces, "cull_back_faces", "lets camera rays through from behind");
    parameters.add(priority, "priority", "of a closed dielectric: where several overlap, the highest wins")
        .given(has_priority);
    parameters.nested(bsdf, "bsdf", "grey if left out, or black under an emitter", {0, 1});
    parameters.nested(emitter, "emitter", "makes it a light", {0, 1});
    parameters.nested(media, "medium", "named interior or exterior", {0, 2});
    declare_keyframes(parameters, keyframes);
    parameters.ignore("silhouette_sampling_weight");
}

Visibility Shape::visibility() const {
    return Visibility{}
        .keeping(RayKind::camera, settings_.visible_to_camera)
        .keeping(RayKind::bounce, settings_.visible_to_bounces)
        .keeping(RayKind::shadow, settings_.casts_shadows);
}

float Shape::sample_from(uint32_t part, const Vec3& from, Vec2 u, Detail detail, Surface& surface) const {
    const float per_area = sample_area(part, u, detail, surface);
    return per_solid_angle(per_area, from, surface);
}

float Shape::pdf_from(const Vec3& from, const Surface& surface) const {
    return per_solid_angle(area_pdf(surface), from, surface);
}

}  // namespace nacre
