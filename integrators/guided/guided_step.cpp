#include "integrators/guided/guided_step.h"

#include "core/sampling/power_heuristic.h"
#include "integrators/path/path_vertex.h"

namespace nacre {
namespace {

/// What a path remembers, in its `note`.
struct Memory {
    /// Of its first hit, and of the last vertex at which it turned.
    uint32_t first_cell : Guide::cell_bits;
    uint32_t last_cell : Guide::cell_bits;
    /// About the logarithm of how many paths its camera ray has become.
    uint32_t splits : 32 - 2 * Guide::cell_bits;
};

/// Of one technique at one vertex.
constexpr float most_samples = 8;

/// What training has missed must not become a firefly, so nothing is thinned out to below this share of what `mis`
/// keeps.
constexpr float least_share = 0.3f;

/// A shadow ray and its sample, over a scattered ray and its.
constexpr float shadow_cost = 0.7f;

PathTracer::Settings widened(const Integrator::Settings& common) {
    PathTracer::Settings settings;
    static_cast<Integrator::Settings&>(settings) = common;
    return settings;
}

}  // namespace

class GuidedStep::Visit {
public:
    Visit(const GuidedStep& step, PathVertex& vertex)
        : step_(step),
          lights_(step.scene_.lights()),
          vertex_(vertex),
          path_(vertex.path()),
          memory_(std::bit_cast<Memory>(path_.note)) {}

    bool run() {
        vertex_.for_each_emitter([&](const EmitterHit& emitter) {
            vertex_.add(emitter.radiance * (vertex_.follows_light_sampling()
                                                ? power_heuristic(vertex_.bsdf_pdf(), light_pdf(emitter))
                                                : 1));
        });
        if (!vertex_.find_bsdf()) return false;
        cell_ = cell_at(vertex_.annotation());
        if (path_.segments == 1) memory_.first_cell = vertex_.annotation();
        plan();
        const auto light_samples = lighting_ == 0 ? 0 : static_cast<uint32_t>(lighting_ + vertex_.rng().uniform());
        for (uint32_t i = 0; i < light_samples; ++i) sample_light(vertex_.numbers(1, i));
        const auto rays = static_cast<uint32_t>(scattering_ + std::min(vertex_.numbers(0, 0).fourth, 0.999999f));
        if (rays > 1) memory_.splits += std::bit_width(rays - 1);
        for (uint32_t i = 1; i < rays; ++i) scatter(i);
        return rays > 0 && scatter(0);
    }

private:
    const Cell* cell_at(uint32_t index) const {
        return step_.guide_.cells.empty() ? nullptr : &step_.guide_.cells[index];
    }

    /// Decides the mean numbers of samples.
    void plan() {
        const bool is_smooth = has(vertex_.bsdf().lobes(), Lobe::smooth) && !vertex_.at_depth_limit();
        const Spectrum weight = path_.throughput * sqr(path_.eta);
        const float plain_survival = vertex_.survival_chance(weight);
        lighting_ = is_smooth && !lights_.is_dark() ? 1 : 0;
        scattering_ = plain_survival;
        if (cell_ == nullptr) {
            importance_ = std::min(sqr(weight).mean(), 4.f);
            return;
        }
        const Spectrum stake = sqr(path_.throughput) * cell_at(memory_.first_cell)->sensitivity;
        importance_ = std::min(stake.mean(), 1e12f);
        // Splitting only lowers the variance, while roulette adds the square of the mean to it.
        const auto wanted = [&](const Worth& worth, float fewest, float most) {
            const float by_moment = std::sqrt((stake * worth.moment).mean());
            const float count = std::max(by_moment * worth.spread, std::min(by_moment, 1.f));
            return count > fewest ? std::min(count, most) : fewest;
        };
        constexpr uint32_t most_splits = 4;
        const float most_rays = is_smooth && memory_.splits < most_splits ? most_samples : 1;

        scattering_ = wanted(cell_->scattering, least_share * plain_survival, most_rays);
        if (vertex_.is_long()) scattering_ = std::min(scattering_, plain_survival);
        lighting_ *= wanted(cell_->lighting, least_share, most_samples);
        if (path_.segments > 1) return;
        // At the first hit a random count would spoil the strata.
        scattering_ = std::max(std::round(scattering_ - 0.1f), 1.f);
        if (lighting_ > 0) lighting_ = std::max(std::round(lighting_ - 0.1f), 1.f);
    }

