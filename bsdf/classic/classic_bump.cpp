// The ways in which METU's course perturbs a normal. They work in the object's space, whatever that does to slopes.

#include "bsdf/wrappers/tilted_material.h"
#include "core/texture/texture.h"

namespace nacre {
namespace {

enum class Method { texels, solid, normals };

class ClassicBump final : public TiltedMaterial {
public:
    struct Settings : TiltedMaterial::Settings {
        Nodes texture;
        Method method = Method::texels;
        float scale = 1;
        Transform object_to_world;

        void declare(Parameters& parameters) {
            options = {false, false};
            parameters.nested(texture, Texture::kind, "the height or the normals", {1, 1});
            parameters.choice(method, "method",
                              "differences between texels, the gradient in space, or normals along unit tangents",
                              {"texels", "solid", "normals"});
            parameters.add(scale, "scale", "multiplies the height");
            parameters.add(object_to_world, "object_to_world", "leads out of the space in which it works");
            TiltedMaterial::Settings::declare(parameters);
        }
    };

    ClassicBump(const Settings& settings, Builder& builder)
        : TiltedMaterial(settings, builder),
          texture_(builder.build<Texture>(*settings.texture[0])),
          method_(settings.method),
          scale_(settings.scale),
          to_world_(settings.object_to_world),
          to_object_(settings.object_to_world.inverse()) {
        if (!is_invertible(settings.object_to_world)) throw InputError("its object_to_world flattens space");
    }

private:
    Vec3 normal(const Surface& surface) const override {
        const Vec3 n = normalize(to_world_.transposed(surface.shading_normal));
        return frame(surface).to_local(to_object_.transposed(
            tilt(surface, n, to_object_.vector(surface.dp_du), to_object_.vector(surface.dp_dv))));
    }

    Vec3 tilt(const Surface& surface, const Vec3& n, const Vec3& along_u, const Vec3& along_v) const {
        const Spectrum here = texture_.colour(surface);
        const auto rise = [&](Vec2 uv, const Vec3& shift) {
            Surface near = surface;
            near.uv = near.uv + uv;
            near.local_position += shift;
            return (texture_.colour(near) - here).mean() * scale_;
        };
        if (method_ == Method::normals) {
            const Spectrum m = 2 * here - 1;
            return normalize_or(along_u, {}) * m[0] + normalize_or(along_v, {}) * m[1] + n * m[2];
        }
        if (method_ == Method::texels) {
            const Vec2 texel = texture_.texel_size();
            return facing(cross(along_v + n * rise({0, texel.y}, {}), along_u + n * rise({texel.x, 0}, {})), n);
        }
        constexpr float step = 1e-3f;
        const Vec3 gradient = Vec3{rise({}, {step, 0, 0}), rise({}, {0, step, 0}), rise({}, {0, 0, step})} / step;
        return n - (gradient - n * dot(gradient, n));
    }

    const Texture& texture_;
    Method method_;
    float scale_;
    Affine<float> to_world_;
    Affine<float> to_object_;
};

const Registration<ClassicBump> registration(
    "classicbump", "tilts another BSDF as course ray tracers do",
    {.reciprocal = false, .conserving = false, .isotropic = false, .physical = false});

}  // namespace
}  // namespace nacre
