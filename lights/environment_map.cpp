#include "core/geometry/motion.h"
#include "core/scene/registration.h"
#include "lights/distant_light.h"
#include "lights/sky_map_formulas.h"

namespace nacre {
namespace {

/// A latitude-longitude image laid out as in Mitsuba: +y is up, columns are centred on their texels, and the first and
/// last rows lie on the poles. It is sampled by the cells between four texels, which
/// hold all of the light that interpolation spreads, so that the edge of a sun gives no fireflies.
class EnvironmentMap final : public Environment, public HasSkyMap {
public:
    struct Settings : Environment::Settings {
        std::string_view filename;
        float scale = 1;
        Spectrum tint = 1;
        float gamma = 0;
        bool mis_compensation = true;
        Transform to_world;
        Nodes keyframes;

        void declare(Parameters& parameters) {
            parameters.add(filename, "filename", "a latitude-longitude image, with +y up and +z at its centre")
                .required();
            parameters.add(scale, "scale", "multiplies it", at_least(0));
            parameters.add(tint, "tint", "multiplies each channel", at_least(0));
            parameters.add(gamma, "gamma", "as of a bitmap", {-1, 10});
            parameters.add(to_world, "to_world", "turns or stretches it");
            declare_keyframes(parameters, keyframes);
            parameters.add(mis_compensation, "mis_compensation",
                           "leaves most of what is dimmer than its mean to the BSDF's samples");
            Environment::Settings::declare(parameters);
        }
    };

    EnvironmentMap(const Settings& settings, Builder& builder) : Environment(settings) {
        const auto image = builder.assets().image(settings.filename);
        map_.picture = settings.gamma == 0 ? decode(*image) : decode(with_gamma(*image, settings.gamma));
        if (!is_invertible(settings.to_world)) throw InputError("its to_world flattens space");
        const Transform& turn = settings.to_world;
        const Frame around_up = Frame::along(Vec3(normalize(turn.y)), Vec3(turn.x));
        map_.frame = {around_up.s, around_up.n, facing(around_up.t, Vec3(turn.z))};
        if (!is_similarity(turn, 1e-2)) {
            builder.diagnostics().warn({},
                                       "the envmap's to_world stretches it, which Mitsuba renders in a way of its own");
            Transform stretch =
                Transform{Vec3d(map_.frame.s), Vec3d(map_.frame.t), Vec3d(map_.frame.n), {}}.inverse() * turn;
            stretch = stretch * scaling(Vec3d{1, 1, 1} / std::cbrt(stretch.determinant()));
            map_.stretch = {Affine<float>(stretch), Affine<float>(stretch.inverse())};
        }

        for (Spectrum& texel : map_.picture.pixels) texel = max(texel, 0) * settings.scale * settings.tint;
        map_.rows_of_cells = std::max(map_.picture.height - 1, 1);
        map_.cell_extent =
            2 * sqr(pi) / (static_cast<float>(map_.picture.width) * static_cast<float>(map_.rows_of_cells));
        const auto tabulate = [&](float subtracted) {
            map_.cells = GridDistribution(map_.picture.width, map_.rows_of_cells, [&](int column, int row) {
                const Point centre =
                    Point::at(map_, {static_cast<float>(column) + 0.5f, static_cast<float>(row) + 0.5f});
                const float radiance = centre.radiance(map_).mean();
                // Karlík et al. 2019. A share stays, for the integrators that have only light samples.
                return std::max(radiance - subtracted, radiance / 8) * centre.sin_theta * centre.spread;
            });
        };
        tabulate(0);
        integral_ = static_cast<float>(map_.cells.total()) * map_.cell_extent;
        if (settings.mis_compensation) tabulate(integral_ / (4 * pi));
    }

    Arrival look(const Vec3& direction) const override {
        const Point point = Point::towards(map_, direction);
        const float probability =
            map_.cells.probability(static_cast<int>(point.column(map_)), static_cast<int>(point.row(map_)));
        return {point.radiance(map_), point.pdf(map_, probability)};
    }

    std::optional<LightSample> sample(const Vec3& /*from*/, Vec2 u) const override {
        const auto [position, probability] = map_.cells.sample(u);
        const Point point = Point::at(map_, position);
        if (!(point.sin_theta > 0)) return std::nullopt;
        return std::optional<LightSample>(std::in_place, point.direction, point.pdf(map_, probability),
                                          point.radiance(map_));
    }

    float power(const Bounds& world) const override { return cross_section(world) * integral_; }

private:
    using Point = generic::SkyPoint<float>;

    /// This is the radiance integrated over the sphere.
    float integral_;
};

const Registration<EnvironmentMap> registration("envmap", "an image of the surroundings");

}  // namespace
}  // namespace nacre
