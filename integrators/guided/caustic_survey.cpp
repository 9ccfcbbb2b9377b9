#include "integrators/guided/caustic_survey.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include "core/film/noise.h"
#include "core/schedule/flush_denormals.h"
#include "integrators/guided/caustic_tracer.h"
#include "integrators/guided/pilot_pixel.h"

namespace nacre::guiding {
namespace {

using wavefront::PackedScene;

constexpr uint32_t paths_in_pilot = 16;
constexpr uint32_t pilots_in_batch = 16;
constexpr uint32_t paths_in_batch = paths_in_pilot * pilots_in_batch;

/// Holds what the paths of some pilot pixels have found, in linear sRGB.
struct Findings {
    std::vector<PixelSamples> pilots;
    std::vector<Spectrum> radiance = std::vector<Spectrum>(paths_in_batch);
    std::vector<Splat> splats;
    std::vector<double> rarities;
    uint64_t rays = 0;

    void trace(const Scene& scene, Integrator::Worker& worker, size_t nth) {
        [[maybe_unused]] const FlushDenormals flush;
        const FilmLayout& layout = scene.camera().film().layout();
        for (uint32_t i = 0; i < pilots_in_batch; ++i)
            pilots.push_back(pilot_pixel({0, 0, layout.width, layout.height}, 0,
                                         static_cast<uint32_t>(nth * pilots_in_batch + i), paths_in_pilot));
        CameraSamples samples;
        samples.generate(scene, pilots);
        if (scene.is_spectral()) samples.draw_wavelengths(scene);
        CameraBatch batch{scene.camera().sampler(), samples.ids, samples.rays, radiance, splats};
        batch.wavelengths = samples.wavelengths;
        worker.trace(batch);
        rays = batch.rays_traced;
        for (size_t i = 0; i < radiance.size(); ++i)
            radiance[i] = radiance[i].is_finite() ? samples.to_rgb(i, radiance[i]) : 0;
        for (size_t i = 0; i < batch.splat_slots.size(); ++i)
            splats[i].value = samples.to_rgb(batch.splat_slots[i], splats[i].value);
    }

    std::span<const Spectrum> paths_of(size_t pilot) const {
        return std::span(radiance).subspan(pilot * paths_in_pilot, paths_in_pilot);
    }
};

double paths_in(std::span<const Findings> batches) { return static_cast<double>(batches.size() * paths_in_batch); }

uint64_t rays_in(std::span<const Findings> batches) {
    return std::transform_reduce(batches.begin(), batches.end(), uint64_t{0}, std::plus(),
                                 std::mem_fn(&Findings::rays));
}

/// A coarse picture, against which errors are relative.
class Levels {
public:
    Levels(const FilmLayout& layout, std::span<const Findings> from_camera, std::span<const Findings> from_lamps)
        : layout_(layout),
          side_(static_cast<int>(std::sqrt(from_camera.size() * pilots_in_batch) / 2)),
          means_(static_cast<size_t>(side_) * side_) {
        std::vector<float> counts(means_.size());
        for (const Findings& batch : from_camera) {
            for (size_t i = 0; i < pilots_in_batch; ++i) {
                const size_t square = square_of(batch.pilots[i].x, batch.pilots[i].y);
                means_[square] += (mean_of_paths(batch.paths_of(i)) - means_[square]) / ++counts[square];
            }
        }
        const auto scale = static_cast<float>(static_cast<double>(means_.size()) / paths_in(from_lamps));
        for (const Findings& batch : from_lamps) {
            for (const auto& [x, y, value] : batch.splats) means_[square_of(x, y)] += value * scale;
        }
    }

    double relative(Spectrum variance, int x, int y) const {
        return (variance / (sqr(means_[square_of(x, y)]) + static_cast<float>(noise_floor))).mean();
    }

private:
    size_t square_of(int x, int y) const { return y * side_ / layout_.height * side_ + x * side_ / layout_.width; }

