// Stochastic progressive photon mapping (Hachisuka and Jensen 2009), in the form of Knaus and Zwicker 2011: each sample
// of the picture has its own photon map, whose radius follows from the sample's index alone. The picture is then a
// plain mean, which resumes and shards like any other.

#include <tbb/parallel_for.h>

#include <atomic>
#include <utility>

#include "core/colour/wavelength_sampler.h"
#include "core/sampling/power_heuristic.h"
#include "core/scene/registration.h"
#include "core/schedule/flush_denormals.h"
#include "integrators/bidirectional/camera_link.h"
#include "integrators/bidirectional/photon_map.h"
#include "integrators/bidirectional/walk.h"
#include "integrators/session.h"

namespace nacre {
namespace {

struct SppmSettings : Integrator::Settings {
    int photon_count = 0;
    float initial_radius = 0;
    float alpha = 2.f / 3;

    void declare(Parameters& parameters) {
        parameters.add(photon_count, "photon_count", "light paths for each sample; 0 is one a pixel, from 2^14 to 2^19",
                       {0, 1 << 24});
        parameters.add(initial_radius, "initial_radius", "in world units; 0 takes it from what the camera sees",
                       at_least(0));
        parameters.add(alpha, "alpha", "lower shrinks the radius faster: less blur, more noise", {0.01, 0.99});
        Integrator::Settings::declare(parameters);
    }
};

/// Follows camera paths through mirrors, glass and sharp lobes. Lights are sampled at each vertex, and the photons give
/// the indirect light at the first broad lobe.
class Gatherer final : public Integrator::Worker {
public:
    Gatherer(const Scene& scene, const Integrator::Settings& settings, const PhotonMap& photons)
        : scene_(scene), photons_(photons), tracer_(scene, settings) {}

    void trace(CameraBatch& batch) override {
        for (uint32_t slot = 0; slot < batch.ids.size() && tracer_.settings.max_depth != 0; ++slot)
            batch.radiance[slot] = radiance(batch, slot);
        batch.rays_traced += std::exchange(tracer_.rays, 0);
    }

private:
    Spectrum radiance(const CameraBatch& batch, uint32_t slot) {
        tracer_.start_sample(batch.ids[slot], batch.rays[slot].time, batch.wavelengths_of(slot));
        Walk walk = Walk::from_camera(tracer_, batch.rays[slot], slot, batch.log);
        const WalkVertex& at = walk.vertex();
        Spectrum sum;
        float scatter_pdf = 0;
        const auto count = [&](const EmitterHit& emitter) {
            const float share = scatter_pdf > 0
                                    ? power_heuristic(scatter_pdf, scene_.light_pdf(walk.from(), emitter, tracer_.time))
                                    : 1;
            sum += at.throughput * emitter.radiance * share;
        };
        // Once the photons have given a lobe's indirect light, its ray only looks for an emitter.
        bool only_looks = false;
        for (uint32_t set = CameraBatch::first_free_set; walk.advance(count); set += 2) {
            const Scattering bsdf = at.seen_from(at.back, Transport::radiance);
            const bool is_lit = !only_looks && at.is_smooth() && at.segments < tracer_.settings.most_segments();
            const bool gathers = is_lit && is_broad(bsdf);
            if (is_lit) sum += at.throughput * direct_light(at, bsdf, batch.sampler.draw_one(batch.ids[slot], set + 1));
            if (gathers) sum += at.throughput * gather(at, bsdf);

            const auto step = walk.scatter(batch.sampler.draw_one(batch.ids[slot], set));
            if (!step || (only_looks && !step->crossed)) break;
            if (step->crossed) continue;
            scatter_pdf = step->sample.is_delta() ? 0 : step->sample.pdf;
            only_looks = gathers && !step->sample.is_delta();
        }
        return walk.is_broken() ? std::numeric_limits<float>::quiet_NaN() : sum;
    }

    /// Few photons fall within a sharp lobe. Either answer is right, so a sample of its own may decide.
    bool is_broad(const Scattering& bsdf) {
        if (has(bsdf.lobes(), Lobe::diffuse_reflection | Lobe::diffuse_transmission)) return true;
        constexpr float sharp_pdf = 3;
        const auto sample = bsdf.sample({tracer_.rng.uniform_2d(), tracer_.rng.uniform()});
        return !sample || sample->is_delta() || sample->pdf < sharp_pdf;
    }

    Spectrum direct_light(const WalkVertex& at, const Scattering& bsdf, const Sample4& u) {
        if (scene_.lights().is_dark()) return 0;
        const LightSet::Choice choice = scene_.lights().choose(at.surface, u.third, u.fourth);
        const auto sample = choice.sample(at.surface.position, u.pair, tracer_.time, tracer_.wavelengths);
        if (!sample) return 0;
        const auto [f, pdf] = bsdf.evaluate(sample->direction);
        if (f.is_black()) return 0;
        const float density = choice.probability * sample->pdf;
        return f * sample->radiance * (power_heuristic(density, choice.light->is_delta() ? 0 : pdf) / density) *
               tracer_.visibility(at, *sample);
    }

