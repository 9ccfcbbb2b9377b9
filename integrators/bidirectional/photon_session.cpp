#include "integrators/bidirectional/photon_session.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>

#include "core/colour/wavelength_sampler.h"
#include "core/schedule/flush_denormals.h"
#include "integrators/bidirectional/mis_sums.h"

namespace nacre::bidirectional {
namespace {

/// The median, over a grid of camera rays, of the area that the whole picture would cover at the distance of the hit.
float area_in_view(const Scene& scene) {
    constexpr int steps = 32;
    const FilmLayout& layout = scene.camera().film().layout();
    std::vector<float> areas;
    for (int i = 0; i < steps * steps; ++i) {
        const auto across = [](int step, int start, int length, int whole) {
            return (static_cast<float>(start) +
                    (static_cast<float>(step) + 0.5f) * static_cast<float>(length) / steps) /
                   static_cast<float>(whole);
        };
        const Ray ray = scene.camera().ray({across(i % steps, layout.crop.x, layout.crop.width, layout.width),
                                            across(i / steps, layout.crop.y, layout.crop.height, layout.height)},
                                           {0.5f, 0.5f});
        const Hit hit = scene.geometry().intersect(ray);
        const auto link = hit.found() ? scene.camera().connect(ray.at(hit.distance), {0.5f, 0.5f}) : std::nullopt;
        if (link) areas.push_back(1 / link->importance);
    }
    if (areas.empty()) return sqr(std::max(scene.geometry().bounds().radius(), 1e-6f));
    std::ranges::sort(areas);
    return areas[areas.size() / 2];
}

/// Were one photon of each path spread over what is in view, a search would find about seven. But searches much smaller
/// than a pixel would leave most photons unused.
float radius_for(const Scene& scene, uint32_t paths) {
    const FilmLayout& layout = scene.camera().film().layout();
    return 1.5f *
           std::sqrt(area_in_view(scene) / std::min(static_cast<float>(paths), 4 * static_cast<float>(layout.width) *
                                                                                   static_cast<float>(layout.height)));
}

}  // namespace

void PhotonSettings::declare(Parameters& parameters) {
    parameters.add(photon_count, "photon_count", "light paths for each sample; 0 is one a pixel, from 2^14 to 2^19",
                   {0, 1 << 24});
    parameters.add(initial_radius, "initial_radius", "in world units; 0 takes it from what the camera sees",
                   at_least(0));
    parameters.add(alpha, "alpha", "lower shrinks the radius faster: less blur, more noise", {0.01, 0.99});
    Integrator::Settings::declare(parameters);
}

PhotonSession::PhotonSession(const Scene& lit, const PhotonSettings& rules, const RenderIdentity& identity,
                             bool is_weighed)
    : scene(lit),
      settings(rules),
      identity_(identity),
      is_weighed_(is_weighed),
      key_(identity.salted(~scene.camera().sampler().key_of_pixel(0, 0))),
      paths_(settings.photon_count > 0
                 ? settings.photon_count
                 : std::clamp<uint32_t>(scene.camera().film().layout().crop.pixels(), 1 << 14, 1 << 19)),
      first_radius_(settings.initial_radius > 0 ? settings.initial_radius : radius_for(scene, paths_)),
      lists_((paths_ + paths_in_list - 1) / paths_in_list) {}

void PhotonSession::prepare(RoundStart& start) {
    const auto index = static_cast<uint32_t>(identity_.shard.sample_index(start.sample));
    const Vec2 shared = scene.camera().sampler().draw_one({key_, index}, 0).pair;
    time_ = shared.x;
    wavelength_number_ = shared.y;
    spectral::WavelengthSampler::Weights unused;
    if (scene.is_spectral()) wavelengths_ = scene.wavelength_sampler()->sample(wavelength_number_, unused);
    radius_ = first_radius_ * static_cast<float>(std::pow(index + 1.0, (settings.alpha - 1) / 2));

    std::atomic<uint64_t> rays = 0;
    tbb::parallel_for(size_t{0}, lists_.size(), [&](size_t list) {
        if (!start.is_stopped()) rays += emit(combine_keys(key_, index), list);
    });
    start.rays_traced += rays;
    if (!start.is_stopped()) photons_.build(lists_, radius_);
}

uint64_t PhotonSession::emit(uint32_t key, size_t list) {
    [[maybe_unused]] const FlushDenormals flush;
    Tracer tracer(scene, settings);
    std::vector<Photon>& photons = lists_[list];
    photons.clear();
    const auto first = static_cast<uint32_t>(list * paths_in_list);
    for (uint32_t path = first; path < std::min(first + paths_in_list, paths_); ++path) {
        const auto draw = [&](uint32_t set) { return scene.camera().sampler().draw_one({key, path}, set); };
        tracer.start_sample({key, path}, time_, wavelengths_);
        const auto emission =
            Emission::sample(scene.lights(), scene.bounds(), draw(0), draw(1).pair, time_, wavelengths_);
        if (!emission) continue;
        const auto keep = [&](const WalkVertex& at, const MisSums& mis, uint32_t /*bounce*/) {
            const double merging = merging_term(at, merging_area());
            if (merging == 0) return;
            const auto share = [&](double sum) { return static_cast<float>(std::min(sum / merging, 1e30)); };
            photons.push_back({emission->flux() * at.throughput / static_cast<float>(paths_), at.surface.position,
                               at.back, at.surface.normal, at.segments, at.surface.wavelengths.is_secondary_terminated,
                               static_cast<uint8_t>(scene.layers().of_source(emission->source())), share(mis.d_vcm),
                               share(mis.d_vc)});
        };
        follow_light(
            tracer, *emission, is_weighed_, merging_area(), [&](uint32_t bounce) { return draw(bounce + 1); }, keep);
    }
    return tracer.rays;
}

}  // namespace nacre::bidirectional
