#include "integrators/guided/trial.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "core/film/noise.h"
#include "core/schedule/flush_denormals.h"
#include "integrators/guided/pilot_pixel.h"

namespace nacre {
namespace {

/// With fewer, direct light would seem to gain much from reuse, where stratification soon does as well. Cheap rays
/// make for more samples, at which it does better still.
uint32_t paths_in_pixel_for(const wavefront::PackedScene& packed) {
    return packed.has_cheap_rays && packed.scene.media().empty() ? 128 : 32;
}

/// A race has about a sixth of the paths that the training has.
uint32_t groups_for(const FilmLayout& layout) {
    return static_cast<uint32_t>(std::clamp<size_t>(static_cast<size_t>(layout.width) * layout.height / 384, 2, 96));
}

CameraSamples samples_of_group(const Scene& scene, const PixelSamples& centre) {
    const FilmLayout& layout = scene.camera().film().layout();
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

/// Sums the pixels' relative errors, from how the two halves of each one's paths disagree. Where light is hard to find,
/// a pixel is either black or a firefly, and would seem to err little against its own mean. So the error is relative to
/// the group's mean, unless both halves are brighter, as on a lamp.
double error_of(const CameraSamples& samples, std::span<const Spectrum> radiance) {
    constexpr size_t pixels = CameraBatch::most_in_group;
    const size_t paths_in_half = radiance.size() / (2 * pixels);
    std::array<Spectrum, 2 * pixels> halves{};
    for (size_t i = 0; i < radiance.size(); ++i) {
        if (const Spectrum light = samples.to_rgb(i, radiance[i]); light.is_finite())
            halves[i / paths_in_half] += light / static_cast<float>(paths_in_half);
    }
    const Spectrum group_mean = mean_of_paths(halves);
    double sum = 0;
    for (size_t i = 0; i < halves.size(); i += 2) {
        const Spectrum level = max(group_mean, min(halves[i], halves[i + 1]));
        const Spectrum error = sqr((halves[i] - halves[i + 1]) / 2) / (sqr(level) + static_cast<float>(noise_floor));
        if (error.is_finite()) sum += error.mean();
    }
    return sum;
}

}  // namespace

std::vector<PilotEstimate> Trial::trace(const WorkerMaker& maker, bool reuses, uint32_t groups,
                                        uint32_t paths_in_pixel) const {
    const Scene& scene = packed_.scene;
    const FilmLayout& layout = scene.camera().film().layout();
    std::vector<PilotEstimate> pilots(groups);
    std::atomic<uint64_t> rays = 0;
    tbb::enumerable_thread_specific<std::unique_ptr<Integrator::Worker>> workers([&] { return maker(); });
    tbb::parallel_for(0u, groups, [&](uint32_t group) {
        if (round_.is_stopped()) return;
        [[maybe_unused]] const FlushDenormals flush;
        const PixelSamples centre = pilot_pixel({0, 0, layout.width, layout.height}, key_, group, paths_in_pixel);
        const CameraSamples samples = samples_of_group(scene, centre);
        std::vector<Spectrum> radiance(samples.ids.size());
        std::vector<Splat> no_splats;
        CameraBatch batch{scene.camera().sampler(), samples.ids, samples.rays, radiance, no_splats};
        batch.wavelengths = samples.wavelengths;
        if (reuses) batch.group_places = samples.group_places;
        workers.local()->trace(batch);
        rays += batch.rays_traced;
        pilots[group] = {centre.x, centre.y, 1,
                         static_cast<float>(error_of(samples, radiance) * paths_in_pixel / CameraBatch::most_in_group),
                         static_cast<float>(batch.rays_traced) / static_cast<float>(radiance.size())};
    });
    round_.rays_traced += rays;
    return pilots;
}

Trial::Outcome Trial::run(const WorkerMaker& maker, bool reuses) const {
    // A picture with no noise gains nothing from anything.
    double roots = 1e-6;
    double rays = 1e-9;
    const uint32_t groups = groups_for(packed_.scene.camera().film().layout());
    for (const PilotEstimate& pilot : trace(maker, reuses, groups, paths_in_pixel_for(packed_))) {
        // Paths will be allotted by the root of the error, and summing roots keeps one firefly from deciding the race.
        roots += std::sqrt(pilot.variance.mean());
        rays += pilot.cost / static_cast<double>(groups);
    }
    return {sqr(roots), rays};
}

std::vector<PilotEstimate> Trial::pilots_with_reuse(const WorkerMaker& maker) const {
    const FilmLayout& layout = packed_.scene.camera().film().layout();
    // One for each square of 8 x 8 pixels takes as long as four samples.
    const size_t squares = static_cast<size_t>(layout.width) * layout.height / 64;
    return trace(maker, true, static_cast<uint32_t>(std::clamp<size_t>(squares, 1, 2048)), 16);
}

bool Trial::rules_out_reuse(const Scene& scene) {
    // A clamp takes less from shared paths, so frames and shards whose trials differed would not match. Nothing is
    // shared in a medium, and its rays are slow to try.
    return scene.camera().film().request().clamp > 0 || scene.camera().medium() != nullptr;
}

Trial::Choice Trial::choose_reuse(const WorkerMaker& maker, std::optional<bool> settled) const {
    if (settled) return {*settled, 1, run(maker, *settled)};
    const Outcome without = run(maker, false);
    if (rules_out_reuse(packed_.scene)) return {false, 1, without};
    const Outcome with = run(maker, true);
    // A reconnection's ray takes half of the time of another, and the sums for one path take as long as this many.
    const double bookkeeping = packed_.has_cheap_rays ? 3 : 1.2;
    // A whole render gains this many times less than a trial, above all where cheap rays make for many samples.
    const double optimism = packed_.has_cheap_rays ? 1.7 : 1.3;
    const double gain =
        without.error * without.rays / (optimism * with.error * ((with.rays + without.rays) / 2 + bookkeeping));
    return gain > least_gain ? Choice{true, gain, with} : Choice{false, 1, without};
}

double Trial::gain_from_guide(const WorkerMaker& guided, const Choice& unguided) const {
    const Outcome with = run(guided, unguided.reuses);
    // A guided ray takes this many times as long.
    const double slowdown = packed_.has_cheap_rays ? 1.8 : 1.3;
    return unguided.outcome.error * unguided.outcome.rays / (with.error * with.rays * slowdown);
}

}  // namespace nacre
