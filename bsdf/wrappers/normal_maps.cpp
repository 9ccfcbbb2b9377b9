// Mitsuba's two ways to perturb the normal.
#include "bsdf/wrappers/tilted_material.h"
#include "core/texture/texture.h"

namespace nacre {
namespace {

class NormalMap final : public TiltedMaterial {
public:
    struct Settings : TiltedMaterial::Settings {
        const Texture* normalmap = nullptr;

        void declare(Parameters& parameters) {
            parameters.add(normalmap, "normalmap", "(normal + 1) / 2 in tangent space; a bitmap needs raw").required();
            TiltedMaterial::Settings::declare(parameters);
        }
    };

    NormalMap(const Settings& settings, Builder& builder)
        : TiltedMaterial(settings, builder), map_(*settings.normalmap) {}

private:
    Vec3 normal(const Surface& surface) const override {
        const Spectrum encoded = 2 * map_.colour(surface) - 1;
        return {encoded[0], encoded[1], encoded[2]};
    }

    const Texture& map_;
};

class BumpMap final : public TiltedMaterial {
public:
    struct Settings : TiltedMaterial::Settings {
        Nodes height;
        float scale = 1;

        void declare(Parameters& parameters) {
            parameters.nested(height, Texture::kind, "the height, in world units", {1, 1});
            parameters.add(scale, "scale", "multiplies the height").constant();
            TiltedMaterial::Settings::declare(parameters);
        }
    };

    BumpMap(const Settings& settings, Builder& builder)
        : TiltedMaterial(settings, builder),
          height_(builder.build<Texture>(*settings.height[0])),
          scale_(settings.scale) {}

private:
    Vec3 normal(const Surface& surface) const override {
        const Frame local = frame(surface);
        const Vec2 rise = height_.gradient(surface) * scale_;
        const Vec3 along_u{dot(surface.dp_du, local.s), dot(surface.dp_du, local.t), rise.x};
        const Vec3 along_v{dot(surface.dp_dv, local.s), dot(surface.dp_dv, local.t), rise.y};
        return facing(cross(along_u, along_v), {0, 0, 1});
    }

    const Texture& height_;
    float scale_;
};

const Registration<NormalMap> normal_map("normalmap", "tilts another BSDF by a texture of normals",
                                         TiltedMaterial::traits);
const Registration<BumpMap> bump_map("bumpmap", "tilts another BSDF by the slope of a texture", TiltedMaterial::traits);

}  // namespace
}  // namespace nacre
