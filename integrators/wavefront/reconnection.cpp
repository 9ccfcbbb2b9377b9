// The half of PathReuse that hands out the light of one group's samples among its pivots.
#include <algorithm>

#include "integrators/wavefront/shading.h"

namespace nacre::wavefront {
namespace {

float sum_of_lanes(Floats pack) {
    // Four sums that do not wait for each other take half of the time of one.
    std::array<float, 4> sums{};
    for (uint32_t lane = 0; lane < pack_size; ++lane) sums[lane % 4] += pack[lane];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

}  // namespace

/// Shadow rays are most of the cost, and most of them get through. So each sample is first handed out as if nothing
/// were in the way and its end looked alike to all, and that is the control variate for the few, mostly bright, whose
/// rays are traced.
void PathReuse::share_in_group(Wavefront& wavefront, uint32_t first_place) {
    reconnections_.clear();
    origins_.clear();
    for (uint32_t first = 0; first < group_size && members_[first_place + first].camera_slot != none;
         first += pack_size)
        reconnect(wavefront, std::span(members_).subspan(first_place + first, pack_size));
    sums_.assign(origins_.size() * planes(), 0);
    choose_tests(first_place);
    for (size_t i = 0; i < shared_.size(); ++i) {
        const float chance = shared_[i].test_chance;
        if (chance < 1) hand_out_evenly(i, chance > 0 ? 1 - 1 / chance : 1, &Light::shared);
    }
    test_visibility();
    for (size_t i = 0; i < shared_.size(); ++i) {
        if (const float chance = shared_[i].test_chance; chance > 0) {
            shared_[i].weight = balance_weight(i);
            hand_out_evenly(i, 1 / chance, &Light::even);
            hand_out_by_view(wavefront, i, 1 / chance);
        }
        for (size_t plane = 0; plane < planes(); ++plane) {
            Light& light = lights_[shared_[i].sample * planes() + plane];
            light.all = light.all - light.shared;
        }
    }
    for (uint32_t place = 0; place < origins_.size() * pack_size; ++place) {
        const Member& member = members_[first_place + place];
        for (size_t plane = 0; plane < planes() && member.pivot != none; ++plane)
            light_in(*outer_, member.camera_slot, plane) +=
                sums_[plane * origins_.size() + place / pack_size][place % pack_size];
    }
}

void PathReuse::reconnect(Wavefront& wavefront, std::span<const Member> members) {
    const Uints pivot = Uints::generate([&](uint32_t lane) { return members[lane].pivot; });
    const Mask exists = pivot != none;
    const Uints index = select(exists, pivot, any(exists) ? pivot[exists.first()] : 0);
    VertexPack vertices = vertices_[index];
    vertices.intersection = index;
    const Shading shading(wavefront, vertices, vertices.path.id, exists);
    origins_.push_back({vertices.surface, vertices.time});

    for (const Shared& shared : shared_) {
        const Sample& sample = samples_[shared.sample];
        const Member& owner = members_[outer_->group_places[sample.camera_slot]];
        // Paths of other lengths meet the depth limit elsewhere.
        Mask takes = exists && vertices.path.segments == owner.segments;
        Vec3Pack direction(sample.axis);
        Floats per_area = 1;
        if (sample.has_end) {
            const Vec3Pack span = Vec3Pack(sample.end.position) - vertices.surface.position;
            const Floats per_length = 1 / length(span);
            direction = span * per_length;
            const Floats cosine = dot(direction, Vec3Pack(sample.end.normal));
            per_area = abs(cosine) * sqr(per_length);
            const Vec3 own_span = sample.end.position - owner.position;
            takes = takes && cosine * dot(own_span, sample.end.normal) > 0 &&
                    dot(direction, Vec3Pack(sample.axis)) * dot(own_span, sample.axis) > 0 && per_area < 1e30f;
        }
        const auto [f, pdf] = shading.evaluate(direction, takes);
        takes = takes && pdf > 0;
        reconnections_.push_back(
            {select(takes, vertices.path.throughput * f * per_area, 0), select(takes, pdf * per_area, 0), per_area});
    }
}

/// Gives what a sample's light is multiplied by, beside each pivot's value. It is 0 if its own pivot cannot reconnect
/// to it.
Spectrum PathReuse::balance_weight(size_t sample) {
    const uint32_t place = shared_[sample].place;
    const Reconnection& own = reconnection(sample, place / pack_size);
    if (!(own.pdf[place % pack_size] > 0)) return 0;
    Floats pdfs = 0;
    for (size_t pack = 0; pack < origins_.size(); ++pack) pdfs += reconnection(sample, pack).pdf;
    return own.pdf[place % pack_size] / (sum_of_lanes(pdfs) * own.per_area[place % pack_size]) /
           samples_[shared_[sample].sample].given;
}

/// The other pivots count a point that the sample's own cannot reconnect to as out of its reach, so it keeps all of
/// that light.
void PathReuse::keep_for_owner(size_t sample, size_t plane, Spectrum light) {
    const Sample& own = samples_[shared_[sample].sample];
    light_in(*outer_, own.camera_slot, plane) += light * own.true_over_given;
}

void PathReuse::hand_out_evenly(size_t sample, float factor, Spectrum Light::* part) {
    const Spectrum weight = shared_[sample].weight;
    for (size_t plane = 0; plane < planes(); ++plane) {
        const Spectrum light = lights_[shared_[sample].sample * planes() + plane].*part * factor;
        if (weight.is_black()) keep_for_owner(sample, plane, light);
        for (size_t pack = 0; pack < origins_.size() && !weight.is_black(); ++pack) {
            SpectrumPack& sum = sums_[plane * origins_.size() + pack];
            sum = sum + reconnection(sample, pack).value * SpectrumPack(light * weight);
        }
    }
}

/// Each pivot's density is multiplied by what the end reflects towards it, in each channel. The light already holds
/// that factor for the sample's own pivot.
void PathReuse::hand_out_by_view(Wavefront& wavefront, size_t sample, float factor) {
    const Sample& own = samples_[shared_[sample].sample];
    views_.clear();
    for (const Slot::Kind kind : {Slot::Kind::reflected, Slot::Kind::lit}) {
        for (uint32_t slot = own.last_view; slot != none; slot = slots_[slot].earlier_view) {
            if (slots_[slot].kind == kind && !light_in(*inner_, outer_->rays.size() + slot, 0).is_black())
                views_.push_back({slot});
        }
    }
    if (views_.empty()) return;

    const Spectrum weight = shared_[sample].weight;
    float pdfs = 0;
    VertexPack end = vertices_[Uints(own.vertex)];
    end.intersection = own.vertex;
    for (size_t pack = 0; pack < origins_.size() && !weight.is_black(); ++pack) {
        const Floats pivot_pdf = reconnection(sample, pack).pdf;
        const Mask takes = pivot_pdf > 0;
        if (!any(takes)) continue;
        pdfs += sum_of_lanes(pivot_pdf);
        const Vec3Pack span = end.surface.position - origins_[pack].anchor.position;
        end.direction = select(takes, span * (1 / length(span)), end.direction);
        const Shading shading(wavefront, end, end.path.id, takes);
        for (View& view : views_) {
            const auto [f, pdf] = shading.evaluate(Vec3Pack(slots_[view.slot].direction), takes);
            view.f[pack] = select(takes && pdf < sharpest_shared, f, 0);
            const SpectrumPack density = view.f[pack] * pivot_pdf;
            view.density +=
                Spectrum(sum_of_lanes(density.red), sum_of_lanes(density.green), sum_of_lanes(density.blue));
        }
    }
    for (const View& view : views_) {
        const Spectrum share = Spectrum::generate([&](int channel) {
            return view.density[channel] > 1e-20f * pdfs ? weight[channel] * (pdfs / view.density[channel]) : 0;
        });
        for (size_t plane = 0; plane < planes(); ++plane) {
            const Spectrum light = light_in(*inner_, outer_->rays.size() + view.slot, plane) * factor;
            if (share.is_black()) keep_for_owner(sample, plane, light);
            for (size_t pack = 0; pack < origins_.size() && !share.is_black(); ++pack) {
                SpectrumPack& sum = sums_[plane * origins_.size() + pack];
                sum =
                    sum + reconnection(sample, pack).value * (view.f[pack] * SpectrumPack(share)) * SpectrumPack(light);
            }
        }
    }
}

void PathReuse::choose_tests(uint32_t first_place) {
    // A group traces the rays of this many scattered samples, and light samples. The efficiency is flat to half and to
    // twice that.
    constexpr std::array tests{2.5f, 1.5f};
    importances_.clear();
    std::array<float, 2> totals{};
    for (size_t i = 0; i < shared_.size(); ++i) {
        shared_[i].weight = balance_weight(i);
        const Spectrum light = lights_[shared_[i].sample * planes()].shared * shared_[i].weight;
        Floats squares = 0;
        for (size_t pack = 0; pack < origins_.size(); ++pack)
            squares += sqr((reconnection(i, pack).value * SpectrumPack(light)).mean());
        totals[samples_[shared_[i].sample].is_light ? 1 : 0] +=
            importances_.emplace_back(std::sqrt(sum_of_lanes(squares)));
    }
    // A comb picks them, so that their count hardly varies. No path draws from its stream.
    constexpr uint32_t stream = ~1u;
    Rng rng = outer_->ids[members_[first_place].camera_slot].rng(stream);
    std::array<float, 2> comb{rng.uniform(), rng.uniform()};
    for (size_t i = 0; i < shared_.size(); ++i) {
        const size_t kind = samples_[shared_[i].sample].is_light ? 1 : 0;
        const float wanted = tests[kind] * importances_[i] / totals[kind];
        const float chance = wanted > 0 && wanted < 1 ? std::max(wanted, 0.02f) : 1;
        comb[kind] += chance;
        if (comb[kind] < 1) continue;
        comb[kind] -= 1;
        shared_[i].test_chance = chance;
    }
}

void PathReuse::test_visibility() {
    rays_.clear();
    tested_.clear();
    for (size_t i = 0; i < shared_.size(); ++i) {
        const Sample& sample = samples_[shared_[i].sample];
        for (size_t pack = 0; pack < origins_.size() && shared_[i].test_chance > 0; ++pack) {
            const Mask takes = reconnection(i, pack).pdf > 0;
            if (!any(takes)) continue;
            const auto& [from, time] = origins_[pack];
            const AnchorPack end{Vec3Pack(sample.end.position), sample.end.clearance, Vec3Pack(sample.end.normal)};
            const LightSamplePack light{
                .direction = sample.has_end ? end.position - from.position : Vec3Pack(sample.axis),
                .target = end,
                .has_target = sample.has_end};
            RayPack& rays = rays_.emplace_back(light.shadow_rays(from, time));
            if (!sample.is_light) rays.kind = static_cast<uint32_t>(RayKind::bounce);
            // The other lanes repeat a sound ray, which adds nothing to the packet's way through the tree.
            const Ray sound = rays[takes.first()];
            rays.origin = select(takes, rays.origin, Vec3Pack(sound.origin));
            rays.direction = select(takes, rays.direction, Vec3Pack(sound.direction));
            rays.reach = select(takes, rays.reach, 0);
            outer_->rays_traced += std::popcount(takes.bits());
            tested_.push_back(&reconnection(i, pack));
        }
    }
    obstacles_.resize(rays_.size() * pack_size);
    packed_.scene.geometry().find_obstacles(rays_, obstacles_);
    for (size_t i = 0; i < tested_.size(); ++i) {
        const Mask is_clear = Uints::generate([&](uint32_t lane) { return obstacles_[i * pack_size + lane]; }) ==
                              static_cast<uint32_t>(Obstacle::none);
        tested_[i]->pdf = select(is_clear, tested_[i]->pdf, 0);
        tested_[i]->value = select(is_clear, tested_[i]->value, 0);
    }
}

}  // namespace nacre::wavefront
