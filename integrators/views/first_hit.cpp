// Views of the first surface that each camera ray meets, past cut-outs. The background is black.
#include "core/scene/registration.h"
#include "integrators/views/surface_view.h"

namespace nacre {
namespace {

using View = Spectrum (*)(const Ray&, const Arrival&, RayContext&);

bool is_crossed(const Scattering& bsdf, RayContext& context) {
    return has(bsdf.lobes(), Lobe::pass_through) && context.draw().third < bsdf.transparency().mean();
}

template <View Show>
class FirstHit final : public SurfaceView {
public:
    using SurfaceView::SurfaceView;

    Spectrum radiance(const Ray& ray, RayContext& context) const override {
        Arrival hit = context.trace(ray, context.first_interior());
        while (hit.bsdf && is_crossed(*hit.bsdf, context))
            hit = context.trace(hit.surface.ray_towards(ray.direction, ray.time, ray.kind),
                                context.interior_towards(hit, ray.direction));
        return hit.bsdf ? Show(ray, hit, context) : 0;
    }

    std::string_view tone_map() const override { return "srgb"; }
};

Spectrum show_normal(const Ray&, const Arrival& hit, RayContext&) {
    const auto [x, y, z] = hit.surface.shading_normal;
    return {x, y, z};
}

Spectrum show_encoded_normal(const Ray& ray, const Arrival& hit, RayContext& context) {
    return (show_normal(ray, hit, context) + 1) / 2;
}

Spectrum show_albedo(const Ray&, const Arrival& hit, RayContext& context) {
    const Sample4 u = context.draw();
    const auto sample = hit.bsdf->sample({u.pair, u.third});
    if (!sample || sample->lobe == Lobe::pass_through) return 0;
    return sample->weight * (sqr(sample->eta) / (1 - hit.bsdf->transparency().mean()));
}

Spectrum show_depth(const Ray& ray, const Arrival& hit, RayContext& context) {
    return length(hit.surface.position - ray.origin) + context.scene().camera().clipped_length(ray);
}

const Registration<FirstHit<show_normal>> signed_normals("signed_normals", "the shading normal in world space");
const Registration<FirstHit<show_encoded_normal>> normals("normals",
                                                          "the shading normal in world space, as (n + 1) / 2");
const Registration<FirstHit<show_albedo>> albedo("albedo", "the share of light that the surface scatters");
const Registration<FirstHit<show_depth>> depth("depth", "the distance from the camera");

}  // namespace
}  // namespace nacre
