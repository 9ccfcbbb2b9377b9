#include "app/bsdf/fit/least_squares.h"

#include <tbb/parallel_for.h>

#include <numeric>

namespace nacre::fitting {
namespace {

using Matrix = std::vector<Point>;

double dot(const std::vector<float>& a, const std::vector<float>& b) {
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus(),
                                 [](double x, double y) { return x * y; });
}

/// The matrix is symmetric and positive definite, so elimination needs no pivots.
Point solve(Matrix matrix, Point values) {
    for (size_t pivot = 0; pivot < values.size(); ++pivot) {
        for (size_t row = 0; row < values.size(); ++row) {
            if (row == pivot) continue;
            const double factor = matrix[row][pivot] / matrix[pivot][pivot];
            for (size_t column = pivot; column < values.size(); ++column)
                matrix[row][column] -= factor * matrix[pivot][column];
            values[row] -= factor * values[pivot];
        }
    }
    for (size_t row = 0; row < values.size(); ++row) values[row] /= matrix[row][row];
    return values;
}

/// The normal equations at one point.
class Linearisation {
public:
    Linearisation(const Problem& problem, Point point, const std::vector<float>& residuals)
        : problem_(problem), point_(std::move(point)), normal_(size(), Point(size())), descent_(size()) {
        const std::vector<float> base = problem.rough_residuals ? problem.rough_residuals(point_) : residuals;
        std::vector<std::vector<float>> columns(size());
        tbb::parallel_for(size_t{0}, size(), [&](size_t i) { columns[i] = derivative(i, base); });
        for (size_t i = 0; i < size(); ++i) {
            descent_[i] = -dot(columns[i], residuals);
            for (size_t j = 0; j <= i; ++j) normal_[i][j] = normal_[j][i] = dot(columns[i], columns[j]);
            steepest_ = std::max(steepest_, normal_[i][i]);
        }
    }

    Point step(double damping) const {
        Matrix matrix = normal_;
        Point values = descent_;
        for (size_t i = 0; i < size(); ++i) matrix[i][i] += damping * (normal_[i][i] + 1e-2 * steepest_);
        Point moves = solve(matrix, values);
        // Holding one variable at its bound changes the best step of the others, which may then meet theirs.
        for (size_t i = first_blocked(moves); i < size(); i = first_blocked(moves)) {
            for (size_t j = 0; j < size(); ++j) matrix[i][j] = matrix[j][i] = i == j ? 1 : 0;
            values[i] = 0;
            moves = solve(matrix, values);
        }
        constexpr double longest = 1.5;
        for (size_t i = 0; i < size(); ++i)
            moves[i] = std::clamp(point_[i] + std::clamp(moves[i], -longest, longest), problem_.lowest[i],
                                  problem_.highest[i]);
        return moves;
    }

private:
    size_t size() const { return point_.size(); }

    size_t first_blocked(const Point& moves) const {
        for (size_t i = 0; i < size(); ++i) {
            if ((moves[i] < 0 && point_[i] <= problem_.lowest[i]) || (moves[i] > 0 && point_[i] >= problem_.highest[i]))
                return i;
        }
        return size();
    }

    std::vector<float> derivative(size_t i, const std::vector<float>& base) const {
        Point beside = point_;
        const double step = point_[i] + problem_.step > problem_.highest[i] ? -problem_.step : problem_.step;
        beside[i] += step;
        std::vector<float> column = (problem_.rough_residuals ? problem_.rough_residuals : problem_.residuals)(beside);
        if (sum_of_squares(column) == unbounded) return std::vector<float>(base.size());
        for (size_t row = 0; row < base.size(); ++row)
            column[row] = (column[row] - base[row]) / static_cast<float>(step);
        return column;
    }

    const Problem& problem_;
    Point point_;
    Matrix normal_;
    Point descent_;
    double steepest_ = 1e-12;
};

}  // namespace

double sum_of_squares(const std::vector<float>& residuals) {
    const double sum = dot(residuals, residuals);
    return residuals.empty() || std::isnan(sum) ? unbounded : sum;
}

Minimum levenberg_marquardt(const Problem& problem, const Point& start, size_t most_evaluations) {
    if (most_evaluations == 0) return {start, unbounded, 0, true};
    // Below this the residuals are the rounding of floats.
    constexpr double exact = 1e-12;
    constexpr int most_attempts = 5;
    const size_t cost = start.size() + (problem.rough_residuals ? 1 : 0);
    std::vector<float> residuals = problem.residuals(start);
    Minimum best{start, sum_of_squares(residuals), 1};
    double damping = 1e-2;
    for (int steps = 0; steps < problem.most_steps && best.sum > exact && best.sum < unbounded; ++steps) {
        best.is_cut_short = best.evaluations + cost + most_attempts > most_evaluations;
        if (best.is_cut_short) break;
        const Linearisation here(problem, best.point, residuals);
        best.evaluations += cost;
        const double before = best.sum;
        for (int attempt = 0; attempt < most_attempts && best.sum == before; ++attempt) {
            Point point = here.step(damping);
            std::vector<float> there = problem.residuals(point);
            ++best.evaluations;
            const double sum = sum_of_squares(there);
            damping = sum < before ? std::max(damping / 8, 1e-9) : damping * 10;
            if (!(sum < before)) continue;
            best.point = std::move(point);
            best.sum = sum;
            residuals = std::move(there);
        }
        if (before - best.sum <= problem.tolerance * before) break;
    }
    return best;
}

}  // namespace nacre::fitting
