#include <array>

#include "core/sampling/distribution.h"
#include "core/scene/registration.h"
#include "core/texture/image.h"
#include "lights/distant_light.h"

namespace nacre {
namespace {

/// A latitude-longitude image laid out as in Mitsuba: +y is up, columns are centred on their texels, and the first and
/// last rows lie on the poles. It is sampled in proportion to its bilinear interpolant, a cell between four texels at a
/// time, so that the edge of a sun gives no fireflies.
class EnvironmentMap final : public Environment {
public:
    struct Settings : Environment::Settings {
        std::string_view filename;
        float scale = 1;
        Transform to_world;

        void declare(Parameters& parameters) {
            parameters.add(filename, "filename", "a latitude-longitude image, with +y up and +z at its centre").required();
            parameters.add(scale, "scale", "multiplies it", at_least(0));
            parameters.add(to_world, "to_world", "turns it");
            parameters.ignore("mis_compensation");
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
        tabulate();
    }

    Arrival look(const Vec3& direction) const override {
        const auto [x, y, z] = frame_.to_local(direction);
        const float sin_theta = std::sqrt(x * x + z * z);
        const float across = turns_of(x, -z) * static_cast<float>(map_.width) - 0.5f;
        const float down = angle_of(sin_theta, y) * inv_pi * static_cast<float>(rows_of_cells_);
        const int row = std::min(static_cast<int>(down), rows_of_cells_ - 1);
        const int column = across < 0 ? map_.width - 1 : static_cast<int>(across);
        return arrival(corners(column, row), row, {across - std::floor(across), down - static_cast<float>(row)}, sin_theta);
    }

    std::optional<LightSample> sample(const Vec3& /*from*/, Vec2 u) const override {
        const auto row = rows_.sample(u.y);
        const auto column = columns_[row.index].sample(u.x);
        const Cell cell = corners(static_cast<int>(column.index), static_cast<int>(row.index));
        const float down = sample_linear(row.remainder, (cell[0] + cell[1]).mean(), (cell[2] + cell[3]).mean());
        const float across = sample_linear(column.remainder, mix(cell[0], cell[2], down).mean(), mix(cell[1], cell[3], down).mean());

        const auto theta = sin_cos_turns((static_cast<float>(row.index) + down) / static_cast<float>(2 * rows_of_cells_));
        const auto phi = sin_cos_turns((static_cast<float>(column.index) + across + 0.5f) / static_cast<float>(map_.width));
        const auto [radiance, pdf] = arrival(cell, static_cast<int>(row.index), {across, down}, theta.sin);
        if (!(pdf > 0)) return std::nullopt;
        return LightSample{frame_.to_world({theta.sin * phi.sin, theta.cos, -theta.sin * phi.cos}), pdf, radiance};
    }

    float power(const Bounds& world) const override { return cross_section(world) * integral_; }

private:
    /// Top left, top right, bottom left, bottom right.
    using Cell = std::array<Spectrum, 4>;

    Cell corners(int column, int row) const {
        const int right = column + 1 < map_.width ? column + 1 : 0;
        const int below = std::min(row + 1, map_.height - 1);
        return {map_.at(column, row), map_.at(right, row), map_.at(column, below), map_.at(right, below)};
    }

    Arrival arrival(const Cell& cell, int row, Vec2 within, float sin_theta) const {
        const Spectrum radiance = max(mix(mix(cell[0], cell[1], within.x), mix(cell[2], cell[3], within.x), within.y), 0);
        return {radiance, sin_theta > 0 ? radiance.mean() * pdf_scales_[row] / sin_theta : 0};
    }

    void tabulate() {
        std::vector<float> row_weights;
        std::vector<float> cell_weights(map_.width);
        for (int row = 0; row < rows_of_cells_; ++row) {
            for (int column = 0; column < map_.width; ++column) {
                const Cell cell = corners(column, row);
                cell_weights[column] = (cell[0] + cell[1] + cell[2] + cell[3]).mean() / 4;
            }
            const float sin_theta = std::sin(pi * (static_cast<float>(row) + 0.5f) / static_cast<float>(rows_of_cells_));
            row_weights.push_back(static_cast<float>(columns_.emplace_back(cell_weights).total()) * sin_theta);
        }
        rows_ = Distribution(row_weights);
        const float cell_extent = 2 * sqr(pi) / (static_cast<float>(map_.width) * static_cast<float>(rows_of_cells_));
        integral_ = static_cast<float>(rows_.total()) * cell_extent;
        for (uint32_t row = 0; row < columns_.size(); ++row) {
            const double total = columns_[row].total();
            pdf_scales_.push_back(total > 0 ? static_cast<float>(rows_.probability(row) / (total * cell_extent)) : 0);
        }
    }

    Picture map_;
    Frame frame_;
    int rows_of_cells_;
    Distribution rows_;
    std::vector<Distribution> columns_;
    /// By row: takes brightness to a density in theta and phi.
    std::vector<float> pdf_scales_;
    /// Of the brightness over the sphere.
    float integral_ = 0;
};

const Registration<EnvironmentMap> registration("envmap", "an image of the surroundings");

}  // namespace
}  // namespace nacre
