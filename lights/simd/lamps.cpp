#include "lights/simd/lamps.h"

#include <map>

#include "bsdf/edf/area_emission.h"
#include "core/geometry/outline.h"
#include "core/geometry/sphere_cone.h"
#include "lights/area_light.h"

namespace nacre {

namespace {

const AreaEmission* emission_of(const Light& light) {
    const auto* area = dynamic_cast<const AreaLight*>(&light);
    return area != nullptr ? dynamic_cast<const AreaEmission*>(&area->emission()) : nullptr;
}

}  // namespace

Lamps::Lamps(const LightSet& lights, bool is_spectral) {
    std::map<const spectral::Curve*, uint32_t> numbers;
    for (uint32_t item = 0; item < lights.tree().size(); ++item) {
        const Lamp lamp = lamp_of(lights.tree_item(item));
        lamps_.append_one(lamp);
        if (!is_spectral) continue;
        const AreaEmission* emission = emission_of(*lights.tree_item(item).light);
        const spectral::Curve* own = emission != nullptr ? emission->texture().spectral_curve() : nullptr;
        const auto [known, is_new] = numbers.try_emplace(own, static_cast<uint32_t>(illuminants_.size()));
        if (is_new) illuminants_.push_back(own != nullptr ? own : &spectral::daylight());
        spectra_.append_one({spectral::SigmoidSpectrum<Floats>::of(own != nullptr ? 1 : lamp.radiance,
                                                                   spectral::SpectrumType::unbounded),
                             known->second});
    }
}

SpectrumPack Lamps::spectra(Uints item, const spectral::WavelengthPack& wavelengths, Mask served) const {
    const TintedIlluminant lamp = spectra_[item];
    SpectrumPack light;
    for_each_distinct(lamp.illuminant, served, [&](uint32_t illuminant, Mask lanes) {
        light = select(lanes, wavelengths(*illuminants_[illuminant]), light);
    });
    return max(light * lamp.tint.at(wavelengths.nanometres), 0);
}

Lamps::Lamp Lamps::lamp_of(const LightSet::Choice& choice) {
    const auto* light = dynamic_cast<const AreaLight*>(choice.light);
    if (light == nullptr || light->is_delta() || light->is_sampled_by_area()) return {};
    const Shape& shape = light->shape();
    const auto* outlined = dynamic_cast<const Outlined*>(&shape);
    const AreaEmission* emission = emission_of(*light);
    const auto outline = outlined != nullptr ? outlined->outline(choice.part) : std::nullopt;
    if (!outline || emission == nullptr || !emission->is_constant()) return {};

    Surface point;
    shape.sample_area(choice.part, {0.4f, 0.5f}, {}, point);
    float clearance = 2 * point.clearance;
    if (outline->kind == Outline::Kind::sphere || outline->kind == Outline::Kind::disk) {
        // The shape finds its points in double precision, and a pack in single.
        const Vec3 size = 4 * abs(outline->origin) + 16 * (abs(outline->first_edge) + abs(outline->second_edge));
        clearance = unit_roundoff * (size.x + size.y + size.z + 32 * std::sqrt(outline->radius_squared));
    } else if (std::min(shape.normals(choice.part).cos_angle, std::abs(dot(point.normal, point.shading_normal))) <
               1 - 1e-5f) {
        // Its shading normals decide where it shines.
        return {};
    }
    return {Vec3Pack(outline->origin),
            outline->radius_squared,
            Vec3Pack(outline->first_edge),
            static_cast<uint32_t>(outline->kind),
            Vec3Pack(outline->second_edge),
            clearance,
            Vec3Pack(facing(point.normal, point.shading_normal)),
            shape.area(choice.part),
            SpectrumPack(emission->colour(point)),
            emission->is_two_sided() ? 1 : 0};
}

Mask Lamps::sample(Uints item, const Vec3Pack& from, const Vec2Pack& u, LightSamplePack& sample) const {
    const Lamp lamp = lamps_[item];
    const auto is = [&](Outline::Kind kind) { return lamp.kind == static_cast<uint32_t>(kind); };
    const Mask is_triangle = is(Outline::Kind::triangle);
    const Mask is_sphere = is(Outline::Kind::sphere);
    const Mask is_disk = is(Outline::Kind::disk);
    const Vec3Pack offset =
        from - (lamp.origin + (lamp.first_edge + lamp.second_edge) * select(is_triangle, 1.f / 3, Floats(0.5f)));

    Vec2Pack weights = select(is_triangle, generic::sample_triangle<Floats>(u), u);
    if (any(is_disk)) weights = select(is_disk, generic::sample_disk<Floats>(u), weights);
    AnchorPack& target = sample.target;
    target = {lamp.origin + (lamp.first_edge * weights.x + lamp.second_edge * weights.y), lamp.clearance, lamp.normal};
    Floats pdf = 0;
    if (any(!is_sphere)) {
        const Vec3Pack span = target.position - from;
        const Mask shines = lamp.is_two_sided != 0 || dot(span, lamp.normal) < 0;
        pdf = select(shines, generic::per_solid_angle(1 / lamp.area, span, lamp.normal), 0);
    }
    if (any(is_sphere)) {
        const generic::SphereCone cone(offset, lamp.radius_squared);
        const Vec3Pack normal = cone.sample_normal(u);
        target.position = select(is_sphere, lamp.origin + normal * sqrt(lamp.radius_squared), target.position);
        target.normal = select(is_sphere, normal, target.normal);
        pdf = select(is_sphere, cone.pdf(), pdf);
    }
    sample.direction = normalize(target.position - from);
    sample.pdf = select(pdf < infinity, pdf, 0);
    sample.radiance = lamp.radiance;
    sample.has_target = true;
    // A point behind a flat lamp gets nothing from it, however near it is.
    const Mask is_behind = !is_sphere && lamp.is_two_sided == 0 && dot(offset, lamp.normal) < 0;
    return is_behind || length_squared(offset) > sqr(Shape::radii_to_look_small) * lamp.radius_squared;
}

}  // namespace nacre
