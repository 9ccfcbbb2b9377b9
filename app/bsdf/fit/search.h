#pragma once

#include "app/bsdf/fit/candidate.h"
#include "app/bsdf/fit/least_squares.h"
#include "app/bsdf/fit/measurements.h"

namespace nacre::fitting {

/// Seeks the best values of a model's unknowns over their whole ranges, within one budget of evaluations.
class Search {
public:
    /// Throws what is wrong with the model as `first` has it.
    Search(const FitRequest& request, const SceneDescription& model, const Measurements& measurements,
           const Candidate& first);

    /// Builds the model. Throws an InputError if it refuses these values.
    std::unique_ptr<LoadedBsdf> load(const Candidate& candidate) const;
    /// Gives the square of the loss, which is infinite where the model refuses the values. The budget leaves it out.
    double score(const Candidate& candidate, Measurements::Effort effort) const;

    /// Descends from these starts, which have the same unknowns; then from random ones and from changes to the best,
    /// until those bring nothing. The result's sum is a quick one.
    Candidate explore(std::vector<Candidate> starts);
    /// Descends to the bottom of the nearest minimum, with all the measurements.
    Candidate refine(const Candidate& start);

    size_t evaluations() const { return evaluations_; }
    bool was_cut_short() const { return was_cut_short_; }

private:
    std::vector<float> residuals(const Candidate& candidate, Measurements::Effort effort) const;
    Problem problem_for(const Candidate& candidate, Measurements::Effort effort) const;
    /// Gives the best of a few candidates that are `best` with some or all of its unknowns drawn afresh.
    Candidate proposal(const Candidate& best, bool keeps_most, size_t tries, Rng rng) const;

    const FitRequest& request_;
    const SceneDescription& model_;
    const Measurements& measurements_;
    bool is_stochastic_ = false;
    Rng rng_;
    size_t evaluations_ = 0;
    bool was_cut_short_ = false;
};

}  // namespace nacre::fitting
