#include "app/bsdf/tabulate.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <set>

#include "app/bsdf/loaded_bsdf.h"
#include "bsdf/measured/half_difference.h"

namespace nacre::tabulation {
namespace {

using Knots = std::array<std::vector<float>, axis_count>;

/// A highlight is a narrow range of half angles, so points crowd towards 0 by this power.
constexpr double crowding = 3;

/// Maps a share of an axis to its coordinate.
double coordinate_at(size_t axis, double share) {
    return axis_ends[axis] * (axis == theta_h ? std::pow(share, crowding) : share);
}

Coordinates coordinates_at(const Coordinates& shares) {
    Coordinates at{};
    for (size_t axis = 0; axis < axis_count; ++axis) at[axis] = coordinate_at(axis, shares[axis]);
    return at;
}

/// The light that a unit of f carries at a point, where the shares are drawn evenly.
float importance_at(const Coordinates& shares) {
    const auto [wo, wi, jacobian] = directions_at(coordinates_at(shares));
    return static_cast<float>(wo.z * wi.z * jacobian * std::pow(shares[theta_h], crowding - 1));
}

/// Takes points of Roberts's R4 sequence.
Coordinates even_shares(size_t index) {
    constexpr Coordinates strides{0.8566748839, 0.7338918566, 0.6287067210, 0.5385972572};
    Coordinates shares{};
    for (size_t axis = 0; axis < axis_count; ++axis)
        shares[axis] = std::fmod(0.5 + static_cast<double>(index) * strides[axis], 1);
    return shares;
}

template <class PointAt>
std::vector<Spectrum> values_at(const Function& function, size_t count, PointAt point_at) {
    std::vector<Vec3d> wo(count);
    std::vector<Vec3d> wi(count);
    tbb::parallel_for(size_t{0}, count, [&](size_t i) {
        const DirectionPair pair = directions_at(point_at(i));
        wo[i] = pair.wo;
        wi[i] = pair.wi;
    });
    std::vector<Spectrum> values = function(wo, wi);
    for (size_t i = 0; i < count; ++i) {
        constexpr float rounding = 1e-6f;
        if (!values[i].is_finite() || values[i].smallest() < -rounding) {
            throw InputError(
                fmt::format("the function gives {} at wo {} and wi {}; it should be finite, and not negative",
                            to_text(values[i]), to_text(wo[i]), to_text(wi[i])));
        }
        values[i] = max(values[i], 0);
    }
    return values;
}

double distance(Spectrum a, Spectrum b) { return max(a - b, b - a).mean(); }

/// The function along many lines that are parallel to each axis, from which the knots are chosen.
class Survey {
public:
    static constexpr size_t steps = 512;

    explicit Survey(const Function& function)
        : values_(values_at(function, size, [](size_t i) { return coordinates_at(shares_of(i)); })), importance_(size) {
        tbb::parallel_for(size_t{0}, size, [&](size_t i) { importance_[i] = importance_at(shares_of(i)); });
        for (size_t i = 0; i < size; ++i) light_ += importance_[i] * values_[i].mean() / axis_count;
    }

    /// Gives the share of the light that is misplaced if the steps between these two are interpolated.
    double error_between(size_t axis, size_t first, size_t last) const {
        const double start = coordinate_of(axis, first);
        const double length = coordinate_of(axis, last) - start;
        double error = 0;
        for (size_t step = first + 1; step < last; ++step) {
            const auto share = static_cast<float>((coordinate_of(axis, step) - start) / length);
            error += error_at(axis, step, [&](size_t line) {
                return mix(values_[index_of(axis, first, line)], values_[index_of(axis, last, line)], share);
            });
        }
        return error;
    }

    /// Whether the function repeats itself after this many steps, as far as rounding lets one tell.
    bool has_period(size_t axis, size_t period) const {
        double error = 0;
        for (size_t step = period; step <= steps; ++step)
            error += error_at(axis, step, [&](size_t line) { return values_[index_of(axis, step % period, line)]; });
        return error < 1e-4;
    }

    static double coordinate_of(size_t axis, size_t step) {
        return coordinate_at(axis, static_cast<double>(step) / steps);
    }

private:
    static constexpr size_t lines = 192;
    static constexpr size_t size = axis_count * (steps + 1) * lines;

    static size_t index_of(size_t axis, size_t step, size_t line) { return (axis * (steps + 1) + step) * lines + line; }

    static Coordinates shares_of(size_t index) {
        Coordinates shares = even_shares(index % lines);
        const size_t step = index / lines % (steps + 1);
        shares[index / lines / (steps + 1)] = static_cast<double>(step) / steps;
        return shares;
    }

