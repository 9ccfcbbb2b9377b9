#include "integrators/bidirectional/light_tracing.h"

#include "integrators/bidirectional/camera_link.h"

namespace nacre::bidirectional {

LightVertex::Sent LightVertex::send(const Vec3& direction) const {
    const auto [f, backwards] = at.seen_from(direction, Transport::radiance).evaluate(at.back);
    if (f.is_black()) return {};
    return {flux * f * at.cosine(direction), at.seen_from(at.back, Transport::importance).evaluate(direction).pdf,
            mis.sum(backwards)};
}

double camera_density(const Tracer& tracer, const WalkVertex& at) {
    const Scene& scene = tracer.scene;
    const auto link = connect_camera(scene, at.surface.position, {0.5f, 0.5f}, tracer.time);
    const Visibility visibility = at.is_in_medium ? Visibility{} : scene.geometry().visibility(at.surface.shape_index);
    if (!link || scene.camera().culls() || !visibility.includes(RayKind::camera) ||
        !visibility.includes(RayKind::bounce))
        return 0;
    if (!at.is_in_medium && at.surface.shape->settings().cull_back_faces &&
        dot(at.surface.normal, link->target - at.surface.position) < 0)
        return 0;
    const FilmLayout& layout = scene.camera().film().layout();
    return static_cast<double>(link->importance) * layout.width * layout.height /
           static_cast<double>(layout.crop.pixels());
}

std::optional<RivalledSplat> splat_of(Tracer& tracer, const LightVertex& vertex, const Sample4& u) {
    const Vec3& position = vertex.at.surface.position;
    const auto link = connect_camera(tracer.scene, position, u.pair, tracer.time);
    if (!link) return std::nullopt;
    const FilmLayout& layout = tracer.scene.camera().film().layout();
    const Filter& filter = tracer.scene.camera().film().filter();
    const Filter::Share x = filter.pick_pixel(link->film.x * static_cast<float>(layout.width), u.third);
    const Filter::Share y = filter.pick_pixel(link->film.y * static_cast<float>(layout.height), u.fourth);
    const double density = layout.crop.contains(x.pixel, y.pixel) ? camera_density(tracer, vertex.at) : 0;
    if (density == 0) return std::nullopt;

    const Vec3 direction = normalize_or(link->target - position, vertex.at.back);
    const LightVertex::Sent sent = vertex.send(direction);
    if (sent.light.is_black()) return std::nullopt;
    const Spectrum value = sent.light * (link->importance * x.weight * y.weight) *
                           tracer.visibility(vertex.at, {direction, 1, 0, Anchor{link->target}}, RayKind::to_camera);
    if (value.is_black()) return std::nullopt;
    return RivalledSplat{{x.pixel, y.pixel, value}, sqr(density * vertex.at.cosine(direction)) * sent.mis};
}

void add_splat(CameraBatch& batch, uint32_t slot, uint32_t layer, const Splat& splat) {
    if (!splat.value.is_finite()) return batch.add(slot, layer, splat.value);
    batch.splats.push_back(splat);
    if (!batch.wavelengths.empty()) batch.splat_slots.push_back(slot);
    if (batch.layer_count > 0) batch.splat_layers.push_back(layer);
}

}  // namespace nacre::bidirectional