    Spectrum gather(const WalkVertex& at, const Scattering& bsdf) const {
        Spectrum sum;
        photons_.for_each_near(at.surface.position, [&](const Photon& photon, float distance_share) {
            // The back of a thin wall is left out. The next wall of a corner counts, and makes up for the part of
            // the disk that it cuts off.
            constexpr float opposed = -0.1f;
            if (dot(photon.normal, at.surface.normal) < opposed) return;
            if (uint64_t{at.segments} + photon.segments > tracer_.settings.most_segments()) return;
            const float cosine = std::max(at.cosine(photon.back), std::abs(dot(photon.back, photon.normal)));
            const float share =
                (1 - distance_share) * at.surface.wavelengths.joined_with(photon.is_secondary_terminated);
            if (cosine > 0) sum += bsdf.evaluate(photon.back).f * photon.flux * (share / cosine);
        });
        // Epanechnikov's kernel.
        return sum * (2 / (pi * sqr(photons_.radius())));
    }

    const Scene& scene_;
    const PhotonMap& photons_;
    Tracer tracer_;
};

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

class PhotonSession final : public Session {
public:
    PhotonSession(const Scene& scene, const SppmSettings& settings, const RenderIdentity& identity)
        : scene_(scene),
          settings_(settings),
          identity_(identity),
          key_(identity.salted(~scene.camera().sampler().key_of_pixel(0, 0))),
          paths_(settings.photon_count > 0
                     ? settings.photon_count
                     : std::clamp<uint32_t>(scene.camera().film().layout().crop.pixels(), 1 << 14, 1 << 19)),
          first_radius_(settings.initial_radius > 0 ? settings.initial_radius : radius_for(scene, paths_)),
          lists_((paths_ + paths_in_list - 1) / paths_in_list) {}

    std::unique_ptr<Integrator::Worker> make_worker() const override {
        return std::make_unique<Gatherer>(scene_, settings_, photons_);
    }
    uint32_t end_of_round(uint32_t sample) const override { return sample + 1; }
    std::optional<float> instant() const override { return time_; }
    std::optional<float> wavelength_number() const override { return wavelength_number_; }

    void prepare(RoundStart& start) override {
        const auto index = static_cast<uint32_t>(identity_.shard.sample_index(start.sample));
        const Vec2 shared = scene_.camera().sampler().draw_one({key_, index}, 0).pair;
        time_ = shared.x;
        wavelength_number_ = shared.y;
        spectral::WavelengthSampler::Weights unused;
        if (scene_.is_spectral()) wavelengths_ = scene_.wavelength_sampler()->sample(wavelength_number_, unused);
        std::atomic<uint64_t> rays = 0;
        tbb::parallel_for(size_t{0}, lists_.size(), [&](size_t list) {
            if (!start.is_stopped()) rays += emit(combine_keys(key_, index), list);
        });
        start.rays_traced += rays;
        if (start.is_stopped()) return;
        photons_.build(lists_, first_radius_ * static_cast<float>(std::pow(index + 1.0, (settings_.alpha - 1) / 2)));
    }

private:
    static constexpr uint32_t paths_in_list = 128;

    /// Fills one list, and returns the rays that it took.
    uint64_t emit(uint32_t key, size_t list) {
        [[maybe_unused]] const FlushDenormals flush;
        Tracer tracer(scene_, settings_);
        std::vector<Photon>& photons = lists_[list];
        photons.clear();
        const auto first = static_cast<uint32_t>(list * paths_in_list);
        for (uint32_t path = first; path < std::min(first + paths_in_list, paths_); ++path) {
            uint32_t set = 0;
            const auto draw = [&] { return scene_.camera().sampler().draw_one({key, path}, set++); };
            tracer.start_sample({key, path}, time_, wavelengths_);
            const Sample4 place = draw();
            const auto emission =
                Emission::sample(scene_.lights(), scene_.geometry().bounds(), place, draw().pair, time_, wavelengths_);
            if (!emission) continue;
            Walk walk = Walk::from_light(tracer, *emission);
            for (const WalkVertex& at = walk.vertex(); at.segments < settings_.most_segments() && walk.advance();) {
                if (at.segments > 1 && at.is_smooth()) {
                    photons.push_back({emission->flux() * at.throughput / static_cast<float>(paths_),
                                       at.surface.position, at.back, at.surface.normal, at.segments,
                                       at.surface.wavelengths.is_secondary_terminated});
                }
                if (!walk.scatter(draw())) break;
            }
        }
        return tracer.rays;
    }

    const Scene& scene_;
    const SppmSettings& settings_;
    RenderIdentity identity_;
    uint32_t key_;
    uint32_t paths_;
    float first_radius_;
    float time_ = 0;
    /// Photons can light only paths of their own wavelengths, so a round has one set.
    float wavelength_number_ = 0;
    spectral::Wavelengths wavelengths_;
    std::vector<std::vector<Photon>> lists_;
    PhotonMap photons_;
};

class Sppm final : public Integrator {
public:
    explicit Sppm(const SppmSettings& sppm) : Integrator(sppm), sppm_(sppm) {}

    Facts facts() const override {
        return {.biased_by = "photon mapping", .needs_session = true, .takes_wavelengths = true};
    }

    std::unique_ptr<Session> start(const Scene& scene, const RenderIdentity& identity) const override {
        return std::make_unique<PhotonSession>(scene, sppm_, identity);
    }

    void require_support(const Scene& scene) const override { require_physical(scene, "sppm"); }
    std::string warning(const Scene& scene) const override { return scene.lighting_warning(); }

private:
    SppmSettings sppm_;
};

const Registration<Sppm, SppmSettings> registration(
    "sppm",
    "progressive photon mapping; finds caustics in mirrors and under glass too; biased, but less with each sample");

}  // namespace

}  // namespace nacre
