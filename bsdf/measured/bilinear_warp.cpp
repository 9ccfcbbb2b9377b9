#include "bsdf/measured/bilinear_warp.h"

#include <numeric>

namespace nacre {
namespace {

struct Place {
    int cell;
    float within;
};

Place place_of(float coordinate, int nodes) {
    const float position = std::clamp(coordinate, 0.f, 1.f) * static_cast<float>(nodes - 1);
    const int cell = std::min(static_cast<int>(position), nodes - 2);
    return {cell, position - static_cast<float>(cell)};
}

/// Integrates a density that runs linearly from `from` to `to` across a cell, up to `within`.
float integral(float from, float to, float within) { return within * (from + within * (to - from) / 2); }

/// Its inverse.
float solve(float from, float to, float area) {
    const float divisor = from + safe_sqrt(sqr(from) + 2 * area * (to - from));
    return divisor > 0 ? std::clamp(2 * area / divisor, 0.f, 1.f) : 0;
}

/// The last cell whose first node is at most `target`, by a bisection without branches.
template <class Function>
int find_cell(int nodes, float target, Function at) {
    int first = 0;
    for (int count = nodes - 1; count > 1; count -= count / 2) first += at(first + count / 2) <= target ? count / 2 : 0;
    return first;
}

}  // namespace

float interpolate(const RglData::Grids& grids, Vec2 point, const SliceBlend& blend, int stride, int offset) {
    const auto [column, across] = place_of(point.x, grids.columns);
    const auto [row, down] = place_of(point.y, grids.rows);
    float sum = 0;
    for (int i = 0; i < blend.count; ++i) {
        const float* top =
            &grids.values[(static_cast<size_t>(blend.slices[i] * stride + offset) * grids.rows + row) * grids.columns +
                          column];
        const float* bottom = top + grids.columns;
        sum += blend.weights[i] * mix(mix(top[0], top[1], across), mix(bottom[0], bottom[1], across), down);
    }
    return sum;
}

BilinearWarp::BilinearWarp(RglData::Grids grids) : density_(std::move(grids)), along_rows_(density_.values.size()) {
    const size_t rows = density_.rows;
    const size_t columns = density_.columns;
    const auto cells = static_cast<float>((rows - 1) * (columns - 1));
    // A trace everywhere keeps the map one to one, so that no measured value is out of its reach.
    for (float& value : density_.values) value = std::max(value, 1e-15f);
    for (size_t start = 0; start < along_rows_.size(); start += rows * columns) {
        float* values = &density_.values[start];
        float* sums = &along_rows_[start];
        std::vector<float> before(rows);
        for (size_t row = 0; row < rows; ++row) {
            for (size_t i = row * columns + 1; i < (row + 1) * columns; ++i)
                sums[i] = sums[i - 1] + (values[i - 1] + values[i]) / 2;
            if (row > 0) before[row] = before[row - 1] + (sums[row * columns - 1] + sums[(row + 1) * columns - 1]) / 2;
        }
        for (const float sum : before) marginals_.push_back(sum / before.back());
        for (size_t i = 0; i < rows * columns; ++i) {
            values[i] *= cells / before.back();
            sums[i] *= cells / before.back();
        }
    }
}

inline float BilinearWarp::node(const std::vector<float>& table, const SliceBlend& blend, int row, int column) const {
    float sum = 0;
    for (int i = 0; i < blend.count; ++i)
        sum += blend.weights[i] *
               table[(static_cast<size_t>(blend.slices[i]) * density_.rows + row) * density_.columns + column];
    return sum;
}

inline float BilinearWarp::marginal(const SliceBlend& blend, int row) const {
    float sum = 0;
    for (int i = 0; i < blend.count; ++i)
        sum += blend.weights[i] * marginals_[static_cast<size_t>(blend.slices[i]) * density_.rows + row];
    return sum;
}

Vec2 BilinearWarp::sample(Vec2 u, const SliceBlend& blend) const {
    const int last_row = density_.rows - 1;
    const int last_column = density_.columns - 1;
    const int row = find_cell(density_.rows, u.y, [&](int at) { return marginal(blend, at); });
    const float top = node(along_rows_, blend, row, last_column);
    const float bottom = node(along_rows_, blend, row + 1, last_column);
    const float down = solve(top, bottom, (u.y - marginal(blend, row)) * static_cast<float>(last_row * last_column));

    const auto between = [&](const std::vector<float>& table, int at) {
        return mix(node(table, blend, row, at), node(table, blend, row + 1, at), down);
    };
    const float target = u.x * mix(top, bottom, down);
    const int column = find_cell(density_.columns, target, [&](int at) { return between(along_rows_, at); });
    const float across = solve(between(density_.values, column), between(density_.values, column + 1),
                               target - between(along_rows_, column));
    return {(static_cast<float>(column) + across) / static_cast<float>(last_column),
            (static_cast<float>(row) + down) / static_cast<float>(last_row)};
}

Vec2 BilinearWarp::invert(Vec2 point, const SliceBlend& blend) const {
    const int last_column = density_.columns - 1;
    const Place x = place_of(point.x, density_.columns);
    const Place y = place_of(point.y, density_.rows);
    const auto between = [&](const std::vector<float>& table, int at) {
        return mix(node(table, blend, y.cell, at), node(table, blend, y.cell + 1, at), y.within);
    };
    const float top = node(along_rows_, blend, y.cell, last_column);
    const float bottom = node(along_rows_, blend, y.cell + 1, last_column);
    const float along = between(along_rows_, x.cell) +
                        integral(between(density_.values, x.cell), between(density_.values, x.cell + 1), x.within);
    return {along / std::max(mix(top, bottom, y.within), 1e-30f),
            marginal(blend, y.cell) +
                integral(top, bottom, y.within) / static_cast<float>((density_.rows - 1) * last_column)};
}

}  // namespace nacre
