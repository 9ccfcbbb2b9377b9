#include <fmt/format.h>

#include "core/geometry/motion.h"
#include "core/sampling/equal_area.h"
#include "core/sampling/grid_distribution.h"
#include "core/scene/registration.h"
#include "core/texture/image.h"
#include "lights/distant_light.h"

namespace nacre {
namespace {

class EqualAreaMap final : public Environment {
public:
    struct Settings : Environment::Settings {
        std::string_view filename;
        float scale = 1;
        Transform to_world;
        Nodes keyframes;

        void declare(Parameters& parameters) {
            parameters.add(filename, "filename", "a square image with +z at its centre, +x to the right and +y down")
                .required();
            parameters.add(scale, "scale", "multiplies it", at_least(0));
            parameters.add(to_world, "to_world", "turns or mirrors it");
            declare_keyframes(parameters, keyframes);
            Environment::Settings::declare(parameters);
        }
    };

    EqualAreaMap(const Settings& settings, Builder& builder)
        : Environment(settings),
          picture_(decode(*builder.assets().image(settings.filename))),
          frame_(frame_of(settings.to_world)) {
        if (picture_.width != picture_.height)
            throw InputError(
                fmt::format("its image is {}x{}, and should be an equal-area square; one of latitude and longitude "
                            "needs an 'envmap'",
                            picture_.width, picture_.height));

        for (Spectrum& texel : picture_.pixels) texel = max(texel, 0) * settings.scale;
        cells_ =
            GridDistribution(picture_.width, picture_.height, [&](int x, int y) { return picture_.at(x, y).mean(); });
    }

    Arrival look(const Vec3& direction) const override {
        const auto [x, y] = texel_of(equal_area_sphere_to_square(frame_.to_local(direction)) * size());
        return {picture_.at(x, y), cells_.probability(x, y) / texel_solid_angle()};
    }

    std::optional<LightSample> sample(const Vec3& /*from*/, Vec2 u) const override {
        const auto [point, probability] = cells_.sample(u);
        if (!(probability > 0)) return std::nullopt;
        const auto [x, y] = texel_of(point);
        return LightSample{frame_.to_world(equal_area_square_to_sphere(point * (1 / size()))),
                           probability / texel_solid_angle(), picture_.at(x, y)};
    }

    float power(const Bounds& world) const override {
        return cross_section(world) * static_cast<float>(cells_.total()) * texel_solid_angle();
    }

private:
    float size() const { return static_cast<float>(picture_.width); }
    float texel_solid_angle() const { return 4 * pi / sqr(size()); }
    std::pair<int, int> texel_of(Vec2 point) const {
        return {static_cast<int>(generic::clamp(point.x, 0, size() - 1)),
                static_cast<int>(generic::clamp(point.y, 0, size() - 1))};
    }

    Picture picture_;
    Frame frame_;
    GridDistribution cells_;
};

const Registration<EqualAreaMap> registration("equalareamap",
                                              "an image of the surroundings as in pbrt-v4, read at the nearest texel");

}  // namespace
}  // namespace nacre