    /// Of one light sample at the last vertex.
    float light_pdf(const EmitterHit& emitter) const {
        const Cell* last = cell_at(memory_.last_cell);
        if (last == nullptr) return vertex_.light_pdf(emitter);
        const auto group = lights_.group_of(emitter.source, emitter.part());
        if (!group) return 0;
        const Ray& ray = vertex_.ray();
        float pdf = last->groups.probability(*group) *
                    lights_.probability_in_group(path_.scattered_at, emitter.source, emitter.part());
        if (last->warps_sky && emitter.source == step_.sky_source_)
            pdf *= last->sky.density(SkyWarp::part_of(*step_.sky_->numbers_for(ray.direction)));
        return pdf * step_.scene_.sampling_pdf(path_.scattered_at, emitter, ray.time);
    }

    float guided_share() const {
        return cell_ != nullptr && has(vertex_.bsdf().lobes(), Lobe::smooth) ? cell_->guided_share : 0;
    }

    /// Returns the slot for the light that the sample finds.
    uint32_t record(Record sample, float count) const {
        const Spectrum throughput = path_.throughput / count;
        sample.value = throughput.map([](float channel) { return channel > 1e-20f ? 1 / channel : 0; });
        sample.site = site_of(vertex_.surface(), -vertex_.ray().direction);
        sample.importance = importance_ / sqr(count);
        sample.is_first_hit = path_.segments == 1;
        return step_.recorder_->add(sample, path_.slot);
    }

    void sample_light(const Sample4& u) {
        const Surface& surface = vertex_.surface();
        const auto group =
            cell_ != nullptr ? cell_->groups.sample(u.third) : SmallDistribution<LightSet::group_count>::Pick{0, 1, 0};
        const LightSet::Choice choice = cell_ != nullptr ? lights_.choose_in(group.index, surface, u.fourth)
                                                         : lights_.choose(surface, u.third, u.fourth);
        const bool is_sky = choice.source == step_.sky_source_;
        const bool is_warped = is_sky && cell_ != nullptr && cell_->warps_sky;
        const Vec2 numbers = is_warped ? cell_->sky.warp(u.pair) : u.pair;
        const float warp_density = is_warped ? cell_->sky.density(SkyWarp::part_of(numbers)) : 1;

        uint32_t slot = path_.slot;
        if (step_.recorder_ != nullptr) [[unlikely]] {
            const float chance = cell_ != nullptr ? group.probability
                                                  : choice.probability / lights_.probability_in_group(
                                                                             surface, choice.source, choice.part);
            slot = record({.pdf = chance,
                           .other_pdf = warp_density,
                           .cost = shadow_cost,
                           .kind = Record::Kind::light,
                           .group = static_cast<uint8_t>(*lights_.group_of(choice.source, choice.part)),
                           .sky_part = static_cast<uint8_t>(is_sky ? SkyWarp::part_of(numbers) : 0xff)},
                          lighting_);
        }
        const auto sample = choice.sample(surface.position, numbers, vertex_.ray().time);
        if (!sample) return;
        const auto [f, bsdf_pdf] = vertex_.bsdf().evaluate(sample->direction);
        if (f.is_black()) return;
        const float density = lighting_ * group.probability * choice.probability * warp_density * sample->pdf;
        const float share = guided_share();
        const float rival =
            choice.light->is_delta()
                ? 0
                : scattering_ * (share > 0 ? mix(bsdf_pdf, cell_->lobes.pdf(sample->direction), share) : bsdf_pdf);
        vertex_.add_if_visible(*sample, f * sample->radiance * (power_heuristic(density, rival) / density), slot);
    }

