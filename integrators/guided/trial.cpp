#include "integrators/guided/trial.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "core/film/noise.h"
#include "core/schedule/flush_denormals.h"
#include "integrators/guided/pilot_pixel.h"

namespace nacre {
namespace {

/// With fewer, direct light would seem to gain much from reuse, where stratification soon does as well.
constexpr uint32_t paths_in_pixel = 32;
constexpr uint32_t paths_in_group = paths_in_pixel * CameraBatch::most_in_group;

/// A race has about a sixth of the paths that the training has.
uint32_t groups_for(const FilmLayout& layout) {
    return static_cast<uint32_t>(std::clamp<size_t>(static_cast<size_t>(layout.width) * layout.height / 384, 2, 96));
}

CameraSamples samples_of_group(const Scene& scene, uint32_t key, uint32_t group) {
    const FilmLayout& layout = scene.camera().film().layout();
    const PixelSamples centre = pilot_pixel({0, 0, layout.width, layout.height}, key, group, paths_in_pixel);
    std::array<PixelSamples, CameraBatch::most_in_group> pixels{};
    for (uint32_t place = 0; place < pixels.size(); ++place) {
        const auto offset = [](uint32_t step) { return 2 * static_cast<int>(step) - 3; };
        pixels[place] = {std::clamp(centre.x + offset(place % 4), 0, layout.width - 1),
                         std::clamp(centre.y + offset(place / 4), 0, layout.height - 1),
                         combine_keys(centre.key, place), centre.block, place};
    }
    CameraSamples samples;
    samples.generate(scene, pixels);
    if (scene.is_spectral()) samples.draw_wavelengths(scene);
    return samples;
}

/// Sums the pixels' relative errors, from how the two halves of each one's paths disagree.
double error_of(const CameraSamples& samples, std::span<const Spectrum> radiance) {
    double sum = 0;
    for (size_t first = 0; first < radiance.size(); first += paths_in_pixel) {
        std::array<Spectrum, 2> halves{};
        for (uint32_t i = 0; i < paths_in_pixel; ++i)
            halves[2 * i / paths_in_pixel] += samples.to_rgb(first + i, radiance[first + i]) / paths_in_pixel;
        const Spectrum error =
            sqr(halves[0] - halves[1]) / (sqr(halves[0] + halves[1]) + static_cast<float>(noise_floor));
        if (error.is_finite()) sum += std::min(error.mean(), 1.f);
    }
    return sum;
}

}  // namespace

Trial::Outcome Trial::run(const WorkerMaker& maker, bool reuses) const {
    const Scene& scene = packed_.scene;
    std::vector<Outcome> outcomes(groups_for(scene.camera().film().layout()));
    tbb::enumerable_thread_specific<std::unique_ptr<Integrator::Worker>> workers([&] { return maker(); });
    tbb::parallel_for(size_t{0}, outcomes.size(), [&](size_t group) {
        if (round_.is_stopped()) return;
        [[maybe_unused]] const FlushDenormals flush;
        const CameraSamples samples = samples_of_group(scene, key_, static_cast<uint32_t>(group));
        std::vector<Spectrum> radiance(samples.ids.size());
        std::vector<Splat> no_splats;
        CameraBatch batch{scene.camera().sampler(), samples.ids, samples.rays, radiance, no_splats};
        batch.wavelengths = samples.wavelengths;
        if (reuses) batch.group_places = samples.group_places;
        workers.local()->trace(batch);
        outcomes[group] = {error_of(samples, radiance), static_cast<double>(batch.rays_traced)};
    });
    Outcome total;
    for (const auto& [error, rays] : outcomes) total = {total.error + error, total.rays + rays};
    round_.rays_traced += static_cast<uint64_t>(total.rays);
    // A picture with no noise gains nothing from anything.
    return {total.error + 1e-9, (total.rays + 1) / static_cast<double>(outcomes.size() * paths_in_group)};
}

double Trial::gain_from_guide(const WorkerMaker& guided, const WorkerMaker& unguided) const {
    const Outcome with = run(guided, false);
    const Outcome without = run(unguided, false);
    // A guided ray takes this many times as long.
    const double slowdown = packed_.has_cheap_rays ? 1.4 : 1.1;
    return without.error * without.rays / (with.error * with.rays * slowdown);
}

double Trial::gain_from_reuse(const WorkerMaker& maker) const {
    const Outcome with = run(maker, true);
    const Outcome without = run(maker, false);
    // A reconnection's ray takes half of the time of another, and the sums for one path take as long as this many.
    const double bookkeeping = packed_.has_cheap_rays ? 3 : 1.2;
    return without.error * without.rays / (with.error * ((with.rays + without.rays) / 2 + bookkeeping));
}

}  // namespace nacre
