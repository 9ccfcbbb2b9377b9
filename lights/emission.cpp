#include "lights/emission.h"

namespace nacre {

std::optional<Emission> Emission::sample(const LightSet& lights, const Bounds& world, const Sample4& place,
                                         Vec2 direction, float time, const spectral::Wavelengths& wavelengths) {
    if (lights.is_dark()) return std::nullopt;
    const LightSet::Choice choice = lights.choose_by_power(place.third, place.fourth);
    const auto emitted = choice.light->spectral_emission(place.pair, direction, world, wavelengths);
    if (!emitted || emitted->radiance.is_black() || !(emitted->pdf.position * emitted->pdf.direction > 0))
        return std::nullopt;
    return Emission(choice, *emitted, world, time);
}

Emission::Emission(const LightSet::Choice& choice, const EmittedRay& at_rest, const Bounds& world, float time)
    : choice_(choice),
      at_rest_(at_rest),
      ray_(at_rest.ray),
      flux_(at_rest.radiance * (std::abs(dot(at_rest.normal, ray_.direction)) /
                                (choice.probability * at_rest.pdf.position * at_rest.pdf.direction))) {
    ray_.time = time;
    if (choice.motion == nullptr) return;
    const Affine<float> moved = choice.motion->at(time);
    ray_.direction = normalize(moved.vector(ray_.direction));
    if (is_distant()) {
        // Its disk must go on covering the scene.
        ray_.origin = world.centre() + moved.vector(ray_.origin - world.centre());
    } else {
        const Anchor start = carried(moved, {ray_.origin, at_rest.normal});
        ray_.origin = start.position + facing(start.normal, ray_.direction) * start.clearance;
    }
}

float Emission::direct_pdf(const LightSet& lights, const Anchor& receiver) const {
    const Vec3 from = choice_.motion == nullptr ? receiver.position
                                                : choice_.motion->at(ray_.time).inverse().point(receiver.position);
    return lights.probability(receiver, choice_.source, choice_.part) * choice_.light->pdf_from(from, at_rest_);
}

float Emission::density(const LightSet& lights, const Bounds& world, const Vec3& receiver) const {
    return ray_density(lights, choice_.source, choice_.part, ray_.direction, length(receiver - ray_.origin), world,
                       ray_.time);
}

float ray_density(const LightSet& lights, uint32_t source, uint32_t part, const Vec3& direction, float distance,
                  const Bounds& world, float time) {
    const Motion* motion = lights.motion(source);
    const Vec3 at_rest = motion == nullptr ? direction : normalize(motion->at(time).transposed(direction));
    return lights.probability_by_power(source, part) *
           lights.parts(source)[part]->ray_density(at_rest, distance, world);
}

}  // namespace nacre
