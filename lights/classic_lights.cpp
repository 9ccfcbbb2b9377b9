// The lights of Utah's course, which have no physical counterpart.

#include "core/scene/registration.h"
#include "core/texture/texture.h"
#include "lights/distant_light.h"

namespace nacre {
namespace {

class ClassicBulb final : public Light {
public:
    struct Settings {
        Spectrum intensity = 1;
        Vec3d position;
        float radius = 0;
        bool inverse_square = false;

        void declare(Parameters& parameters) {
            parameters.add(intensity, "intensity", "the irradiance that it gives", at_least(0)).emission();
            parameters.add(position, "position", "of its centre");
            parameters.add(radius, "radius", "softens its shadows; no ray sees it", at_least(0));
            parameters.add(inverse_square, "inverse_square", "lets it fall off as light does");
        }
    };

    explicit ClassicBulb(const Settings& settings) : Light(true), settings_(settings), centre_(settings.position) {}

    std::optional<LightSample> sample(const Vec3& from, Vec2 u) const override {
        const auto [x, y] = sample_disk(u) * settings_.radius;
        const Vec3 point = centre_ + Frame::around(normalize_or(centre_ - from, {0, 0, 1})).to_world({x, y, 0});
        const float squared = length_squared(point - from);
        if (squared == 0) return std::nullopt;
        const Vec3 direction = (point - from) / std::sqrt(squared);
        return LightSample{direction, 1, settings_.intensity / (settings_.inverse_square ? squared : 1),
                           Anchor{point, direction, 4 * unit_roundoff * max_component(abs(point))}};
    }

    std::optional<EmittedRay> sample_emission(Vec2, Vec2, const Bounds&) const override { return std::nullopt; }
    EmissionPdf emission_pdf(const Surface*, const Vec3&, const Bounds&) const override { return {0, 0}; }

    float power(const Bounds& world) const override {
        return 4 * pi * settings_.intensity.mean() *
               (settings_.inverse_square ? 1 : length_squared(world.centre() - centre_) + sqr(world.radius()) / 4);
    }

    std::optional<LightBounds> bounds() const override {
        const Vec3 reach = Vec3{1, 1, 1} * settings_.radius;
        return LightBounds{{centre_ - reach, centre_ + reach}, {}, 1};
    }

private:
    Settings settings_;
    Vec3 centre_;
};

/// It is never sampled, so under whitted it shows in mirrors and lights nothing.
class ClassicSky final : public Environment {
public:
    struct Settings : Environment::Settings {
        const Texture* radiance = nullptr;

        void declare(Parameters& parameters) {
            parameters
                .add(radiance, "radiance", "with +z at the centre of the unit square, and -z round its edge",
                     at_least(0))
                .required()
                .emission();
            Environment::Settings::declare(parameters);
        }
    };

    explicit ClassicSky(const Settings& settings) : Environment(settings), radiance_(*settings.radiance) {}

    Arrival look(const Vec3& direction) const override {
        const float outwards = 0.5f - std::asin(std::clamp(direction.z, -1.f, 1.f)) * inv_pi;
        const float scale = outwards / (2 * std::max(std::abs(direction.x) + std::abs(direction.y), 1e-20f));
        Surface point;
        point.uv = {0.5f + scale * (direction.x - direction.y), 0.5f + scale * (direction.x + direction.y)};
        return {max(radiance_.colour(point), 0), 0};
    }

    std::optional<LightSample> sample(const Vec3& /*from*/, Vec2 /*u*/) const override { return std::nullopt; }
    float power(const Bounds& /*world*/) const override { return 0; }

private:
    const Texture& radiance_;
};

const Registration<ClassicBulb> bulb("classicbulb", "a point light that need not fall off; not physical",
                                     {.physical = false});
const Registration<ClassicSky> sky("classicsky", "surroundings that only scattered rays find", {.physical = false});

}  // namespace
}  // namespace nacre
