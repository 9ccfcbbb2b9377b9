#include "integrators/wavefront/path_reuse.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace nacre::wavefront {

CameraBatch& PathReuse::start(CameraBatch& batch) {
    outer_ = &batch;
    radiance_.assign(batch.rays.size(), 0);
    layered_.assign(batch.layered.size(), 0);
    inner_.emplace(batch);
    inner_->radiance = radiance_;
    inner_->layered = layered_;
    slots_.clear();
    samples_.clear();
    vertices_.clear();
    hits_.clear();
    members_.assign(size_t{std::ranges::max(batch.group_places) / group_size + 1} * group_size, {});
    for (uint32_t slot = 0; slot < batch.rays.size(); ++slot) members_[batch.group_places[slot]].camera_slot = slot;
    return *inner_;
}

uint32_t PathReuse::add_slot(const Slot& slot) {
    const size_t number = outer_->rays.size() + slots_.size();
    slots_.push_back(slot);
    if (number == radiance_.size()) {
        radiance_.resize(number + 1024);
        layered_.resize(radiance_.size() * outer_->layer_count);
        inner_->radiance = radiance_;
        inner_->layered = layered_;
    }
    return static_cast<uint32_t>(number);
}

Mask PathReuse::leaves_pivot(Uints slot, Mask wanted) const {
    const auto first = static_cast<uint32_t>(outer_->rays.size());
    wanted = wanted && slot >= first;
    if (!any(wanted)) return wanted;
    return wanted && look_up(select(wanted, slot - first, 0),
                             [&](uint32_t i) { return slots_[i].kind == Slot::Kind::emitted; }) != 0;
}

uint32_t PathReuse::camera_slot(uint32_t slot) const {
    return slot < outer_->rays.size() ? slot : samples_[slots_[slot - outer_->rays.size()].sample].camera_slot;
}

void PathReuse::arrive(VertexPack& vertices, const IntersectionPack* found, Mask from_pivot, Mask wanted) {
    PathPack& paths = vertices.path;
    const auto first = static_cast<uint32_t>(outer_->rays.size());
    const Mask is_packed = !has_any(vertices.binding, PackedScene::is_scalar | PackedScene::is_medium);
    // A path that leaves out a caustic cannot stand in for one that would not.
    const uint32_t lobe = packed_.leaves_out_caustics ? PackedScene::has_diffuse_lobe : PackedScene::has_smooth_lobe;
    const Mask ends = from_pivot && is_packed && has_any(vertices.binding, lobe);
    auto next = static_cast<uint32_t>(vertices_.size());
    from_pivot.for_each([&](uint32_t lane) {
        const uint32_t number = slots_[paths.slot[lane] - first].sample;
        Sample& sample = samples_[number];
        sample.end = vertices.surface[lane];
        sample.axis = lane_of(vertices.surface.shading_normal, lane);
        sample.has_end = true;
        if (ends[lane]) sample.vertex = next++;
        paths.slot.set(lane, add_slot({number, Slot::Kind::reflected, Slot::Sharing::not_at_all}));
    });
    const auto keep = [&](Mask lanes, PackedScene::Binding mark) {
        if (!any(lanes)) return;
        vertices_.append(vertices, lanes);
        hits_.append(*found, lanes);
        vertices.binding = vertices.binding | select(lanes, Uints(mark), 0);
    };
    keep(ends, PackedScene::ends_shared_ray);

    // Shading divides by a pivot's throughput, and its rays must all pass through open space.
    const SpectrumPack& throughput = paths.throughput;
    const Mask can_pivot = is_packed && paths.interior == 0 && !has_any(vertices.binding, PackedScene::is_boundary) &&
                           min(min(throughput.red, throughput.green), throughput.blue) > 1e-6f;
    Mask pivots;
    (wanted && paths.slot < first &&
     (vertices.binding & (PackedScene::has_smooth_lobe | PackedScene::is_light_only)) == PackedScene::has_smooth_lobe)
        .for_each([&](uint32_t lane) {
            Member& member = members_[outer_->group_places[paths.slot[lane]]];
            if (std::exchange(member.is_past_first_vertex, true) || !can_pivot[lane]) return;
            member.pivot = next++;
            member.segments = paths.segments[lane];
            member.position = lane_of(vertices.surface.position, lane);
            pivots.set(lane, true);
        });
    keep(pivots, PackedScene::is_pivot);
}

Uints PathReuse::slots_of_lights(const VertexPack& vertices, const LightSamplePack& light, const Weights& weights,
                                 Mask wanted) {
    return add_slots(vertices, weights, wanted, light.direction, &light);
}

