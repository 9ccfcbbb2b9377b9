#include "lights/simd/packed_lights.h"

namespace nacre {

PackedLights::PackedLights(const LightSet& lights, bool is_spectral)
    : lights_(lights), tree_(lights.tree()), lamps_(lights, is_spectral) {
    find_sky();
}

void PackedLights::find_sky() {
    std::vector<uint32_t> environments;
    for (uint32_t source = 0; source < lights_.source_count(); ++source) {
        if (dynamic_cast<const Environment*>(lights_.parts(source)[0]) != nullptr) environments.push_back(source);
    }
    if (environments.size() != 1) return;
    const uint32_t source = environments[0];
    const auto& environment = dynamic_cast<const Environment&>(*lights_.parts(source)[0]);
    const auto group = lights_.group_of(source, 0);
    if (!group || lights_.motion(source) != nullptr || !PackedSky::serves(environment) ||
        lights_.probability_in_group({}, source, 0) < 1)
        return;
    sky_.emplace(environment);
    sky_group_ = *group;
    sky_source_ = source;
}

PackedLights::GroupPick PackedLights::choose_group(const AnchorPack& receiver, Floats u) const {
    if (lights_.only_group_) return {*lights_.only_group_, 1};
    const float tree_share = lights_.tree_share_;
    const Mask in_tree = u < tree_share;
    GroupPick pick{0, 0};
    if (any(in_tree)) {
        const PickPack branch =
            tree_.branches(receiver.position, receiver.normal).sample(generic::reuse_sample(u, 0, tree_share));
        pick = {min(branch.index, lane_count - 1), branch.probability() * tree_share};
    }
    if (any(!in_tree)) {
        const Floats within = generic::reuse_sample(u, tree_share, 1 - tree_share);
        PickPack loose;
        for (const float end : lights_.by_loose_group_.ends) loose.pass(within, end);
        pick = {select(in_tree, pick.group, loose.index + lane_count),
                select(in_tree, pick.probability, loose.probability() * (1 - tree_share))};
    }
    return pick;
}

Floats PackedLights::group_probability(const Vec3Pack& position, const Vec3Pack& normal, Uints group) const {
    if (lights_.only_group_) return 1;
    const Mask in_tree = group < lane_count;
    const Floats loose =
        look_up(group & (lane_count - 1), [&](uint32_t i) { return lights_.by_loose_group_.probability(i); }) *
        (1 - lights_.tree_share_);
    if (!any(in_tree) || lights_.tree().size() == 0) return loose;
    return select(in_tree, tree_.branches(position, normal).probability(group) * lights_.tree_share_, loose);
}

LightSamplePack PackedLights::sample(Uints group, const AnchorPack& receiver, Floats time, Floats choice,
                                     const Vec2Pack& u, const spectral::WavelengthPack& wavelengths,
                                     Mask wanted) const {
    LightSamplePack light;
    PackedLightTree::Pick pick{0, 1};
    const Mask is_lamp = wanted && group < lane_count;
    Mask is_served;
    if (any(is_lamp)) {
        if (lights_.tree().size() > 1) pick = tree_.choose(group, receiver.position, receiver.normal, choice, is_lamp);
        light.source = look_up(pick.item, [&](uint32_t item) { return lights_.items_[item].source; });
        is_served = is_lamp && lamps_.sample(pick.item, receiver.position, u, light);
        if (wavelengths.is_spectral() && any(is_served))
            light.radiance = lamps_.spectra(pick.item, wavelengths, is_served);
    }
    if (const Mask is_sky = wanted && group == sky_group_; any(is_sky)) {
        const PackedSky::View view = sky_->sample(u);
        light.direction = select(is_sky, view.direction, light.direction);
        light.pdf = select(is_sky, view.pdf, light.pdf);
        light.radiance = select(is_sky, sky_->lifted(view.radiance, wavelengths), light.radiance);
        light.has_target = light.has_target && !is_sky;
        light.source = select(is_sky, sky_source_, light.source);
        is_served = is_served || is_sky;
    }
    (wanted && !is_served).for_each([&](uint32_t lane) {
        const Anchor from = receiver[lane];
        const LightSet::Choice chosen =
            is_lamp[lane] ? lights_.tree_item(pick.item[lane]) : lights_.choose_in(group[lane], from, choice[lane]);
        if (!is_lamp[lane]) pick.probability.set(lane, chosen.probability);
        light.source.set(lane, chosen.source);
        light.is_delta.set(lane, chosen.light->is_delta());
        light.set(lane,
                  chosen.sample(from.position, u[lane], time[lane], wavelengths[lane]).value_or(LightSample{.pdf = 0}));
    });
    light.pdf = select(wanted, light.pdf * pick.probability, 0);
    return light;
}

}  // namespace nacre