    FilmLayout layout_;
    int side_;
    std::vector<Spectrum> means_;
};

bool may_have_caustics(const PackedScene& packed) {
    bool has_lamp = false;
    bool has_caster = packed.scene.has_mirrors();
    for (uint32_t shape = 0; shape < packed.scene.geometry().items().size(); ++shape) {
        const uint32_t binding = packed.binding_of(shape);
        has_lamp = has_lamp || (binding & PackedScene::emits) != 0;
        has_caster =
            has_caster || (binding & (PackedScene::scatters | PackedScene::has_diffuse_lobe)) == PackedScene::scatters;
    }
    return has_lamp && has_caster && packed.rules.most_segments >= 3;
}

CausticChoice survey(const std::shared_ptr<const PackedScene>& packed, const wavefront::Mis& mis, RoundStart& round) {
    const Scene& scene = packed->scene;
    const FilmLayout& layout = scene.camera().film().layout();
    std::vector<Findings> from_camera(
        std::clamp<size_t>(static_cast<size_t>(layout.width) * layout.height / paths_in_batch, 4, 64));
    std::vector<Findings> from_lamps(4 * from_camera.size());
    tbb::enumerable_thread_specific<std::unique_ptr<Integrator::Worker>> workers(
        [&] { return mis.make_worker(packed); });
    tbb::parallel_for(size_t{0}, from_camera.size(), [&](size_t i) {
        if (!round.is_stopped()) from_camera[i].trace(scene, *workers.local(), i);
    });
    tbb::parallel_for(size_t{0}, from_lamps.size(), [&](size_t i) {
        CausticTracer tracer(*packed, 1, &from_lamps[i].rarities);
        if (!round.is_stopped()) from_lamps[i].trace(scene, tracer, i);
    });
    round.rays_traced += rays_in(from_camera) + rays_in(from_lamps);
    if (round.is_stopped()) return {};

    // These are the relative variances of one sample, as means over the picture.
    const Levels levels(layout, from_camera, from_lamps);
    double of_rest = 1e-9;
    for (const Findings& batch : from_camera) {
        for (size_t i = 0; i < pilots_in_batch; ++i) {
            const PixelSamples& pilot = batch.pilots[i];
            of_rest += std::min(levels.relative(variance_of_paths(batch.paths_of(i)), pilot.x, pilot.y), 100.0) *
                       paths_in_pilot / paths_in(from_camera);
        }
    }
    double by_lamps = 0;
    double by_camera = 0;
    for (const Findings& batch : from_lamps) {
        for (size_t i = 0; i < batch.splats.size(); ++i) {
            const auto& [x, y, value] = batch.splats[i];
            const double size = std::sqrt(levels.relative(sqr(value), x, y));
            // A firefly brighter than this is too rare to appear in most renders.
            constexpr double brightest = 1e4;
            by_lamps += sqr(size) / paths_in(from_lamps);
            by_camera += size * std::min(brightest, size * batch.rarities[i]) / paths_in(from_lamps);
        }
    }

    // Light paths are traced one ray at a time, so each of their rays takes as long as this many in a pack.
    const double slowdown = packed->has_cheap_rays ? 3 : 2;
    const double cost = slowdown * static_cast<double>(rays_in(from_lamps) + 1) / paths_in(from_lamps) /
                        (static_cast<double>(rays_in(from_camera) + 1) / paths_in(from_camera));
    // Twice the best share for these variances is taken, since a guide and reuse will lessen that of the rest.
    const double chance = std::clamp(2 * std::sqrt(by_lamps / of_rest / cost), 1.0 / 16, 1.0);
    return {(of_rest + by_camera) / (of_rest + by_lamps / chance) / (1 + cost * chance), static_cast<float>(chance)};
}

}  // namespace

CausticChoice choose_caustics(const std::shared_ptr<PackedScene>& packed, const wavefront::Mis& mis, Caustics wanted,
                              RoundStart& round) {
    const FilmFormat& film = packed->scene.camera().film();
    // Most light paths miss a crop, and a clamp takes less from them than from paths of the camera.
    const bool may_pay = film.layout().crop == Window{0, 0, film.layout().width, film.layout().height} &&
                         film.request().clamp == 0 && may_have_caustics(*packed);
    packed->leaves_out_caustics = (wanted == Caustics::lamps || (wanted == Caustics::automatic && may_pay)) &&
                                  CausticTracer::obstacle_in(packed->scene).empty();
    if (!packed->leaves_out_caustics) return {};
    const CausticChoice choice = survey(packed, mis, round);
    // A survey is rough, and a guide finds some of the caustics too.
    constexpr double least_gain = 1.5;
    packed->leaves_out_caustics = wanted == Caustics::lamps || choice.gain > least_gain;
    return packed->leaves_out_caustics ? choice : CausticChoice{};
}

}  // namespace nacre::guiding