Uints PathReuse::slots_of_rays(const VertexPack& vertices, const Vec3Pack& direction, const Weights& weights,
                               Mask wanted) {
    return add_slots(vertices, weights, wanted, direction, nullptr);
}

Uints PathReuse::add_slots(const VertexPack& vertices, const Weights& weights, Mask wanted, const Vec3Pack& direction,
                           const LightSamplePack* light) {
    Uints slot = vertices.path.slot;
    (wanted && has_any(vertices.binding, PackedScene::is_pivot)).for_each([&](uint32_t lane) {
        const bool has_end = light != nullptr && light->has_target[lane];
        // The light of a point or of one direction may differ from pivot to pivot.
        const bool is_shared = packed_.has_even_lamps && (light == nullptr || !light->is_delta[lane]);
        samples_.push_back({weights.given[lane], weights.fraction[lane], has_end ? light->target[lane] : Anchor{},
                            lane_of(has_end ? light->target.normal : direction, lane), slot[lane], has_end,
                            light != nullptr});
        slot.set(lane, add_slot({static_cast<uint32_t>(samples_.size() - 1), Slot::Kind::emitted,
                                 is_shared ? Slot::Sharing::evenly : Slot::Sharing::not_at_all}));
    });
    (wanted && has_any(vertices.binding, PackedScene::ends_shared_ray) && weights.bsdf_pdf < sharpest_shared)
        .for_each([&](uint32_t lane) {
            Slot added{slots_[slot[lane] - outer_->rays.size()].sample,
                       light != nullptr ? Slot::Kind::lit : Slot::Kind::reflected, Slot::Sharing::evenly};
            if (!weights.is_lambertian[lane]) {
                added.sharing = Slot::Sharing::by_view;
                added.direction = lane_of(direction, lane);
                added.earlier_view =
                    std::exchange(samples_[added.sample].last_view, static_cast<uint32_t>(slots_.size()));
            }
            slot.set(lane, add_slot(added));
        });
    return slot;
}

// The light samples of one camera ray come in a fixed order, and so do its rays. How the two kinds interleave depends
// on the other paths in the wave, so these two functions keep them apart.

void PathReuse::sum_slots() {
    lights_.assign(samples_.size() * planes(), {});
    for (const bool takes_lit : {false, true}) {
        for (size_t i = 0; i < slots_.size(); ++i) {
            if ((slots_[i].kind == Slot::Kind::lit) != takes_lit) continue;
            for (size_t plane = 0; plane < planes(); ++plane) {
                const Spectrum light = light_in(*inner_, outer_->rays.size() + i, plane);
                Light& sum = lights_[slots_[i].sample * planes() + plane];
                sum.all += light;
                if (slots_[i].sharing != Slot::Sharing::not_at_all) sum.shared += light;
                if (slots_[i].sharing == Slot::Sharing::evenly) sum.even += light;
            }
        }
    }
}

void PathReuse::sort_samples() {
    const auto key_of = [&](const Sample& sample) {
        return 2 * outer_->group_places[sample.camera_slot] + (sample.is_light ? 1 : 0);
    };
    starts_.assign(2 * members_.size() + 2, 0);
    for (const Sample& sample : samples_) ++starts_[key_of(sample) + 2];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    order_.resize(samples_.size());
    for (uint32_t i = 0; i < samples_.size(); ++i) order_[starts_[key_of(samples_[i]) + 1]++] = i;
}

void PathReuse::finish(Wavefront& wavefront, Rows<IntersectionPack>& intersections) {
    outer_->rays_traced = inner_->rays_traced;
    for (size_t slot = 0; slot < outer_->rays.size(); ++slot) {
        for (size_t plane = 0; plane < planes(); ++plane)
            light_in(*outer_, slot, plane) += light_in(*inner_, slot, plane);
    }
    sum_slots();
    sort_samples();
    std::swap(intersections, hits_);
    for (uint32_t first = 0; first < members_.size(); first += group_size) {
        const std::span own(order_.begin() + starts_[size_t{2} * first],
                            order_.begin() + starts_[size_t{2} * (first + group_size)]);
        shared_.clear();
        for (const uint32_t sample : own) {
            const Spectrum light = lights_[sample * planes()].shared;
            if (light.is_finite() && !light.is_black())
                shared_.push_back({sample, outer_->group_places[samples_[sample].camera_slot] - first});
        }
        if (!shared_.empty()) share_in_group(wavefront, first);
        for (const uint32_t sample : own) {
            for (size_t plane = 0; plane < planes(); ++plane)
                light_in(*outer_, samples_[sample].camera_slot, plane) +=
                    lights_[sample * planes() + plane].all * samples_[sample].true_over_given;
        }
    }
}

}  // namespace nacre::wavefront
