#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/math/vector.h"
#include "core/sampling/rng.h"

// Pearson's test of whether samples follow a density.

namespace nacre {

/// How many standard deviations the statistic lies above its mean. Cells that expect few samples are pooled.
/// `doubts` are the variances of the expected counts, if they are not exact.
double chi_square_excess(std::span<const double> observed, std::span<const double> expected,
                         std::span<const double> doubts = {});

/// Chance exceeds this once in a million tests.
inline constexpr double chi_square_limit = 4.75;

/// A sampler of directions, laid out for tests against densities. The sphere is cut up where a first set of samples
/// falls, so a lobe of any sharpness gets enough cells and enough points of quadrature.
class SampledSphere {
public:
    /// Empty where the sample fails.
    using Draw = std::function<std::optional<Vec3>(Rng&)>;
    using Density = std::function<double(const Vec3&)>;

    SampledSphere(const Draw& draw, int samples, uint64_t seed) : SampledSphere(draw, samples, samples / 4, seed) {}
    /// The pilots are that first set. With no further samples it is a quadrature alone.
    SampledSphere(const Draw& draw, int samples, int pilot_count, uint64_t seed);

    struct Agreement {
        /// These are the density's integral over the sphere, and the share of samples that succeed.
        double integral;
        double successes;
        /// How far those two are apart, as a share of what noise explains.
        double scale_excess;
        /// This comes from a test of the shape alone, whatever the scale.
        double shape_excess;
        /// In the cell that is furthest off.
        Vec3 worst;
        double worst_ratio;

        bool holds() const { return scale_excess < 1 && shape_excess < chi_square_limit; }
    };

    Agreement test(const Density& density) const;

    /// Calls `visit` with each point of the quadrature and its solid angle. They come in pairs, each from one patch.
    void for_each_point(const std::function<void(const Vec3&, double)>& visit) const;

private:
    /// These are the polar angle and the azimuth.
    using Angles = std::array<double, 2>;

    struct Patch {
        Angles lower;
        Angles upper;
    };

    /// Two random points in a patch, whose difference tells the error.
    struct Pair {
        std::array<Vec3, 2> points;
        double solid_angle;
        size_t cell;
    };

    void divide(const Patch& patch, std::span<Angles> pilots, std::span<Angles> samples, int depth, bool is_in_cell,
                Rng& rng);

    int draws_;
    size_t pilots_in_cell_ = 0;
    double successes_ = 0;
    std::vector<Pair> pairs_;
    std::vector<double> observed_;
};

}  // namespace nacre
