// Textures that depend on how a surface is charted.
#include "core/geometry/mesh_data.h"
#include "core/geometry/shape.h"
#include "core/sampling/warp.h"
#include "core/scene/registration.h"

namespace nacre {
namespace {

class Mapping final : public Texture {
public:
    enum class Projection { second_uvs, planar, spherical, cylindrical, solid };

    struct Settings {
        const Texture* source = nullptr;
        Projection projection = Projection::planar;
        Transform to_texture;

        void declare(Parameters& parameters) {
            parameters.add(source, "source", "another texture").required().read_spectrally();
            parameters.choice(projection, "projection",
                              "u and v are the mesh's second set; x and y; theta / pi and phi / 2 pi; or 1/2 + phi / 2 "
                              "pi and z. solid moves the point alone",
                              {"second_uvs", "planar", "spherical", "cylindrical", "solid"});
            parameters.add(to_texture, "to_texture", "acts first, on the point in the world");
        }
    };

    explicit Mapping(const Settings& settings)
        : source_(*settings.source), projection_(settings.projection), to_texture_(settings.to_texture) {}

    Spectrum colour(const Surface& surface) const override { return source_.colour(mapped(surface)); }
    float scalar(const Surface& surface) const override { return source_.scalar(mapped(surface)); }
    Spectrum spectral_colour(const Surface& surface, spectral::SpectrumType type) const override {
        return source_.spectral_colour(mapped(surface), type);
    }
    Spectrum mean() const override { return source_.mean(); }
    bool needs_uv() const override { return projection_ == Projection::solid && source_.needs_uv(); }

    /// The chain rule, with the projection's own derivatives by differences.
    Vec2 gradient(const Surface& surface) const override {
        const Surface here = mapped(surface);
        const Vec2 slope = source_.gradient(here);
        const auto along = [&](const Vec3& tangent) {
            constexpr float step = 1e-3f;
            Surface beside = surface;
            beside.position += tangent * step;
            const Vec2 change = mapped(beside).uv - here.uv;
            return (slope.x * change.x + slope.y * change.y) / step;
        };
        return {along(surface.dp_du), along(surface.dp_dv)};
    }

private:
    Surface mapped(Surface surface) const {
        const Vec3 point = to_texture_.point(surface.position);
        if (projection_ == Projection::second_uvs) {
            const Spectrum stored = surface.shape != nullptr ? surface.shape->attribute(key_, surface) : 0;
            surface.uv = {stored[0], stored[1]};
        } else if (projection_ == Projection::planar) {
            surface.uv = {point.x, point.y};
        } else if (projection_ == Projection::spherical) {
            surface.uv = {std::atan2(std::hypot(point.x, point.y), point.z) / pi, turns_of(point.y, point.x)};
        } else if (projection_ == Projection::cylindrical) {
            surface.uv = {turns_of(-point.y, -point.x), point.z};
        } else {
            surface.position = surface.local_position = point;
        }
        return surface;
    }

    const Texture& source_;
    Projection projection_;
    Affine<float> to_texture_;
    size_t key_ = attribute_key("vertex_uv");
};

class Handedness final : public Texture {
public:
    struct Settings {
        void declare(Parameters& /*parameters*/) {}
    };

    explicit Handedness(const Settings& /*settings*/) {}

    Spectrum colour(const Surface& surface) const override {
        return dot(cross(surface.dp_du, surface.dp_dv), surface.shading_normal) > 0 ? -1 : 1;
    }
    Spectrum mean() const override { return 1; }
};

const Registration<Mapping> mapping("mapping", "reads another texture at other coordinates than the surface's own");
const Registration<Handedness> handedness(
    "handedness",
    "1 where an image reads rightly from the front and -1 where it is mirrored, for an anisotropic BSDF's angles");

}  // namespace
}  // namespace nacre
