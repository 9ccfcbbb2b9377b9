#include <array>

#include "core/geometry/motion.h"
#include "core/scene/registration.h"
#include "lights/distant_light.h"
#include "lights/sky_map.h"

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
        bool mis_compensation = true;
        Transform to_world;
        Nodes keyframes;

        void declare(Parameters& parameters) {
            parameters.add(filename, "filename", "a latitude-longitude image, with +y up and +z at its centre")
                .required();
            parameters.add(scale, "scale", "multiplies it", at_least(0));
            parameters.add(to_world, "to_world", "turns it");
            declare_keyframes(parameters, keyframes);
            parameters.add(mis_compensation, "mis_compensation",
                           "leaves most of what is dimmer than its mean to the BSDF's samples");
            Environment::Settings::declare(parameters);
        }
    };

    EnvironmentMap(const Settings& settings, Builder& builder) : Environment(settings) {
        map_.picture = decode(*builder.assets().image(settings.filename));
        if (!is_invertible(settings.to_world) || !is_similarity(settings.to_world, 1e-2)) {
            throw InputError("its to_world may turn and mirror it, but not stretch it");
        }
        const Transform& turn = settings.to_world;
        const Frame around_up = Frame::along(Vec3(normalize(turn.y)), Vec3(turn.x));
        map_.frame = {around_up.s, around_up.n, facing(around_up.t, Vec3(turn.z))};

        for (Spectrum& texel : map_.picture.pixels) texel = max(texel, 0) * settings.scale;
        map_.rows_of_cells = std::max(map_.picture.height - 1, 1);
        map_.cell_extent =
            2 * sqr(pi) / (static_cast<float>(map_.picture.width) * static_cast<float>(map_.rows_of_cells));
        const auto tabulate = [&](float subtracted) {
            map_.cells = GridDistribution(map_.picture.width, map_.rows_of_cells, [&](int column, int row) {
                const Vec2 centre{static_cast<float>(column) + 0.5f, static_cast<float>(row) + 0.5f};
                const float radiance = radiance_at(centre).mean();
                // Karlík et al. 2019. A share stays, for the integrators that have only light samples.
                return std::max(radiance - subtracted, radiance / 8) * polar_angle(centre).sin;
            });
        };
        tabulate(0);
        integral_ = static_cast<float>(map_.cells.total()) * map_.cell_extent;
        if (settings.mis_compensation) tabulate(integral_ / (4 * pi));
    }

    Arrival look(const Vec3& direction) const override {
        const auto [point, sin_theta] = point_of(direction);
        const auto [column, row] = cell_of(point);
        return {radiance_at(point),
                sin_theta > 0 ? map_.cells.probability(column, row) / (map_.cell_extent * sin_theta) : 0};
    }

    std::optional<LightSample> sample(const Vec3& /*from*/, Vec2 u) const override {
        const auto [point, probability] = map_.cells.sample(u);
        const SinCos theta = polar_angle(point);
        const SinCos phi = sin_cos_turns((point.x + 0.5f) / static_cast<float>(map_.picture.width));
        if (!(theta.sin > 0)) return std::nullopt;
        return std::optional<LightSample>(std::in_place,
                                          map_.frame.to_world({theta.sin * phi.sin, theta.cos, -theta.sin * phi.cos}),
                                          probability / (map_.cell_extent * theta.sin), radiance_at(point));
    }

    float power(const Bounds& world) const override { return cross_section(world) * integral_; }

private:
    // Points are counted in cells, from the first texel.

    /// With the sine of its polar angle.
    std::pair<Vec2, float> point_of(const Vec3& direction) const {
        const auto [x, y, z] = map_.frame.to_local(direction);
        const float sin_theta = std::sqrt(x * x + z * z);
        const auto width = static_cast<float>(map_.picture.width);
        const float across = turns_of(x, -z) * width - 0.5f;
        return {{across < 0 ? across + width : across,
                 angle_of(sin_theta, y) * inv_pi * static_cast<float>(map_.rows_of_cells)},
                sin_theta};
    }

    SinCos polar_angle(Vec2 point) const { return sin_cos_turns(point.y / static_cast<float>(2 * map_.rows_of_cells)); }

    std::pair<int, int> cell_of(Vec2 point) const {
        return {std::min(static_cast<int>(point.x), map_.picture.width - 1),
                std::min(static_cast<int>(point.y), map_.rows_of_cells - 1)};
    }

    Spectrum radiance_at(Vec2 point) const {
        const auto [column, row] = cell_of(point);
        const int right = column + 1 < map_.picture.width ? column + 1 : 0;
        const auto along = [&, left = column](int y) {
            return mix(map_.picture.at(left, y), map_.picture.at(right, y), point.x - static_cast<float>(left));
        };
        return max(
            mix(along(row), along(std::min(row + 1, map_.picture.height - 1)), point.y - static_cast<float>(row)), 0);
    }

    /// Of the radiance over the sphere.
    float integral_;
};

const Registration<EnvironmentMap> registration("envmap", "an image of the surroundings");

}  // namespace
}  // namespace nacre
