#include "integrators/path/wave.h"

#include "bsdf/wrappers/uniformly_sampled.h"
#include "core/schedule/stopwatch.h"
#include "integrators/path/path_vertex.h"

namespace nacre {

namespace {

template <class Work>
void timed(double* seconds, Work work) {
    if (seconds == nullptr) return work();
    const Stopwatch stopwatch;
    work();
    *seconds += stopwatch.seconds();
}

}  // namespace

Wave::Wave(const PathTracer& tracer, const Scene& scene)
    : tracer_(tracer),
      scene_(scene),
      rules_(tracer.rules()),
      shadows_(scene, rules_.transparent_shadows),
      shadows_may_pass_(shadows_.is_needed()),
      nests_(scene.nesting().is_used()),
      chosen_(group_size * rules_.light_samples) {
    if (const Scene::UsedMedium* used = scene.medium_beyond_beers_law())
        throw InputError(used->node->where,
                         "a Wave knows only media that absorb evenly, and not " + used->node->label());
}

void Wave::trace(CameraBatch& batch) {
    if (rules_.most_segments == 0) return;
    batch_ = &batch;
    ids_.assign(batch.ids.begin(), batch.ids.end());
    rays_.assign(batch.rays.begin(), batch.rays.end());
    paths_.clear();
    for (uint32_t slot = 0; slot < rays_.size(); ++slot)
        paths_.push_back({.slot = slot, .wavelengths = batch.wavelengths_of(slot)});
    interiors_.clear();
    for (size_t slot = 0; nests_ && slot < rays_.size(); ++slot)
        interiors_.push_back(scene_.nesting().at_camera(rays_[slot]));
    for (uint32_t bounce = 0; !paths_.empty(); ++bounce) {
        hits_.resize(std::max(hits_.size(), rays_.size()));
        samples_.resize(std::max(samples_.size(), rays_.size() * (1 + rules_.light_samples)));
        timed(traversal_seconds_, [&] { scene_.geometry().intersect(rays_, hits_, bounce == 0); });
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

void Wave::describe_hits(size_t first, size_t last) {
    for (size_t index = first; index < last; ++index) {
        if (hits_[index].found()) scene_.geometry().describe(rays_[index], hits_[index], surfaces_[index - first]);
    }
    for (size_t index = first; index < last; ++index) {
        if (!hits_[index].found()) continue;
        const Material& material = scene_.material(surfaces_[index - first]);
        if (!material.is_constant()) material.prefetch(surfaces_[index - first]);
    }
}

void Wave::read_materials(size_t first, size_t last) {
    arena_.reset();
    for (size_t index = first; index < last; ++index) {
        static const Interior open_space;
        const Interior& interior = nests_ ? interiors_[index] : open_space;
        Path& path = paths_[index];
        Surface& surface = surfaces_[index - first];
        path.throughput *= interior.transmittance(hits_[index].distance, path.wavelengths);
        if (hits_[index].found() && scene_.disperses(surface.shape_index))
            path.throughput *= path.wavelengths.terminate_secondary();
        surface.wavelengths = path.wavelengths;
        Scene::Interaction& interaction = interactions_[index - first];
        interaction.bsdf = nullptr;
        if (!hits_[index].found() || (at_depth_limit(index) && !shadows_may_pass_)) continue;
        interaction = scene_.interact(surface, rays_[index].direction, interior, arena_, nullptr);
        if (interaction.bsdf->lobes() == Lobe::none) {
            interaction.bsdf = nullptr;
        } else if (rules_.uniform_sampling) {
            interaction.bsdf = &arena_.make<UniformlySampled>(*interaction.bsdf);
        }
    }
}

void Wave::choose_lights(size_t first, size_t last) {
    const LightSet& lights = scene_.lights();
    for (size_t index = first; index < last; ++index) {
        const Surface& surface = surfaces_[index - first];
        const Bsdf* bsdf = interactions_[index - first].bsdf;
        const bool counts = bsdf != nullptr && has(bsdf->lobes(), Lobe::smooth) && !at_depth_limit(index) &&
                            paths_[index].segments + 1 >= rules_.fewest_segments && !lights.is_dark();
        for (uint32_t sample = 0; sample < rules_.light_samples; ++sample) {
            ChosenLight& chosen = chosen_[(index - first) * rules_.light_samples + sample];
            if (!counts) {
                chosen.sample.reset();
                continue;
            }
            const Sample4& u = random(1 + sample, index);
            const LightSet::Choice choice = lights.choose(surface, u.third, u.fourth);
            // Made in place: copying a struct that was just written field by field stalls the processor.
            new (&chosen)
                ChosenLight{choice.sample(surface.position, u.pair, rays_[index].time, surface.wavelengths),
                            choice.probability, choice.light->is_delta(), scene_.layers().of_source(choice.source)};
        }
    }
}

void Wave::step_paths(uint32_t bounce) {
    size_t survivors = 0;
    std::array<bool, group_size> survives{};
    for (size_t first = 0; first < paths_.size(); first += group_size) {
        const size_t last = std::min(first + group_size, paths_.size());
        describe_hits(first, last);
        read_materials(first, last);
        choose_lights(first, last);
        for (size_t index = first; index < last; ++index) {
            if (batch_->log != nullptr) [[unlikely]]
                log_arrival(index);
            PathVertex vertex(*this, index, bounce);
            survives[index - first] = tracer_.step(vertex);
        }
        for (size_t index = first; index < last; ++index) {
            paths_[survivors] = paths_[index];
            rays_[survivors] = rays_[index];
            ids_[survivors] = ids_[index];
            if (nests_) interiors_[survivors] = interiors_[index];
            survivors += survives[index - first] ? 1 : 0;
        }
    }
    paths_.resize(survivors);
    rays_.resize(survivors);
    ids_.resize(survivors);
    if (nests_) interiors_.resize(survivors);
}

void Wave::log_arrival(size_t index) const {
    const uint32_t shape = hits_[index].found() ? surfaces_[index % group_size].shape_index : Hit::none;
    batch_->log->push_back({paths_[index].slot, rays_[index], hits_[index].distance, shape, paths_[index].throughput});
}

void Wave::grow_shadows() {
    const size_t size = 2 * shadow_count_;
    shadow_rays_.resize(size);
    pending_.resize(size);
    obstacles_.resize(size);
    if (shadows_may_pass_) light_samples_.resize(size);
    if (shadows_may_pass_) shadow_interiors_.resize(size);
    if (shadows_may_pass_) shadow_ids_.resize(size);
}

void Wave::trace_shadows(uint32_t bounce) {
    timed(traversal_seconds_,
          [&] { scene_.geometry().find_obstacles(std::span(shadow_rays_).first(shadow_count_), obstacles_); });
    batch_->rays_traced += shadow_count_;
    for (size_t i = 0; i < shadow_count_; ++i) {
        const auto& [radiance, slot, layer] = pending_[i];
        if (!shadows_may_pass_) {
            batch_->add(slot, layer, radiance * (obstacles_[i] != Obstacle::none ? 0.f : 1.f));
        } else if (obstacles_[i] == Obstacle::none) {
            batch_->add(
                slot, layer,
                radiance * shadow_interiors_[i].transmittance(shadow_rays_[i].reach, batch_->wavelengths_of(slot)));
        } else if (obstacles_[i] == Obstacle::maybe_crossable) {
            arena_.reset();
            Rng rng = shadow_ids_[i].rng(2 * bounce + 1);
            batch_->add(slot, layer,
                        radiance * shadows_.transmittance(shadow_rays_[i], light_samples_[i], shadow_interiors_[i], rng,
                                                          arena_, batch_->rays_traced, batch_->wavelengths_of(slot)));
        }
    }
    shadow_count_ = 0;
}

}  // namespace nacre
