#include "app/bsdf/fit/search.h"

#include <tbb/parallel_for.h>

#include "app/job/signals.h"

namespace nacre::fitting {

Search::Search(const FitRequest& request, const SceneDescription& model, const Measurements& measurements,
               const Candidate& first)
    : request_(request),
      model_(model),
      measurements_(measurements),
      is_stochastic_(has(load(first)->bsdf().lobes(), Lobe::stochastic)),
      rng_(Rng(request.seed).bits()) {}

std::unique_ptr<LoadedBsdf> Search::load(const Candidate& candidate) const {
    static Diagnostics unheard([](const std::string&) {});
    return std::make_unique<LoadedBsdf>(SceneDescription{candidate.applied_to(*model_.root), model_.folders}, unheard,
                                        Builder::Purpose::evaluation);
}

std::vector<float> Search::residuals(const Candidate& candidate, Measurements::Effort effort) const try {
    signals::throw_if_stopped();
    return measurements_.residuals(load(candidate)->bsdf(), request_.loss, effort);
} catch (const InputError&) {
    return {};
}

double Search::score(const Candidate& candidate, Measurements::Effort effort) const {
    return sum_of_squares(residuals(candidate, effort));
}

Problem Search::problem_for(const Candidate& candidate, Measurements::Effort effort) const {
    // A walk's choices flip as a parameter moves, and over a short step those flips would drown the slope.
    return {
        .lowest = candidate.bounds(&Range::lowest),
        .highest = candidate.bounds(&Range::highest),
        .residuals = [this, candidate, effort](const Point& point) { return residuals(candidate.at(point), effort); },
        .step = is_stochastic_ ? 0.05 : 1e-3,
        .tolerance = is_stochastic_ ? 2e-2 : 3e-3,
        .most_steps = is_stochastic_ ? 8 : 25};
}

Candidate Search::proposal(const Candidate& best, bool keeps_most, size_t tries, Rng rng) const {
    Candidate chosen{best.unknowns};
    for (size_t attempt = 0; attempt < tries; ++attempt) {
        Candidate one = best;
        const size_t changed = rng.bits() % one.unknowns.size();
        // Each channel has its own minima, and one that has found the right one can lead the others to it.
        const size_t leader = rng.bits() % (size_t{2} * Spectrum::channels);
        for (size_t i = 0; i < one.unknowns.size(); ++i) {
            std::vector<double>& values = one.unknowns[i].values;
            if (leader < values.size()) std::ranges::fill(values, double{values[leader]});
            if (!keeps_most || i == changed || rng.uniform() < 0.25f) one.unknowns[i].draw(rng);
        }
        one.sum = score(one, Measurements::quick);
        if (one.sum < chosen.sum) chosen = one;
    }
    return chosen;
}

Candidate Search::explore(std::vector<Candidate> starts) {
    const size_t width = is_stochastic_ ? 2 : 4;
    const int patience = is_stochastic_ ? 1 : 3;
    constexpr double exact = 1e-8;
    // The rest is kept for `refine`.
    const size_t budget = request_.evaluations - request_.evaluations / 4;
    const Problem problem = problem_for(starts[0], Measurements::quick);
    Candidate best{starts[0].unknowns};
    for (int idle_rounds = 0; idle_rounds < patience && best.sum > exact && !best.unknowns.empty();) {
        const size_t count = starts.empty() ? width : starts.size();
        const size_t share = (budget - evaluations_) / count;
        const size_t tries = starts.empty() ? std::min<size_t>(12, share / 2) : 0;
        std::vector<Minimum> minima(count);
        const uint64_t seed = rng_.bits();
        tbb::parallel_for(size_t{0}, count, [&](size_t i) {
            // The best of many small changes would be hardly any change.
            const bool keeps_most = i % 2 == 1;
            const size_t own_tries = keeps_most ? std::min<size_t>(tries, 1) : tries;
            const Candidate start = starts.empty() ? proposal(best, keeps_most, own_tries, Rng(seed + i)) : starts[i];
            minima[i] = levenberg_marquardt(problem, start.point(), share - own_tries);
            minima[i].evaluations += own_tries;
        });
        const double before = best.sum;
        for (const Minimum& minimum : minima) {
            evaluations_ += minimum.evaluations;
            was_cut_short_ = was_cut_short_ || minimum.is_cut_short;
            if (minimum.sum < best.sum) best = {best.at(minimum.point).unknowns, minimum.sum};
        }
        if (was_cut_short_) break;
        idle_rounds = best.sum < (is_stochastic_ ? 0.8 : 0.97) * before ? 0 : idle_rounds + 1;
        starts.clear();
    }
    return best;
}

Candidate Search::refine(const Candidate& start) {
    if (start.unknowns.empty()) return start;
    Problem problem = problem_for(start, Measurements::full);
    problem.tolerance = is_stochastic_ ? 1e-2 : 1e-5;
    problem.most_steps = is_stochastic_ ? 8 : 100;
    if (is_stochastic_) problem.rough_residuals = problem_for(start, Measurements::rough).residuals;
    const Minimum minimum = levenberg_marquardt(problem, start.point(), request_.evaluations - evaluations_);
    evaluations_ += minimum.evaluations;
    was_cut_short_ = was_cut_short_ || minimum.is_cut_short;
    return {start.at(minimum.point).unknowns, minimum.sum};
}

}  // namespace nacre::fitting