    template <class Guess>
    double error_at(size_t axis, size_t step, Guess guess) const {
        double error = 0;
        for (size_t line = 0; line < lines; ++line) {
            const size_t index = index_of(axis, step, line);
            error += importance_[index] * distance(values_[index], guess(line));
        }
        return error / light_;
    }

    std::vector<Spectrum> values_;
    std::vector<float> importance_;
    double light_ = std::numeric_limits<float>::min();
};

/// Halves, again and again, the interval that has the most error for what a knot on its axis adds to the table.
Knots choose_knots(const Survey& survey, size_t most_values) {
    constexpr double good_enough = 1e-4;
    // Each holds its error, its first step and its last.
    std::array<std::set<std::tuple<double, size_t, size_t>, std::greater<>>, axis_count> intervals;
    std::array<double, axis_count> errors{};
    const auto add = [&](size_t axis, size_t first, size_t last) {
        const double error = survey.error_between(axis, first, last);
        intervals[axis].emplace(error, first, last);
        errors[axis] += error;
    };
    for (size_t axis = 0; axis < axis_count; ++axis) {
        if (survey.has_period(axis, 1)) continue;
        const bool is_reciprocal = axis == phi_d && survey.has_period(axis, Survey::steps / 2);
        // The horizon makes a crease at each quarter turn of the difference.
        constexpr size_t quarter = Survey::steps / 4;
        for (size_t part = 0; part < (is_reciprocal ? 2 : 4); ++part) add(axis, part * quarter, (part + 1) * quarter);
    }
    while (true) {
        size_t values = 1;
        for (const auto& all : intervals) values *= all.size() + 1;
        size_t best = 0;
        double best_gain = 0;
        for (size_t axis = 0; axis < axis_count; ++axis) {
            const size_t knots = intervals[axis].size() + 1;
            if (errors[axis] < good_enough || values + values / knots > most_values) continue;
            const double gain = std::get<0>(*intervals[axis].begin()) * static_cast<double>(knots);
            if (gain > best_gain) std::tie(best, best_gain) = std::pair(axis, gain);
        }
        if (best_gain == 0) break;
        const auto [error, first, last] = intervals[best].extract(intervals[best].begin()).value();
        errors[best] -= error;
        add(best, first, (first + last) / 2);
        add(best, (first + last) / 2, last);
    }
    Knots knots;
    for (size_t axis = 0; axis < axis_count; ++axis) {
        knots[axis] = {0};
        for (const auto& [error, first, last] : intervals[axis])
            knots[axis].push_back(static_cast<float>(Survey::coordinate_of(axis, last)));
        std::ranges::sort(knots[axis]);
    }
    return knots;
}

NodePtr fill_table(const Function& function, const Knots& knots) {
    NodePtr node = make_node("bsdf", "tabulated");
    std::vector<size_t> shape;
    size_t count = 1;
    for (size_t axis = 0; axis < axis_count; ++axis) {
        count *= shape.emplace_back(knots[axis].size());
        node->set_array(std::string(axis_names[axis]),
                        std::make_shared<memory::Array>(std::vector{shape.back()}, knots[axis]), {});
    }
    const auto point_at = [&](size_t index) {
        Coordinates at{};
        for (size_t axis = axis_count; axis-- > 0; index /= knots[axis].size())
            at[axis] = knots[axis][index % knots[axis].size()];
        return at;
    };
    std::vector<float> numbers;
    numbers.reserve(count * Spectrum::channels);
    for (const Spectrum& value : values_at(function, count, point_at))
        numbers.insert(numbers.end(), {value[0], value[1], value[2]});
    shape.push_back(Spectrum::channels);
    node->set_array("values", std::make_shared<memory::Array>(shape, std::move(numbers)), {});
    return node;
}

double error_of(const NodePtr& table, const Function& function) {
    constexpr size_t count = 1 << 16;
    const auto shares_of = [](size_t i) { return even_shares(count + i); };
    const std::vector<Spectrum> truth =
        values_at(function, count, [&](size_t i) { return coordinates_at(shares_of(i)); });
    Diagnostics unheard([](const std::string&) {});
    const LoadedBsdf loaded({table}, unheard, Builder::Purpose::evaluation);
    double error = 0;
    double light = std::numeric_limits<float>::min();
    for (size_t i = 0; i < count; ++i) {
        const DirectionPair pair = directions_at(coordinates_at(shares_of(i)));
        const float importance = importance_at(shares_of(i));
        error += importance * distance(loaded.bsdf().evaluate(Vec3(pair.wo), Vec3(pair.wi), {}).f, truth[i]);
        light += importance * truth[i].mean();
    }
    return error / light;
}

}  // namespace

Table tabulate(const Function& function, size_t most_values) {
    const NodePtr table = fill_table(function, choose_knots(Survey(function), most_values));
    return {table, error_of(table, function)};
}

}  // namespace nacre::tabulation