    /// Ray 0 is the path itself, so it comes last.
    bool scatter(uint32_t ray) {
        const Sample4 u = vertex_.numbers(0, ray);
        const float share = guided_share();
        std::optional<BsdfSample> sample;
        if (u.third < share) {
            const Vec3 wi = cell_->lobes.sample(reuse_sample(u.third, 0, share), u.pair);
            const auto [f, pdf] = vertex_.bsdf().evaluate(wi);
            // So far the weight is f, and the pdf the BSDF's.
            if (!f.is_black()) sample = BsdfSample{wi, pdf, f, Lobe::glossy_reflection};
        } else {
            sample = vertex_.bsdf().sample({u.pair, share > 0 ? reuse_sample(u.third, share, 1 - share) : u.third});
        }
        Record seen;
        if (sample && sample->is_delta()) {
            sample->weight /= 1 - share;
            seen = {.pdf = 1 - share, .kind = Record::Kind::delta};
        } else if (sample) {
            seen = {.direction = sample->wi,
                    .pdf = share > 0 ? mix(sample->pdf, cell_->lobes.pdf(sample->wi), share) : sample->pdf,
                    .other_pdf = sample->pdf};
            if (share > 0) sample->weight *= (u.third < share ? 1 : sample->pdf) / seen.pdf;
        }
        const uint32_t slot = step_.recorder_ != nullptr ? record(seen, scattering_) : path_.slot;
        if (!sample) return false;

        sample->weight /= scattering_;
        Memory next = memory_;
        if (!vertex_.is_crossed_by(*sample)) next.last_cell = vertex_.annotation();
        // The next vertex weighs this against the density of one light sample.
        const float pdf = sample->is_delta() || lighting_ == 0 ? 0 : seen.pdf * scattering_ / lighting_;
        return vertex_.follow(*sample, pdf, {slot, std::bit_cast<uint32_t>(next), ray});
    }

    const GuidedStep& step_;
    const LightSet& lights_;
    PathVertex& vertex_;
    const Path& path_;
    Memory memory_;
    const Cell* cell_ = nullptr;
    float scattering_ = 1;
    float lighting_ = 1;
    float importance_ = 0;
};

GuidedStep::GuidedStep(const Integrator::Settings& settings, const Scene& scene, const Guide& guide, Recorder* recorder)
    : PathTracer(widened(settings), LightChoice::by_step), scene_(scene), guide_(guide), recorder_(recorder) {
    for (uint32_t source = 0; source < scene.lights().source_count() && sky_ == nullptr && scene.has_environment();
         ++source) {
        const auto* sky = dynamic_cast<const Environment*>(scene.lights().parts(source)[0]);
        if (sky == nullptr || scene.lights().motion(source) != nullptr || !sky->numbers_for({0, 0, 1})) continue;
        sky_ = sky;
        sky_source_ = source;
    }
}

void GuidedStep::annotate(std::span<const Surface> surfaces, std::span<const Ray> rays,
                          std::span<uint16_t> notes) const {
    std::array<Site, Wave::group_size> sites;
    for (size_t i = 0; i < surfaces.size(); ++i) sites[i] = site_of(surfaces[i], -rays[i].direction);
    guide_.locate(std::span(sites).first(surfaces.size()), notes);
    for (size_t i = 0; i < notes.size() && !guide_.cells.empty(); ++i) {
        for (size_t line = 0; line < offsetof(Cell, sky); line += 64)
            __builtin_prefetch(reinterpret_cast<const char*>(&guide_.cells[notes[i]]) + line);
    }
}

bool GuidedStep::step(PathVertex& vertex) const { return Visit(*this, vertex).run(); }

}  // namespace nacre
