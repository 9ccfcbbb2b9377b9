#include "integrators/guided/training.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <numeric>

#include "core/schedule/flush_denormals.h"
#include "integrators/camera_samples.h"
#include "integrators/guided/guide_fit.h"
#include "integrators/guided/guided_policy.h"
#include "integrators/guided/pilot_pixel.h"
#include "integrators/guided/pixel_rates.h"

namespace nacre {
namespace {

/// The first stage, which is the smallest, then has work for about a hundred threads.
constexpr uint32_t paths_in_batch = 256;

/// A path has this many on average. Beyond it the deepest vertices go unrecorded, which caps the memory.
constexpr uint32_t most_records = 12;

/// This many go through one pixel. They keep the camera rays somewhat coherent, and show its variance.
constexpr uint32_t paths_together = 16;

/// `seen` is the part of each path's `light` that the camera sees as it is emitted, or in a glint.
PilotEstimate estimate_pixel(const PixelSamples& pixel, std::span<const Spectrum> light, std::span<const Spectrum> seen,
                             std::span<const float> costs) {
    std::array<Spectrum, paths_together> reflected;
    std::ranges::transform(light, seen, reflected.begin(), std::minus());
    // A lamp's edge is stratified so well that little of its variance is left in the picture.
    constexpr float edge_share = 0.1f;
    const Spectrum variance = variance_of_paths(reflected) + edge_share * variance_of_paths(seen);
    if (!variance.is_finite()) return {pixel.x, pixel.y};
    return {pixel.x, pixel.y, mean_of_paths(light), variance,
            std::accumulate(costs.begin(), costs.end(), 0.f) / paths_together};
}

/// One thread's wavefront, and what it records.
struct Trainer {
    Recorder recorder;
    wavefront::Wavefront wavefront;

    Trainer(const std::shared_ptr<const wavefront::PackedScene>& packed, const Guide& guide)
        : wavefront(packed, std::make_unique<GuidedPolicy>(*packed, guide, &recorder)) {}
};

Window whole_picture(const Scene& scene) {
    const FilmLayout& layout = scene.camera().film().layout();
    return {0, 0, layout.width, layout.height};
}

std::vector<Record> trace_batch(const Scene& scene, Trainer& trainer, SampleId name, std::span<PilotEstimate> pilots,
                                uint64_t& rays) {
    [[maybe_unused]] const FlushDenormals flush;
    const Window picture = whole_picture(scene);
    const Sampler& sampler = scene.camera().sampler();
    std::vector<PixelSamples> pixels;
    for (uint32_t i = 0; i < pilots.size(); ++i) {
        const auto patch = static_cast<uint32_t>(name.index * pilots.size() + i);
        pixels.push_back(pilot_pixel(picture, name.key, patch, paths_together));
    }
    CameraSamples samples;
    samples.generate(scene, pixels);
    if (scene.is_spectral()) samples.draw_wavelengths(scene);
    Recorder& recorder = trainer.recorder;
    recorder.start(paths_in_batch, size_t{paths_in_batch} * most_records);
    std::vector<Splat> no_splats;
    CameraBatch batch{sampler, samples.ids, samples.rays, recorder.radiance(), no_splats};
    batch.wavelengths = samples.wavelengths;
    trainer.wavefront.trace(batch);
    rays = batch.rays_traced;
    const std::vector<Spectrum> seen(recorder.radiance().begin(), recorder.radiance().begin() + paths_in_batch);
    std::vector<Record> records = recorder.finish();
    for (size_t i = 0; i < pilots.size(); ++i) {
        const auto own = [&](auto all) { return all.subspan(i * paths_together, paths_together); };
        pilots[i] = estimate_pixel(pixels[i], own(recorder.radiance()), own(std::span(seen)), own(recorder.costs()));
    }
    return records;
}

}  // namespace

std::optional<TrainingResult> train(const std::shared_ptr<const wavefront::PackedScene>& packed, Guide guide,
                                    uint32_t paths, uint32_t key, RoundStart& round,
                                    const std::function<double(const Guide&)>& gain_in_trial) {
    const Scene& scene = packed->scene;
    constexpr size_t pilots_in_batch = paths_in_batch / paths_together;
    const uint32_t total = (paths + paths_in_batch - 1) / paths_in_batch;
    std::vector<std::vector<Record>> batches(total);
    std::vector<PilotEstimate> pilots(total * pilots_in_batch);
    tbb::enumerable_thread_specific<Trainer> trainers([&] { return Trainer(packed, guide); });
    // Each stage follows what the earlier ones have taught.
    uint32_t done = 0;
    for (int halvings = guide.cells.empty() ? 4 : 0; halvings >= 0; halvings -= 2) {
        const uint32_t end = std::max(total >> halvings, 1u);
        std::vector<uint64_t> rays(end);
        tbb::parallel_for(done, end, [&](uint32_t batch) {
            if (round.is_stopped()) return;
            batches[batch] =
                trace_batch(scene, trainers.local(), {key, batch},
                            std::span(pilots).subspan(batch * pilots_in_batch, pilots_in_batch), rays[batch]);
        });
        round.rays_traced += std::accumulate(rays.begin(), rays.end(), uint64_t{0});
        if (round.is_stopped()) return std::nullopt;
        FittedGuide fitted = fit_guide(scene.lights(), std::span(batches).first(end));
        guide = std::move(fitted.guide);
        done = end;
        // A trial is too short to see the rare, bright paths on which a guide gains most, but the fit knows of them.
        // A fit that gains a little so early gains far more from the rest of the training: with this power and margin,
        // the guide stays in rooms whose light is hard to find, and goes where it would only cost time.
        constexpr double least_gain = 1.8;
        if (halvings == 2 && gain_in_trial(guide) < least_gain * std::pow(fitted.error_left, 4)) {
            guide = {};
            pilots.resize(end * pilots_in_batch);
            break;
        }
    }
    // Giving hundreds of megabytes back to the system takes a while.
    tbb::parallel_for(size_t{0}, batches.size(), [&](size_t batch) { batches[batch] = std::vector<Record>(); });
    return TrainingResult{std::move(guide),
                          allot_paths(whole_picture(scene), scene.camera().film().layout().crop, pilots)};
}

}  // namespace nacre
