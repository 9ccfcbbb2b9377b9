#include "app/job/scene_warnings.h"

#include <set>

#include "core/geometry/curves.h"
#include "core/geometry/triangle_mesh.h"
#include "core/scene/registry.h"

namespace nacre {
namespace {

/// Compares a highlight with the same one a quarter turn away. A model whose values are random is passed over.
bool is_anisotropic(const Material& material) {
    const Bsdf& bsdf = material.typical();
    if (!material.detail().tangents || has(bsdf.lobes(), Lobe::stochastic)) return false;
    return std::ranges::any_of(std::array{0.59f, 0.4f, -0.2f}, [&](float sine) {
        const float along = bsdf.evaluate({-0.6f, 0, 0.8f}, {sine, 0, std::sqrt(1 - sqr(sine))}, {}).f.mean();
        const float across = bsdf.evaluate({0, -0.6f, 0.8f}, {0, sine, std::sqrt(1 - sqr(sine))}, {}).f.mean();
        return std::abs(along - across) > 0.02f * std::max(along, across) + 1e-5f;
    });
}

void warn_of_missing_tangents(const Scene& scene, Diagnostics& diagnostics) {
    std::set<const Material*> seen;
    const auto& items = scene.geometry().items();
    for (uint32_t shape = 0; shape < items.size(); ++shape) {
        const auto* mesh = dynamic_cast<const TriangleMesh*>(items[shape].shape);
        const Material& material = scene.material_of(shape);
        if (const auto* curves = dynamic_cast<const Curves*>(items[shape].shape);
            curves != nullptr && !curves->has_tangents() && is_anisotropic(material)) {
            diagnostics.warn(
                scene.origin(shape).shape->where,
                "as in Mitsuba, an anisotropic material does not follow this curve; set its 'tangents' to true");
        }
        if (mesh == nullptr || !mesh->data().uvs.empty() || !mesh->data().tangents.empty() ||
            !seen.insert(&material).second || !is_anisotropic(material))
            continue;
        return diagnostics.warn(scene.origin(shape).shape->where,
                                "this mesh has no texture coordinates, so as in Mitsuba its anisotropic material turns "
                                "with the first edge of each triangle");
    }
}

void warn_of_solid_shadows(const Scene& scene, Diagnostics& diagnostics) {
    for (size_t source = 0; source < scene.lights().source_count(); ++source) {
        if (!scene.lights().parts(source)[0]->is_delta()) continue;
        return diagnostics.warn({},
                                "as under Mitsuba's 'path', a mask, a thin sheet or a medium's boundary casts a solid "
                                "shadow from a point, spot or "
                                "directional light; --integrator mis:transparent_shadows=true lets that light through");
    }
}

}  // namespace

void warn_of_surprises(const Scene& scene, const Integrator& integrator, Diagnostics& diagnostics) {
    if (const std::string warning = integrator.warning(scene); !warning.empty()) diagnostics.warn({}, warning);
    // The square of a triangle's area must fit in a float.
    if (const float radius = scene.geometry().bounds().radius(); radius > 1e9f || (radius > 0 && radius < 1e-6f))
        diagnostics.warn(
            {}, "the scene's radius is not within 1e-6 to 1e9 units, so its picture may be too dark: scale it");
    warn_of_missing_tangents(scene, diagnostics);
    if (scene.has_see_through_surfaces() && !integrator.settings().transparent_shadows)
        warn_of_solid_shadows(scene, diagnostics);
}

void warn_of_corrected_curves(const SceneDescription& description, Diagnostics& diagnostics) {
    const auto is_narrow = [](const SpectralCurve::Point& one, const SpectralCurve::Point& next) {
        return next.nanometres - one.nanometres < 1;
    };
    for (const NodePtr& node : descendants(*description.root)) {
        for (const auto& [name, value, where, recipe, array] : node->properties) {
            const auto* curve = std::get_if<SpectralCurve>(&value);
            if (curve == nullptr || curve->points.empty()) continue;
            const auto& points = curve->points;
            const bool is_short = points.front().nanometres > 400 || points.back().nanometres < 700;
            const std::vector<ParameterSummary> parameters = find_plugin(node->kind, node->type).parameters();
            const auto parameter = std::ranges::find(parameters, name, &ParameterSummary::name);
            const bool is_number = parameter != parameters.end() && parameter->type.starts_with("number");
            if ((is_short && is_number) || std::ranges::adjacent_find(points, is_narrow) != points.end())
                diagnostics.warn(where,
                                 "this render began in a release that may have read this curve wrongly, so its old and "
                                 "new samples may show different scenes");
        }
    }
}

}  // namespace nacre
