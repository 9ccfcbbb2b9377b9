#include "integrators/wavefront/packed_scene.h"

#include <algorithm>
#include <unordered_map>

#include "bsdf/edf/area_emission.h"
#include "core/geometry/triangle_mesh.h"

namespace nacre::wavefront {

PackedScene::PackedScene(const Scene& whole, const PathRules& path_rules, Glints glints)
    : scene(whole),
      rules(path_rules),
      shadows(whole, rules.transparent_shadows),
      surfaces(whole.geometry()),
      lights(whole.lights(), whole.is_spectral()) {
    bind_media();
    std::unordered_map<const PackedMaterial*, uint32_t> numbers{{nullptr, 0}};
    for (uint32_t shape = 0; shape < scene.geometry().items().size(); ++shape) {
        const uint32_t flags = flags_of(shape);
        if ((flags & emits) != 0 && !emits_evenly(shape)) has_even_lamps = false;
        const bool has_room = materials_.size() < size_t{1} << (32 - material_shift);
        const PackedMaterial* packed =
            (flags & is_scalar) == 0 && has_room ? PackedMaterial::of(scene.material_of(shape)) : nullptr;
        const auto [known, is_new] = numbers.try_emplace(packed, static_cast<uint32_t>(materials_.size()));
        if (is_new) materials_.push_back(packed);
        bindings_.push_back(packed != nullptr ? flags | (known->second << material_shift) : flags | is_scalar);
    }
    // With several light samples, the order of a split path's shadow rays would depend on the packs that it fell into.
    if (glints == Glints::split_off && lights.sky() != nullptr && rules.light_samples <= 1) mark_glints();
    bindings_.push_back(0);
    size_t parts = scene.geometry().contents().placements.size();
    for (const Accelerator::Item& item : scene.geometry().items()) parts += item.shape->part_count();
    has_cheap_rays =
        parts < 2000 &&
        std::ranges::none_of(
            bindings_, [](uint32_t binding) { return (binding & (scatters | is_scalar)) == (scatters | is_scalar); });
    camera_sees_sky = lights.sky() != nullptr && scene.shows_sky() && !scene.shows_background();
}

void PackedScene::mark_glints() {
    for (uint32_t shape = 0; shape < bindings_.size(); ++shape) {
        const Lobe lobes = scene.material_of(shape).typical().lobes();
        if ((bindings_[shape] & is_scalar) == 0 && has(lobes, Lobe::delta_reflection) &&
            lobes != Lobe::delta_reflection)
            bindings_[shape] |= may_glint;
    }
}

void PackedScene::bind_media() {
    if (scene.media().empty()) return;
    const std::set<const Medium*> lit = media_that_lights_reach();
    std::map<const media::PhaseFunction*, uint32_t> numbers;
    for (const auto& [medium, node] : scene.media()) {
        const auto [known, is_new] = numbers.try_emplace(&medium->phase(), static_cast<uint32_t>(materials_.size()));
        if (is_new) materials_.push_back(&phases_.emplace_back(medium->phase()));
        medium_bindings_[medium] = is_medium | scatters | has_smooth_lobe | has_diffuse_lobe |
                                   (lit.contains(medium) ? 0u : is_sealed) | (known->second << material_shift);
    }
}

/// A wrong guess costs only noise, except with a delta light, which nothing but a light sample can find.
std::set<const Medium*> PackedScene::media_that_lights_reach() const {
    std::set<const Medium*> lit{scene.camera().medium()};
    for (uint32_t shape = 0; shape < scene.geometry().items().size(); ++shape) {
        const Nesting::Volume& volume = scene.nesting().volume(shape);
        if (rules.transparent_shadows && has(scene.material_of(shape).typical().lobes(), Lobe::pass_through))
            lit.insert(volume.interior);
        lit.insert(volume.exterior);
    }
    for (size_t source = 0; source < scene.lights().source_count(); ++source) {
        const Light& light = *scene.lights().parts(source)[0];
        if (light.is_delta()) {
            for (const Scene::UsedMedium& used : scene.media()) lit.insert(used.medium);
            break;
        }
        if (const auto bounds = light.bounds()) lit.insert(scene.nesting().at(bounds->box.centre(), 0).medium());
    }
    return lit;
}

/// A lamp's front is that of its shading normal, so a smooth-shaded one goes dark short of its true horizon.
bool PackedScene::emits_evenly(uint32_t shape) const {
    if (dynamic_cast<const AreaEmission*>(scene.emission_of(shape)) == nullptr) return false;
    const auto* mesh = dynamic_cast<const TriangleMesh*>(scene.geometry().items()[shape].shape);
    if (mesh == nullptr || mesh->data().normals.empty() || scene.emission_of(shape)->is_two_sided()) return true;
    const MeshData& data = mesh->data();
    return std::ranges::all_of(data.triangles, [&](const Triangle& triangle) {
        const Vec3 origin = data.positions[triangle[0]];
        const Vec3 face = cross(data.positions[triangle[1]] - origin, data.positions[triangle[2]] - origin);
        return std::ranges::all_of(triangle, [&](uint32_t corner) {
            return length(cross(data.normals[corner], face)) <= 0.01f * length(face);
        });
    });
}

uint32_t PackedScene::flags_of(uint32_t shape) const {
    const Accelerator::Item& item = scene.geometry().items()[shape];
    const Material& material = scene.material_of(shape);
    const Lobe lobes = material.typical().lobes();
    const auto* mesh = dynamic_cast<const TriangleMesh*>(item.shape);
    // A priority decides a hit's indices, and a repair where its rays start. Packs know of neither.
    const bool has_priority = item.shape->settings().has_priority;
    const auto flag = [](Binding bit, bool holds) { return holds ? uint32_t{bit} : 0u; };
    return flag(emits, scene.emission_of(shape) != nullptr) | flag(scatters, lobes != Lobe::none || has_priority) |
           flag(has_smooth_lobe, has(lobes, Lobe::smooth)) |
           flag(has_diffuse_lobe, has(lobes, Lobe::diffuse_reflection | Lobe::diffuse_transmission)) |
           flag(is_stochastic, has(lobes, Lobe::stochastic)) |
           flag(is_scalar, has_priority || rules.uniform_sampling || (mesh != nullptr && mesh->repairs_normals())) |
           flag(may_be_crossed, item.is_crossable && shadows.is_needed()) |
           flag(is_boundary, scene.nesting().is_boundary(shape)) | flag(needs_uv, material.detail().uv) |
           flag(needs_tangents, material.detail().tangents) | flag(disperses, scene.disperses(shape));
}

}  // namespace nacre::wavefront
