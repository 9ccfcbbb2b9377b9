#pragma once

#include "app/compare/bias.h"
#include "app/compare/contestant.h"
#include "app/compare/metrics.h"

namespace nacre {

/// The mean errors of these runs against the truth, which are those against the reference less the reference's own.
Errors errors_against(std::span<const Picture> runs, const Ensemble& reference);

/// How one contestant did. Counts, times and errors are those of one run, as a mean over all.
struct Standing {
    Standing(const Contestant& contestant, const Ensemble& reference);

    std::string name;
    uint32_t samples;
    double seconds;
    double rays_per_second;
    Errors errors;
    /// 1 / (relative MSE x seconds), and its 95% confidence interval.
    double efficiency;
    std::array<double, 2> efficiency_interval;
    Verdict verdict;
    std::vector<Contestant::Moment> history;
    /// Of the logarithm of the relative MSE against that of the samples, and of the time; NaN with too few points.
    double slope_by_samples;
    double slope_by_time;
    /// This is the first run's.
    Picture picture;
    Picture flip;
    /// These are the pictures of all the runs.
    std::vector<Picture> runs;
};

}  // namespace nacre
