#include "io/pbrt/reader.h"

#include <fmt/format.h>

#include <utility>

#include "core/text/words.h"
#include "io/pbrt/camera.h"
#include "io/pbrt/geometry.h"
#include "io/pbrt/lights.h"
#include "io/pbrt/materials.h"
#include "io/pbrt/parser.h"
#include "io/staging.h"

namespace nacre::pbrt {
namespace {

bool is_only_in_v3(const Directive& directive) {
    static const std::vector<std::string_view> materials =
        split("matte plastic metal glass mirror uber substrate translucent disney fourier kdsubsurface", " ");
    const auto is_old_material = [](const std::string& type) { return std::ranges::count(materials, type) > 0; };
    if (directive.name == "WorldEnd" || (directive.name == "Film" && directive.type() == "image") ||
        (directive.name == "Material" && is_old_material(directive.type())))
        return true;
    return std::ranges::any_of(directive.parameters, [&](const Parameter& parameter) {
        return parameter.type == "point" || parameter.type == "vector" || parameter.type == "color" ||
               parameter.type == "xyz" ||
               (directive.name == "MakeNamedMaterial" && parameter.name == "type" && !parameter.strings.empty() &&
                is_old_material(parameter.strings[0]));
    });
}

bool reads_uvs(const Node& node) {
    return std::ranges::any_of(
        descendants(node), [](const NodePtr& part) { return part->type == "bitmap" || part->type == "checkerboard"; });
}

bool is_tube(const Directive& shape) {
    return shape.name == "Shape" && shape.type() == "curve" && shape.text("type", "flat") != "ribbon";
}

bool has_only_geometry(const Directive& curve) {
    static const std::vector<std::string_view> names = split("P basis degree type width width0 width1 splitdepth", " ");
    return std::ranges::all_of(
        curve.parameters, [](const Parameter& parameter) { return std::ranges::count(names, parameter.name) > 0; });
}

class ShapeReader {
public:
    ShapeReader(Context& context, Media& media) : context_(context), media_(media) {}

    /// Nests what these entities draw in `parent`.
    void read(std::span<const Entity* const> entities, Node& parent) {
        while (!entities.empty()) {
            // A head of hair is a million curves in a row, which become one shape.
            const Entity& first = *entities.front();
            const auto is_alike = [&](const Entity* other) {
                return is_tube(*other->directive) && other->state == first.state &&
                       has_only_geometry(*other->directive);
            };
            const auto count = static_cast<size_t>(
                std::max<std::ptrdiff_t>(std::ranges::find_if_not(entities, is_alike) - entities.begin(), 1));
            const NodePtr node = first.directive->name == "Shape"
                                     ? shape(entities.first(count), parent.type == "shapegroup")
                                     : instance(first);
            if (node != nullptr) parent.children.push_back({"", node, node->where});
            entities = entities.subspan(count);
        }
    }

private:
    NodePtr instance(const Entity& entity) {
        const Directive& directive = *entity.directive;
        const auto object = context_.entities.objects.find(directive.type());
        if (object == context_.entities.objects.end()) directive.fail("there is no such object");
        // Exporters hide an instance by scaling it to nothing.
        if (entity.state.ctm[0].magnitude({1, 1, 1}) == Vec3d{}) return nullptr;
        NodePtr& group = groups_[directive.type()];
        if (group == nullptr) {
            group = Draft("shape", "shapegroup", directive.where).named(directive.type());
            read(object->second, *group);
        }
        Draft node = Draft("shape", "instance", directive.where).hold(group);
        return context_.place(node, entity.state.ctm);
    }

    static std::optional<Geometry> geometry_of(std::span<const Entity* const> run, bool is_textured, bool is_lamp) {
        const Directive& first = *run.front()->directive;
        if (is_tube(first)) {
            std::vector<float> points;
            for (const Entity* curve : run)
                std::ranges::copy(read_curve(*curve->directive), std::back_inserter(points));
            return Geometry{Draft("shape", "beziercurve", first.where).set_rows("points", std::move(points), 4)};
        }
        if (first.type() == "curve") return read_ribbon(first);
        if (auto quadric = read_quadric(first, is_textured, is_lamp)) return quadric;
        return read_mesh(first, is_textured);
    }

