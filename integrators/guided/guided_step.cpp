#include "integrators/guided/guided_step.h"

#include "core/sampling/power_heuristic.h"
#include "integrators/guided/guided_lighting.h"
#include "integrators/guided/guided_scattering.h"
#include "integrators/path/group_tracer.h"

namespace nacre {
namespace {

PathTracer::Settings widened(const Integrator::Settings& common) {
    PathTracer::Settings settings;
    static_cast<Integrator::Settings&>(settings) = common;
    return settings;
}

/// The mean number of samples that is most efficient (Rath et al. 2022; Meyer et al. 2024). Splitting only lowers the
/// variance, while roulette adds the square of the mean to it.
float samples_for(const Worth& worth, Spectrum stake) {
    const float by_moment = std::sqrt((stake * worth.moment).mean());
    return std::max(by_moment * worth.spread, std::min(by_moment, 1.f));
}

/// At least 1.
float nearest_power_of_two(float count) {
    return static_cast<float>(std::bit_floor(static_cast<uint32_t>(std::max(count * 1.35f, 1.f))));
}

/// Serves one thread.
class GuidedStep final : public GroupTracer {
public:
    GuidedStep(const Integrator::Settings& settings, const Scene& scene, const Guide& guide, Recorder* recorder)
        : GroupTracer(widened(settings), LightChoice::by_step),
          scene_(scene),
          guide_(guide),
          recorder_(recorder),
          lighting_(scene, recorder),
          scattering_(scene, recorder) {}

    void annotate(std::span<const Surface> surfaces, std::span<const Ray> rays,
                  std::span<uint16_t> notes) const override {
        for (size_t i = 0; i < surfaces.size(); ++i) sites_[i] = site_of(scene_, surfaces[i], -rays[i].direction);
        guide_.locate(std::span(sites_).first(surfaces.size()), notes);
        for (size_t i = 0; i < notes.size() && !guide_.cells.empty(); ++i) {
            for (size_t line = 0; line < offsetof(Cell, sky); line += 64)
                __builtin_prefetch(reinterpret_cast<const char*>(&guide_.cells[notes[i]]) + line);
        }
    }

    void step_group(std::span<PathVertex> vertices, std::span<bool> survives) const override {
        size_t count = 0;
        for (PathVertex& vertex : vertices) {
            gather_emission(vertex);
            visits_[count].vertex = &vertex;
            count += vertex.find_bsdf() ? 1 : 0;
        }
        const std::span<Visit> visits = std::span(visits_).first(count);
        for (Visit& visit : visits) plan(visit);

        light_errands_.clear();
        ray_errands_.clear();
        for (size_t i = 0; i < visits.size(); ++i) {
            Visit& visit = visits[i];
            // A number closer to 1 could round a whole mean up.
            const auto rounded = [](float mean, float u) {
                return static_cast<uint32_t>(mean + std::min(u, 0.999999f));
            };
            const uint32_t rays = rounded(visit.scattering, visit.vertex->numbers(0, 0).fourth);
            visit.memory.splits += std::bit_width(std::max(rays, 1u) - 1);
            ray_errands_.add(i, rays);
            light_errands_.add(i, rounded(visit.lighting, visit.vertex->rng().uniform()));
            if (recorder_ != nullptr)
                recorder_->land(visit.vertex->path().slot, sites_[visit.vertex - vertices.data()]);
        }
        lighting_.sample(visits, light_errands_);
        std::ranges::fill(survives, false);
        scattering_.sample(visits, ray_errands_, vertices, survives);
    }

private:
    const Cell* cell_at(uint32_t index) const { return guide_.cells.empty() ? nullptr : &guide_.cells[index]; }

    void gather_emission(PathVertex& vertex) const {
        vertex.for_each_emitter([&](const EmitterHit& emitter) {
            if (!vertex.follows_light_sampling()) return vertex.add(emitter.radiance);
            const Cell* last = cell_at(std::bit_cast<Memory>(vertex.path().note).last_cell);
            vertex.add(emitter.radiance * power_heuristic(vertex.bsdf_pdf(), lighting_.pdf(last, vertex, emitter)));
        });
    }

    void plan(Visit& visit) const {
        const PathVertex& vertex = *visit.vertex;
        const Path& path = vertex.path();
        visit.cell = cell_at(vertex.annotation());
        visit.memory =
            path.segments == 1 ? Memory{.first_cell = vertex.annotation()} : std::bit_cast<Memory>(path.note);
        const float is_smooth = has(vertex.bsdf().lobes(), Lobe::smooth) && !vertex.at_depth_limit() ? 1 : 0;
        const Spectrum weight = path.throughput * sqr(path.eta);
        const float plain_survival = vertex.survival_chance(weight);
        const float is_lit = scene_.lights().is_dark() ? 0 : is_smooth;
        if (visit.cell == nullptr) {
            visit.scattering = plain_survival;
            visit.lighting = is_lit;
            visit.guided_share = 0;
            visit.stake = min(sqr(weight), 4);
            return;
        }

        // What training has missed must not become a firefly, so nothing is thinned out to below this share of what
        // `mis` keeps.
        constexpr float least_share = 0.2f;
        constexpr uint32_t most_splits = 4;
        const auto within = [](float count, float fewest, float most) {
            return std::min(most, std::max(fewest, count));
        };
        const Spectrum stake = sqr(path.throughput) * guide_.cells[visit.memory.first_cell].sensitivity;
        const float most_rays = vertex.is_long()                    ? plain_survival
                                : visit.memory.splits < most_splits ? 1 + is_smooth * (Visit::most_samples - 1)
                                                                    : 1;
        float rays = within(samples_for(visit.cell->scattering, stake), least_share * plain_survival, most_rays);
        float lights = within(samples_for(visit.cell->lighting, stake), least_share, Visit::most_samples);
        if (path.segments == 1) {
            // A power of two keeps a pixel's samples stratified, and light samples then err less than their variance
            // says.
            rays = nearest_power_of_two(rays);
            lights = nearest_power_of_two(0.8f * lights);
        }
        visit.scattering = rays;
        visit.lighting = lights * is_lit;
        visit.guided_share = visit.cell->guided_share * is_smooth;
        visit.stake = min(stake, 1e12f);
    }

    const Scene& scene_;
    const Guide& guide_;
    Recorder* recorder_;
    mutable GuidedLighting lighting_;
    mutable GuidedScattering scattering_;
    mutable std::array<Site, Wave::group_size> sites_{};
    mutable std::array<Visit, Wave::group_size> visits_;
    mutable Errands light_errands_;
    mutable Errands ray_errands_;
};

class GuidedWorker final : public Integrator::Worker {
public:
    GuidedWorker(const Integrator::Settings& settings, const Scene& scene, const Guide& guide, Recorder* recorder)
        : step_(settings, scene, guide, recorder), wave_(step_, scene) {}

    void trace(CameraBatch& batch) override { wave_.trace(batch); }

private:
    GuidedStep step_;
    Wave wave_;
};

}  // namespace

std::unique_ptr<Integrator::Worker> make_guided_worker(const Integrator::Settings& settings, const Scene& scene,
                                                       const Guide& guide, Recorder* recorder) {
    return std::make_unique<GuidedWorker>(settings, scene, guide, recorder);
}

}  // namespace nacre
