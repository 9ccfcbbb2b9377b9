#include <mutex>

#include "core/geometry/box_tree.h"
#include "core/scene/registration.h"
#include "integrators/views/surface_view.h"

namespace nacre {
namespace {

class Hierarchy final : public SurfaceView {
public:
    struct Settings : Integrator::Settings {
        int depth = 6;

        void declare(Parameters& parameters) {
            parameters.add(depth, "depth", "of the boxes; 0 is the one round the whole scene", {0, 64});
            Integrator::Settings::declare(parameters);
        }
    };

    explicit Hierarchy(const Settings& hierarchy) : SurfaceView(hierarchy), depth_(hierarchy.depth) {}

    Spectrum radiance(const Ray& ray, RayContext& context) const override {
        const Arrival hit = context.trace(ray, context.first_interior());
        const BoxTree& tree = tree_of(context.scene());
        // Edges that lie on a surface are still drawn.
        Ray visible = ray;
        if (hit.bsdf) visible.reach = 1.01f * length(hit.surface.position - ray.origin);
        Spectrum colour = hit.bsdf ? 0.03f + 0.2f * std::abs(dot(ray.direction, hit.surface.shading_normal)) : 0;
        if (!tree.nodes.empty()) draw(tree, 0, line_angle(context.scene().camera()), visible, colour);
        return colour;
    }

    std::string_view tone_map() const override { return "srgb"; }

private:
    const BoxTree& tree_of(const Scene& scene) const {
        std::call_once(built_, [&] { tree_ = BoxTree::over(scene.geometry().boxes(), depth_); });
        return tree_;
    }

    /// A line's width, as that at the camera and its growth with distance: a pixel's.
    static Vec2 line_angle(const Camera& camera) {
        const Vec2 centre{0.5f, 0.5f};
        const Ray first = camera.ray(centre, centre);
        const Ray second = camera.ray(centre + Vec2{1 / static_cast<float>(camera.film().layout().width), 0}, centre);
        return {length(first.origin - second.origin), length(first.direction - second.direction)};
    }

    static bool is_on_edge(const Bounds& box, const Vec3& point, float width) {
        const Vec3 inset = min(point - box.lower, box.upper - point);
        return static_cast<int>(inset.x < width) + static_cast<int>(inset.y < width) +
                   static_cast<int>(inset.z < width) >=
               2;
    }

    /// Shortens the ray to the nearest edge so far, and takes that box's colour.
    static void draw(const BoxTree& tree, uint32_t index, Vec2 line, Ray& ray, Spectrum& colour) {
        const auto& [box, children] = tree.nodes[index];
        const auto distances = [&](const Vec3& corner) {
            const Vec3 span = corner - ray.origin;
            return Vec3{span.x / ray.direction.x, span.y / ray.direction.y, span.z / ray.direction.z};
        };
        const float entry = max_component(min(distances(box.lower), distances(box.upper)));
        const float exit = -max_component(-max(distances(box.lower), distances(box.upper)));
        if (!(entry <= exit && exit > 0 && entry < ray.reach)) return;

        if (children[0] != 0) {
            for (const uint32_t child : children) draw(tree, child, line, ray, colour);
            return;
        }
        for (const float distance : {entry, exit}) {
            if (distance <= 0 || distance >= ray.reach ||
                !is_on_edge(box, ray.at(distance), line.x + line.y * distance))
                continue;
            ray.reach = distance;
            colour = Spectrum::generate(
                [&](int channel) { return 0.1f + 0.9f * sqr(bits_to_unit(combine_keys(index, channel))); });
        }
    }

    int depth_;
    mutable std::once_flag built_;
    mutable BoxTree tree_;
};

const Registration<Hierarchy> registration("bvh", "the boxes at one depth of a binary hierarchy over the scene");

}  // namespace
}  // namespace nacre
