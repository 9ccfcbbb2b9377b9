#include "integrators/guided/simd/packed_scene.h"

namespace nacre {

PackedScene::PackedScene(const Scene& whole, const Integrator::Settings& common)
    : scene(whole),
      settings(common),
      shadows(whole, common.transparent_shadows),
      surfaces(whole.geometry()),
      lamps(whole.lights()) {
    for (uint32_t shape = 0; shape < scene.geometry().items().size(); ++shape) add_shape(shape);
    // Lanes that hit nothing read the first shape's entries, even where there is no shape.
    traits_.push_back(0);
    bsdfs.add(nullptr);

    const LightSet& lights = scene.lights();
    if (lights.is_dark()) return;
    blank_cell.groups = SmallDistribution(lights.group_shares());
    for (uint32_t group = 0; group < contents_.size(); ++group)
        contents_[group] = group < lane_count ? lights.tree().only_item(group).value_or(several_lamps) : loose_lights;
    if (scene.environment_count() == 1) find_sky();
}

void PackedScene::add_shape(uint32_t shape) {
    const Material& material = scene.material_of(shape);
    const StandardForm* form = scene.nesting().is_used() ? nullptr : HasStandardForm::of(material);
    bsdfs.add(form);
    const Lobe lobes = material.typical().lobes();
    uint32_t bits = 0;
    if (scene.emission_of(shape) != nullptr) bits |= glows;
    if (form == nullptr) bits |= is_single;
    if (form != nullptr && form->texture != nullptr) bits |= is_textured | scatters | is_smooth;
    if (lobes != Lobe::none) bits |= scatters;
    if (has(lobes, Lobe::smooth)) bits |= is_smooth;
    if (has(lobes, Lobe::diffuse_reflection | Lobe::diffuse_transmission)) bits |= has_matte_lobe;
    traits_.push_back(static_cast<uint8_t>(bits));
}

void PackedScene::find_sky() {
    const LightSet& lights = scene.lights();
    for (uint32_t source = 0; source < lights.source_count(); ++source) {
        if (!lights.is_sampled(source) || lights.motion(source) != nullptr) continue;
        const auto* environment = dynamic_cast<const Environment*>(lights.parts(source)[0]);
        if (environment == nullptr || !PackedSky::serves(*environment)) continue;
        const auto group = lights.group_of(source, 0);
        if (!group || lights.probability_in_group({}, source, 0) < 1) return;
        sky.emplace(*environment);
        sky_group = *group;
        contents_[sky_group] = packed_sky;
    }
}

}  // namespace nacre
