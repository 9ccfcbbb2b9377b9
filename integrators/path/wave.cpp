#include "integrators/path/wave.h"

#include "integrators/path/path_vertex.h"
#include "integrators/transmittance.h"

namespace nacre {

Wave::Wave(const PathTracer& tracer, const Scene& scene)
    : tracer_(tracer),
      scene_(scene),
      rules_(tracer.rules()),
      shadows_may_pass_(rules_.transparent_shadows && scene.has_see_through_surfaces()) {}

void Wave::trace(CameraBatch& batch) {
    if (rules_.most_segments == 0) return;
    batch_ = &batch;
    ids_.assign(batch.ids.begin(), batch.ids.end());
    rays_.assign(batch.rays.begin(), batch.rays.end());
    paths_.clear();
    for (uint32_t slot = 0; slot < rays_.size(); ++slot) paths_.push_back({.slot = slot});
    hits_.resize(rays_.size());
    samples_.resize(rays_.size() * (1 + rules_.light_samples));

    for (uint32_t bounce = 0; !paths_.empty(); ++bounce) {
        scene_.geometry().intersect(rays_, hits_, bounce == 0);
        batch.rays_traced += rays_.size();
        draw_samples(bounce);
        step_paths(bounce);
        trace_shadows(bounce);
    }
}

void Wave::draw_samples(uint32_t bounce) {
    // Every bounce has the same sets whatever it uses, which keeps dimensions aligned from path to path.
    const uint32_t sets = 1 + rules_.light_samples;
    for (uint32_t set = 0; set < sets; ++set) {
        batch_->sampler.draw(ids_, CameraBatch::first_free_set + bounce * sets + set,
                             std::span(samples_).subspan(set * ids_.size(), ids_.size()));
    }
}

void Wave::step_paths(uint32_t bounce) {
    size_t survivors = 0;
    for (size_t index = 0; index < paths_.size(); ++index) {
        arena_.reset();
        PathVertex vertex(*this, index, bounce);
        if (!tracer_.step(vertex)) continue;
        paths_[survivors] = paths_[index];
        rays_[survivors] = rays_[index];
        ids_[survivors] = ids_[index];
        ++survivors;
    }
    paths_.resize(survivors);
    rays_.resize(survivors);
    ids_.resize(survivors);
}

void Wave::trace_shadows(uint32_t bounce) {
    blocked_.resize(shadow_rays_.size());
    scene_.geometry().occluded(shadow_rays_, blocked_, false);
    batch_->rays_traced += shadow_rays_.size();
    for (size_t i = 0; i < shadow_rays_.size(); ++i) {
        const auto& [radiance, slot] = pending_[i];
        if (!shadows_may_pass_) {
            batch_->radiance[slot] += radiance * (blocked_[i] != 0 ? 0.f : 1.f);
        } else if (blocked_[i] == 0) {
            batch_->radiance[slot] += radiance;
        } else {
            arena_.reset();
            Rng rng = batch_->ids[slot].rng(2 * bounce + 1);
            batch_->radiance[slot] += radiance * transmittance(scene_, shadow_rays_[i], light_samples_[i], rng, arena_, batch_->rays_traced);
        }
    }
    shadow_rays_.clear();
    pending_.clear();
    light_samples_.clear();
}

}  // namespace nacre