    NodePtr shape(std::span<const Entity* const> run, bool is_in_object) {
        const Entity& entity = *run.front();
        const Directive& directive = *entity.directive;
        const GraphicsState& state = entity.state;
        const Directive* light = state.area_light != nullptr ? state.area_light->directive : nullptr;
        if (is_in_object && state.ctm[0] != state.ctm[1])
            directive.fail("a shape that moves within an object is not supported by Nacre; move its ObjectInstance");
        if (light != nullptr && is_in_object)
            context_.warn(*std::exchange(light, nullptr), "as in pbrt, a lamp in an object does not shine");
        const Paint given_alpha = textures_.number(directive, "alpha", 1);
        // In version 3 only an exact 0 cuts.
        const Paint alpha = context_.is_v3() ? given_alpha.stepped(1e-6f) : given_alpha;
        if (context_.is_v3() && directive.find("shadowalpha") != nullptr) {
            const Paint shadow = textures_.number(directive, "shadowalpha", 1);
            if (shadow.texture != given_alpha.texture || shadow.colour != given_alpha.colour)
                context_.report_unsupported(directive, "a shadowalpha that is not the alpha");
        }

        std::optional<Geometry> geometry = geometry_of(run, false, light != nullptr);
        if (!geometry) {
            context_.report_unsupported(directive, "the shape '" + directive.type() + "'");
            return nullptr;
        }
        const Material material = materials_.of_shape(entity);
        const NodePtr bsdf = masked(material.bsdf, alpha);
        // The material can be told only once the shape has taken its own parameters.
        const bool lacks_uvs = geometry->node->type == "disk" ||
                               (directive.type() == "trianglemesh" && geometry->node->find("uvs") == nullptr);
        if (lacks_uvs && (reads_uvs(*bsdf) || (light != nullptr && light->find("filename") != nullptr)))
            geometry = geometry_of(run, true, light != nullptr);
        Draft& node = geometry->node.hold(bsdf);
        if (light != nullptr && material.bsdf->type == "null" && !context_.is_v3()) {
            context_.warn(*light, "as in pbrt, a lamp on an interface does not shine");
        } else if (light != nullptr && node->type == "beziercurve") {
            context_.report_unsupported(directive, "the glow of a curve");
        } else if (light != nullptr) {
            add_lamp(*geometry, *light, state.ctm[0], alpha);
        }
        if (node->type != "beziercurve") {
            add_sides(*geometry, state, material.interior);
        } else if (media_.inside(state) != media_.outside(state)) {
            context_.warn(directive, "a curve has no inside, so its media are left out");
        }
        for (const Entity* one : run) context_.finish(*one->directive);
        return context_.place(node, state.ctm, geometry->placement);
    }

    static NodePtr masked(const NodePtr& bsdf, const Paint& alpha) {
        if (alpha.texture == nullptr && alpha.colour[0] >= 1) return bsdf;
        Draft mask("bsdf", "mask", bsdf->where);
        alpha.apply_number_to(mask, "opacity");
        return mask.hold(bsdf);
    }

    void add_lamp(Geometry& geometry, const Directive& light, const Transform& ctm, const Paint& alpha) const {
        // pbrt measures a quadric before its transform, and a mesh after it.
        std::optional<double> area = geometry.area;
        if (area && !geometry.is_quadric)
            area = is_similarity(ctm, 1e-4) ? std::optional(*area * length_squared(ctm.x)) : std::nullopt;
        Draft emitter("emitter", "area", light.where);
        // With an alpha of 0 it shines, and no ray meets it.
        radiance_of(light, area, context_).times(alpha.is_black() ? Paint{1} : alpha).apply_to(emitter, "radiance");
        geometry.node.hold(emitter.set("two_sided", light.boolean("twosided", false)));
        if (alpha.is_black())
            geometry.node.set("visible_to_camera", false).set("visible_to_bounces", false).set("casts_shadows", false);
    }

    void add_sides(Geometry& geometry, const GraphicsState& state, const NodePtr& filling) {
        // Nacre's sphere is turned inside out by a mirror as pbrt's is, and once more by its placement.
        const bool turns = geometry.node->type == "sphere" || (geometry.is_quadric && state.ctm[0].mirrors());
        if (state.is_reversed != turns) geometry.node.set("flip_normals", true);
        const NodePtr outside = media_.outside(state);
        const NodePtr inside = filling != nullptr ? filling : media_.inside(state);
        if (inside != outside) geometry.node.hold(inside, "interior").hold(outside, "exterior");
    }

    Context& context_;
    Media& media_;
    Textures textures_{context_};
    Materials materials_{context_, textures_};
    std::map<std::string, NodePtr> groups_;
};

}  // namespace

SceneDescription read_scene(const std::filesystem::path& path, std::optional<int> version, Diagnostics& diagnostics) {
    const SourcePosition file{path.string()};
    SceneDescription scene{make_node("scene", "scene", file), {path.parent_path().string()}};
    if (path.has_parent_path()) scene.folders.emplace_back();
    std::deque<Directive> directives = parse(path, scene.folders, diagnostics);
    const auto telling = std::ranges::find_if(directives, is_only_in_v3);
    const Entities entities = blame(file, "", [&] {
        return gather_entities(directives, version.value_or(telling != directives.end() ? 3 : 4), diagnostics);
    });

    Context context(entities, scene.folders, diagnostics);
    context.version_name = "pbrt-v" + std::to_string(entities.version);
    if (!version && context.is_v3())
        context.version_name +=
            fmt::format(" (by the {} on line {}; --format pbrt-v4 overrides that)", telling->name, telling->where.line);
    Media media(context);
    const Draft integrator = read_integrator(context, file);
    add_to_scene(scene, integrator);
    add_to_scene(scene, read_sensor(context, media, file));
    for (const Entity* light : entities.lights) {
        if (const NodePtr node = read_light(*light, context)) add_to_scene(scene, node);
    }
    ShapeReader(context, media).read(entities.shapes, *scene.root);
    if (context.has_subsurface) {
        diagnostics.warn(integrator->where,
                         "subsurface scattering is a true walk here, so 'maxdepth' is left out, and a shape of a few "
                         "free paths is brighter than by pbrt's diffusion");
        integrator->remove("max_depth");
    }
    return scene;
}

}  // namespace nacre::pbrt
