#include "integrators/camera_samples.h"

#include "core/camera/packed_camera.h"
#include "core/simd/rows.h"
#include "integrators/integrator.h"

namespace nacre {

namespace {

/// Moves the ray's start past the back faces that come first within `reach`.
void skip_back_faces(const Accelerator& geometry, Ray& ray, float reach) {
    while (reach > 0) {
        Ray near = ray;
        near.reach = reach;
        const Hit hit = geometry.intersect(near);
        if (!hit.found()) return;
        Surface surface;
        geometry.describe(near, hit, surface);
        if (dot(surface.normal, ray.direction) < 0) return;
        surface.is_lifted = false;
        ray.origin = surface.origin_towards(ray.direction);
        ray.reach -= hit.distance;
        reach -= hit.distance;
    }
}

/// Each point holds a position on the film, and then a sample of the lens.
void make_rays(const Camera& camera, std::span<const Sample4> points, std::span<Ray> rays) {
    const auto* packed = dynamic_cast<const PackedCamera*>(&camera);
    for (size_t i = 0; i < rays.size() && packed == nullptr; ++i)
        rays[i] = camera.ray(points[i].pair, {points[i].third, points[i].fourth});
    for (size_t first = 0; first < rays.size() && packed != nullptr; first += pack_size) {
        const Uints index = indices_from(first, rays.size());
        const auto [x, y, third, fourth] = gather_quads([&](uint32_t lane) { return quad_at(&points[index[lane]]); });
        const RayPack made = packed->rays({x, y}, {third, fourth});
        lanes_before(first, rays.size()).for_each([&](uint32_t lane) { rays[first + lane] = made[lane]; });
    }
}

}  // namespace

void CameraSamples::generate(const Scene& scene, std::span<const PixelSamples> pixels, std::optional<float> instant) {
    const Camera& camera = scene.camera();
    size_t count = 0;
    for (const PixelSamples& pixel : pixels) count += pixel.block.count;
    ids.resize(count);
    rays.resize(count);
    weights.resize(count);
    numbers_.resize(count);
    const auto for_each_pixel = [&](auto visit) {
        size_t first = 0;
        for (const PixelSamples& pixel : pixels) {
            visit(pixel, first);
            first += pixel.block.count;
        }
    };

    for_each_pixel([&](const PixelSamples& pixel, size_t first) {
        for (uint32_t sample = 0; sample < pixel.block.count; ++sample)
            ids[first + sample] = {pixel.key, pixel.block.first + sample};
    });
    form_groups(pixels);
    camera.sampler().draw(ids, 0, numbers_);

    const FilmFormat& film = camera.film();
    const std::optional<float> gain = camera.meter_gain();
    if (gain) std::ranges::fill(weights, *gain);
    const Vec2 pixel_size{1 / static_cast<float>(film.layout().width), 1 / static_cast<float>(film.layout().height)};
    for_each_pixel([&](const PixelSamples& samples, size_t first) {
        if (gain) return;
        const auto [x, y, key, block, place] = samples;
        const Vec2 centre{static_cast<float>(x) + 0.5f, static_cast<float>(y) + 0.5f};
        for (size_t i = first; i < first + block.count; ++i) {
            const auto [offset, weight] = film.filter().sample(numbers_[i].pair);
            const Vec2 pixel = ids[i].index == 0 && film.filter().centres_first_sample() ? centre : centre + offset;
            numbers_[i].pair = {pixel.x * pixel_size.x, pixel.y * pixel_size.y};
            weights[i] = weight;
        }
    });
    make_rays(camera, numbers_, rays);
    if (!scene.moves() && !camera.culls()) return;

    if (scene.moves()) draw_shared(camera.sampler());
    for (size_t i = 0; i < count; ++i) {
        Ray& ray = rays[i];
        const float culled = camera.culled_length(ray);
        if (scene.moves()) ray.time = instant.value_or(numbers_[i].pair.x);
        if (const Motion* motion = scene.camera_motion()) {
            const Affine<float> moved = motion->at(ray.time);
            ray.origin = moved.point(ray.origin);
            ray.direction = normalize(moved.vector(ray.direction));
        }
        skip_back_faces(scene.geometry(), ray, culled);
    }
}

void CameraSamples::form_groups(std::span<const PixelSamples> pixels) {
    group_places.clear();
    first_ids_.clear();
    uint32_t groups = 0;
    uint32_t key = 0;
    for (const PixelSamples& pixel : pixels) {
        if (!pixel.place_in_group) return;
        if (*pixel.place_in_group == 0) {
            groups += pixel.block.count;
            key = pixel.key;
        }
        for (uint32_t sample = 0; sample < pixel.block.count; ++sample) {
            group_places.push_back((groups - pixel.block.count + sample) * CameraBatch::most_in_group +
                                   *pixel.place_in_group);
            first_ids_.push_back({key, pixel.block.first + sample});
        }
    }
}

void CameraSamples::draw_wavelengths(const Scene& scene, std::optional<float> shared) {
    wavelengths.resize(ids.size());
    wavelength_weights.resize(ids.size());
    // The other number of this pair is the time.
    draw_shared(scene.camera().sampler());
    for (size_t i = 0; i < ids.size(); ++i)
        wavelengths[i] = scene.wavelength_sampler()->sample(shared.value_or(numbers_[i].pair.y), wavelength_weights[i]);
}

}  // namespace nacre
