#include <array>

#include "core/geometry/motion.h"
#include "core/sampling/grid_distribution.h"
#include "core/scene/registration.h"
#include "core/texture/image.h"
#include "lights/distant_light.h"

namespace nacre {
namespace {

/// A latitude-longitude image laid out as in Mitsuba: +y is up, columns are centred on their texels, and the first and
/// last rows lie on the poles. It is sampled by the cells between four texels, which
/// hold all of the light that interpolation spreads, so that the edge of a sun gives no fireflies.
class EnvironmentMap final : public Environment {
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

    EnvironmentMap(const Settings& settings, Builder& builder)
        : Environment(settings), map_(decode(*builder.assets().image(settings.filename))) {
        if (!is_invertible(settings.to_world) || !is_similarity(settings.to_world, 1e-2)) {
            throw InputError("its to_world may turn and mirror it, but not stretch it");
        }
        const Transform& turn = settings.to_world;
        const Frame around_up = Frame::along(Vec3(normalize(turn.y)), Vec3(turn.x));
        frame_ = {around_up.s, around_up.n, facing(around_up.t, Vec3(turn.z))};

        for (Spectrum& texel : map_.pixels) texel = max(texel, 0) * settings.scale;
        rows_of_cells_ = std::max(map_.height - 1, 1);
        cell_extent_ = 2 * sqr(pi) / (static_cast<float>(map_.width) * static_cast<float>(rows_of_cells_));
        const auto tabulate = [&](float subtracted) {
            cells_ = GridDistribution(map_.width, rows_of_cells_, [&](int column, int row) {
                const Vec2 centre{static_cast<float>(column) + 0.5f, static_cast<float>(row) + 0.5f};
                const float radiance = radiance_at(centre).mean();
                // Karlík et al. 2019. A share stays, for the integrators that have only light samples.
                return std::max(radiance - subtracted, radiance / 8) * polar_angle(centre).sin;
            });
        };
        tabulate(0);
        integral_ = static_cast<float>(cells_.total()) * cell_extent_;
        if (settings.mis_compensation) tabulate(integral_ / (4 * pi));
    }

    Arrival look(const Vec3& direction) const override {
        const auto [point, sin_theta] = point_of(direction);
        const auto [column, row] = cell_of(point);
        return {radiance_at(point), sin_theta > 0 ? cells_.probability(column, row) / (cell_extent_ * sin_theta) : 0};
    }

    std::optional<LightSample> sample(const Vec3& /*from*/, Vec2 u) const override {
        const auto [point, probability] = cells_.sample(u);
        const SinCos theta = polar_angle(point);
        const SinCos phi = sin_cos_turns((point.x + 0.5f) / static_cast<float>(map_.width));
        if (!(theta.sin > 0)) return std::nullopt;
        return std::optional<LightSample>(std::in_place,
                                          frame_.to_world({theta.sin * phi.sin, theta.cos, -theta.sin * phi.cos}),
                                          probability / (cell_extent_ * theta.sin), radiance_at(point));
    }

    std::optional<Vec2> numbers_for(const Vec3& direction) const override {
        return cells_.numbers_for(point_of(direction).first);
    }

    float power(const Bounds& world) const override { return cross_section(world) * integral_; }

private:
    // Points are counted in cells, from the first texel.

    /// With the sine of its polar angle.
    std::pair<Vec2, float> point_of(const Vec3& direction) const {
        const auto [x, y, z] = frame_.to_local(direction);
        const float sin_theta = std::sqrt(x * x + z * z);
        const auto width = static_cast<float>(map_.width);
        const float across = turns_of(x, -z) * width - 0.5f;
        return {{across < 0 ? across + width : across,
                 angle_of(sin_theta, y) * inv_pi * static_cast<float>(rows_of_cells_)},
                sin_theta};
    }

    SinCos polar_angle(Vec2 point) const { return sin_cos_turns(point.y / static_cast<float>(2 * rows_of_cells_)); }

    std::pair<int, int> cell_of(Vec2 point) const {
        return {std::min(static_cast<int>(point.x), map_.width - 1),
                std::min(static_cast<int>(point.y), rows_of_cells_ - 1)};
    }

    Spectrum radiance_at(Vec2 point) const {
        const auto [column, row] = cell_of(point);
        const int right = column + 1 < map_.width ? column + 1 : 0;
        const auto along = [&, left = column](int y) {
            return mix(map_.at(left, y), map_.at(right, y), point.x - static_cast<float>(left));
        };
        return max(mix(along(row), along(std::min(row + 1, map_.height - 1)), point.y - static_cast<float>(row)), 0);
    }

    Picture map_;
    Frame frame_;
    int rows_of_cells_;
    /// A cell's area in theta and phi.
    float cell_extent_;
    /// Of the radiance over the sphere.
    float integral_;
    GridDistribution cells_;
};

const Registration<EnvironmentMap> registration("envmap", "an image of the surroundings");

}  // namespace
}  // namespace nacre
