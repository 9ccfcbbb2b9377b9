#pragma once

#include "bsdf/wrappers/uniformly_sampled.h"
#include "integrators/path/wave.h"

namespace nacre {

/// A light sample as a vertex reflects it, before its shadow ray is traced.
struct LightConnection {
    const LightSample& sample;
    /// BSDF x cosine x radiance / light_pdf.
    Spectrum estimate;
    /// The densities of this direction under the two strategies. The first counts all of the vertex's light samples,
    /// and the second is 0 for a delta light.
    float light_pdf;
    float bsdf_pdf;
};

/// The end of a path's newest segment, and the things that a step can do there, in the order in which it does them.
/// Everything is inline, so that a step compiles to one function.
class PathVertex {
public:
    PathVertex(Wave& wave, size_t index, uint32_t bounce)
        : wave_(wave),
          scene_(wave.scene_),
          rules_(wave.rules_),
          index_(index),
          path_(wave.paths_[index]),
          ray_(wave.rays_[index]),
          escaped_(!wave.hits_[index].found()),
          rng_(wave.ids_[index].rng(2 * bounce)) {
        if (!escaped_) scene_.geometry().describe(ray_, wave.hits_[index], surface_);
    }

    /// Calls `visit` with each EmitterHit that the segment ends on.
    template <class Visit>
    void for_each_emitter(Visit visit) const {
        if (escaped_) {
            scene_.visit_environments(ray_.direction, path_.seen_as, visit);
        } else {
            scene_.visit_emitter(surface_, ray_.direction, visit);
        }
    }

    /// Whether the last vertex could have found this segment by sampling a light: not the camera, nor a delta lobe.
    bool follows_light_sampling() const { return path_.scatter_pdf > 0; }
    /// The densities of this segment at the last vertex, under the two strategies.
    float bsdf_pdf() const { return path_.scatter_pdf; }
    float light_pdf(const EmitterHit& emitter) const { return light_samples() * scene_.light_pdf(path_.scattered_at, emitter); }

    /// Counts light that arrives along the segment.
    void add(Spectrum radiance) {
        if (path_.segments >= rules_.fewest_segments) wave_.batch_->radiance[path_.slot] += path_.throughput * radiance;
    }

    /// Reads the surface's material, and returns whether light can scatter here. What follows needs that it can.
    bool find_bsdf() {
        if (escaped_ || (at_depth_limit() && !wave_.shadows_may_pass_)) return false;
        const Material& material = scene_.material(surface_);
        const Bsdf* bsdf = &material.at(surface_, wave_.arena_);
        if (bsdf->lobes() == Lobe::none) return false;
        if (rules_.uniform_sampling) bsdf = &wave_.arena_.make<UniformlySampled>(*bsdf);
        bsdf_.emplace(*bsdf, material.frame(surface_), -ray_.direction, BsdfContext{.rng = &rng_});
        return true;
    }

    /// Calls `visit` with a LightConnection for each light sample that could add anything.
    template <class Visit>
    void for_each_light_sample(Visit visit) const {
        const bool counts = !at_depth_limit() && path_.segments + 1 >= rules_.fewest_segments;
        if (!counts || !has(bsdf().lobes(), Lobe::smooth) || scene_.lights().is_dark()) return;
        for (uint32_t set = 1; set <= rules_.light_samples; ++set) {
            const Sample4& u = random(set);
            const auto [light, probability] = scene_.lights().choose(surface_, u.third, u.fourth);
            const auto sample = light->sample(surface_.position, u.pair);
            if (!sample) continue;
            const auto [f, pdf] = bsdf().evaluate(sample->direction);
            const float density = light_samples() * probability * sample->pdf;
            const Spectrum estimate = f * sample->radiance / density;
            if (!estimate.is_black()) visit(LightConnection{*sample, estimate, density, light->is_delta() ? 0 : pdf});
        }
    }

    /// Queues a shadow ray, and counts the light if it gets through.
    void add_if_visible(const LightConnection& connection, float weight) {
        wave_.shadow_rays_.push_back(connection.sample.shadow_ray(surface_, ray_.time));
        wave_.pending_.push_back({path_.throughput * connection.estimate * weight, path_.slot});
        if (wave_.shadows_may_pass_) wave_.light_samples_.push_back(connection.sample);
    }

    /// Draws the next segment from the BSDF, and returns whether there is one.
    bool scatter() {
        const auto sample = bsdf().sample({random(0).pair, random(0).third});
        if (!sample) return false;
        path_.throughput *= sample->weight;
        const bool passes = sample->lobe == Lobe::pass_through;
        // Where shadow rays see through a surface, it is no vertex: the last real one still competes for the lights.
        if (!(passes && rules_.transparent_shadows)) {
            if (at_depth_limit()) return false;
            ++path_.segments;
            path_.scattered_at = static_cast<const Anchor&>(surface_);
            path_.scatter_pdf = sample->is_delta() ? 0 : sample->pdf;
            path_.eta *= sample->eta;
        }
        if (!passes) path_.seen_as = RayKind::bounce;
        ray_ = surface_.ray_towards(sample->wi, ray_.time);
        // A broken BSDF's sample must be reported, and must not reach Embree.
        if (!std::isfinite(path_.throughput.mean() + length_squared(sample->wi))) [[unlikely]] {
            wave_.batch_->radiance[path_.slot] = std::numeric_limits<float>::quiet_NaN();
            return false;
        }
        return !path_.throughput.is_black();
    }

    bool survive_roulette() {
        const float chance = rules_.roulette.survival_chance(path_.throughput * sqr(path_.eta), path_.segments);
        if (random(0).fourth >= chance) return false;
        path_.throughput /= chance;
        return true;
    }

private:
    bool at_depth_limit() const { return path_.segments >= rules_.most_segments; }
    float light_samples() const { return static_cast<float>(rules_.light_samples); }
    const Sample4& random(uint32_t set) const { return wave_.samples_[set * wave_.paths_.size() + index_]; }
    const Scattering& bsdf() const { return *bsdf_; }  // NOLINT(bugprone-unchecked-optional-access): see find_bsdf

    Wave& wave_;
    const Scene& scene_;
    const PathRules& rules_;
    size_t index_;
    Path& path_;
    Ray& ray_;
    bool escaped_;
    Rng rng_;
    Surface surface_;
    std::optional<Scattering> bsdf_;
};

}  // namespace nacre
