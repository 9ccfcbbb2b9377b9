#include "integrators/camera_samples.h"

namespace nacre {

void CameraSamples::generate(const Camera& camera, const Window& window, SampleBlock block) {
    const size_t count = window.pixels() * block.count;
    ids.resize(count);
    rays.resize(count);
    weights.resize(count);
    numbers_.resize(count);
    const auto for_each_pixel = [&](auto visit) {
        for (int y = window.y; y < window.y + window.height; ++y) {
            for (int x = window.x; x < window.x + window.width; ++x) visit(x, y, window.index_of(x, y) * block.count);
        }
    };
    for_each_pixel([&](int x, int y, size_t first) {
        const uint32_t key = camera.sampler().key_of_pixel(x, y);
        for (uint32_t sample = 0; sample < block.count; ++sample) ids[first + sample] = {key, block.first + sample};
    });
    camera.sampler().draw(ids, 0, numbers_);

    const FilmFormat& film = camera.film();
    const Vec2 pixel_size{1 / static_cast<float>(film.layout().width), 1 / static_cast<float>(film.layout().height)};
    for_each_pixel([&](int x, int y, size_t first) {
        const Vec2 centre{static_cast<float>(x) + 0.5f, static_cast<float>(y) + 0.5f};
        for (size_t i = first; i < first + block.count; ++i) {
            const auto [offset, weight] = film.filter().sample(numbers_[i].pair);
            const Vec2 pixel = centre + offset;
            rays[i] =
                camera.ray({pixel.x * pixel_size.x, pixel.y * pixel_size.y}, {numbers_[i].third, numbers_[i].fourth});
            weights[i] = weight;
        }
    });
}

}  // namespace nacre
