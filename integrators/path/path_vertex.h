#pragma once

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
    uint32_t layer = 0;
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
          rng_(wave.ids_[index].rng(2 * bounce)),
          step_rng_(wave.ids_[index].rng(first_step_stream + bounce)),
          surface_(wave.surfaces_[member()]) {}

    /// Gives the step any count of random numbers, apart from those of the lights, the BSDF and roulette. They follow
    /// from the pixel, the sample and the bounce, so a render that uses them still resumes to the bit.
    Rng& rng() { return step_rng_; }

    /// Calls `visit` with each EmitterHit that the segment ends on.
    template <class Visit>
    void for_each_emitter(Visit visit) const {
        uint32_t count = 0;
        const auto visit_layer = [&](const EmitterHit& emitter) {
            layer_ = emitter.layer;
            ++count;
            visit(emitter);
        };
        if (escaped_) {
            scene_.visit_environments(ray_, visit_layer, path_.wavelengths);
        } else {
            scene_.visit_emitter(surface_, ray_.direction, visit_layer);
        }
        if (count > 1) layer_.reset();
    }

    /// Whether the last vertex could have found this segment by sampling a light: not the camera, nor a delta lobe.
    bool follows_light_sampling() const { return path_.scatter_pdf > 0; }
    /// The densities of this segment at the last vertex, under the two strategies.
    float bsdf_pdf() const { return path_.scatter_pdf; }
    float light_pdf(const EmitterHit& emitter) const {
        return light_samples() * scene_.light_pdf(path_.scattered_at, emitter, ray_.time);
    }

    /// Counts light that arrives along the segment.
    void add(Spectrum radiance) {
        if (!layer_ && wave_.batch_->layer_count > 0 && !radiance.is_black())
            throw InputError("this integrator adds light outside for_each_emitter, so it cannot keep light layers");
        if (path_.segments >= rules_.fewest_segments)
            wave_.batch_->add(path_.slot, layer_.value_or(0), path_.throughput * radiance);
    }

    /// Returns whether light can scatter here. What follows needs that it can.
    bool find_bsdf() {
        Scene::Interaction& found = wave_.interactions_[member()];
        if (found.bsdf == nullptr) return false;
        found.context.rng = &rng_;
        bsdf_.emplace(*found.bsdf, found.frame, -ray_.direction, found.context);
        return true;
    }

    /// Calls `visit` with a LightConnection for each light sample that could add anything.
    template <class Visit>
    void for_each_light_sample(Visit visit) const {
        for (uint32_t i = 0; i < rules_.light_samples; ++i) {
            const auto& [sample, probability, is_delta, layer] = wave_.chosen_[member() * rules_.light_samples + i];
            if (!sample) continue;
            const auto [f, pdf] = bsdf().evaluate(sample->direction);
            const float density = light_samples() * probability * sample->pdf;
            const Spectrum estimate = f * sample->radiance / density;
            if (estimate.is_black()) continue;
            visit(LightConnection{*sample, estimate, density, is_delta || pdf == 0 ? 0 : after_roulette(pdf, f / pdf),
                                  layer});
        }
    }

    /// Queues a shadow ray, and counts the light if it gets through.
    void add_if_visible(const LightConnection& connection, float weight) {
        queue_shadow(connection.sample, connection.estimate * weight, connection.layer);
    }

    /// Draws the next segment from the BSDF, and returns whether there is one.
    bool scatter() {
        const auto sample = bsdf().sample({random().pair, random().third});
        return sample && extend(*sample, sample->is_delta() ? 0 : after_roulette(sample->pdf, sample->weight));
    }

    bool survive_roulette() {
        const float chance = survival_chance(path_.throughput);
        if (random().fourth >= chance) return false;
        path_.throughput /= chance;
        return true;
    }

private:
    /// BSDFs and shadow rays take the streams from 0 up.
    static constexpr uint32_t first_step_stream = 1u << 31;

    const Scattering& bsdf() const { return *bsdf_; }

    float survival_chance(Spectrum throughput) const {
        return rules_.roulette.survival_chance<float>(throughput * sqr(path_.eta), path_.segments,
                                                      path_.lossless_bounces);
    }

    bool is_crossed_by(const BsdfSample& sample) const {
        return generic::is_crossing(sample.lobe == Lobe::pass_through, rules_.transparent_shadows,
                                    wave_.interactions_[member()].is_false_hit);
    }

    void queue_shadow(const LightSample& sample, Spectrum estimate, uint32_t layer) {
        const size_t shadow = wave_.shadow_count_++;
        if (shadow == wave_.shadow_rays_.size()) [[unlikely]]
            wave_.grow_shadows();
        new (&wave_.shadow_rays_[shadow]) Ray(sample.shadow_ray(surface_, ray_.time));
        wave_.pending_[shadow] = {path_.throughput * estimate, path_.slot, layer};
        if (wave_.shadows_may_pass_) {
            wave_.light_samples_[shadow] = sample;
            wave_.shadow_ids_[shadow] = wave_.ids_[index_];
        }
        if (wave_.nests_) wave_.shadow_interiors_[shadow] = interior_towards(sample.direction);
    }

    [[gnu::always_inline]] bool extend(const BsdfSample& sample, float pdf) {
        path_.throughput *= sample.weight;
        path_.lossless_bounces = Roulette::count_lossless(path_.lossless_bounces, sample.weight, sample.eta);
        if (PathLog* log = wave_.batch_->log) [[unlikely]] {
            log->back().lobe = sample.lobe;
            log->back().pdf = sample.pdf;
        }
        if (!is_crossed_by(sample)) {
            if (wave_.at_depth_limit(index_)) return false;
            ++path_.segments;
            path_.scattered_at = static_cast<const Anchor&>(surface_);
            path_.scatter_pdf = pdf;
            path_.eta *= sample.eta;
        }
        if (wave_.nests_) wave_.interiors_[index_] = interior_towards(sample.wi);
        ray_.origin = surface_.origin_towards(sample.wi);
        ray_.direction = sample.wi;
        ray_.reach = infinity;
        // It stays a camera ray until it first changes direction.
        if (sample.lobe != Lobe::pass_through) ray_.kind = RayKind::bounce;
        // A broken BSDF's sample must be reported, and must not reach Embree.
        if (!std::isfinite(path_.throughput.mean() + length_squared(sample.wi))) [[unlikely]] {
            wave_.batch_->radiance[path_.slot] = std::numeric_limits<float>::quiet_NaN();
            return false;
        }
        return !path_.throughput.is_black();
    }

    /// The density with which a direction is drawn and then survives. Were MIS to rely on a strategy that roulette
    /// has thinned out, its few survivors would be fireflies.
    float after_roulette(float pdf, Spectrum weight) const {
        if (has(bsdf().lobes(), Lobe::stochastic)) return pdf;
        return pdf * survival_chance(path_.throughput * weight);
    }

    Interior interior_towards(const Vec3& direction) const {
        return scene_.nesting().beyond(wave_.interiors_[index_], surface_, ray_.direction, direction);
    }

    size_t member() const { return index_ % Wave::group_size; }
    float light_samples() const { return static_cast<float>(rules_.light_samples); }
    const Sample4& random() const { return wave_.random(0, index_); }

    Wave& wave_;
    const Scene& scene_;
    const PathRules& rules_;
    size_t index_;
    Path& path_;
    Ray& ray_;
    bool escaped_;
    Rng rng_;
    Rng step_rng_;
    const Surface& surface_;
    std::optional<Scattering> bsdf_;
    /// This is the layer of the emitter that was last visited.
    mutable std::optional<uint32_t> layer_;
};

}  // namespace nacre
