#include "app/compare/standing.h"

#include "app/compare/flip.h"
#include "core/film/noise.h"
#include "core/math/statistics.h"

namespace nacre {
namespace {

/// By least squares, over the last factor of 32 in samples: the first few samples are not yet typical.
double slope_of(const std::vector<Contestant::Moment>& history, double Contestant::Moment::* cost) {
    Estimate x;
    Estimate y;
    Estimate product;
    for (const Contestant::Moment& moment : history) {
        if (32 * moment.samples < history.back().samples || !(moment.relative_mse > 0)) continue;
        x.add(std::log(moment.*cost));
        y.add(std::log(moment.relative_mse));
        product.add(std::log(moment.*cost) * std::log(moment.relative_mse));
    }
    return x.count < 2 ? std::nan("") : (product.mean() - x.mean() * y.mean()) / (x.squares / x.count - sqr(x.mean()));
}

/// The part of the reference's error that its runs are sure of: their estimate, less two of its deviations. Where a few
/// fireflies make the estimate, that is nothing: taking it out would reward whoever has missed their light altogether.
Errors sure_noise_of(const Ensemble& reference) {
    Errors squares;
    for (size_t i = 0; i < reference.mean.pixels.size(); ++i) {
        const Spectrum variance = reference.variance.pixels[i];
        squares.mse += sqr<double>(variance.mean());
        squares.relative_mse +=
            sqr<double>((variance / (sqr(reference.mean.pixels[i]) + static_cast<float>(noise_floor))).mean());
    }
    Errors noise = errors_from(reference.variance, reference.mean);
    for (double Errors::* field : {&Errors::relative_mse, &Errors::mse})
        noise.*field = std::max(
            noise.*field - 2 * std::sqrt(squares.*field) / static_cast<double>(reference.mean.pixels.size()), 0.0);
    return noise;
}

Errors errors_against(std::span<const Picture> runs, const Ensemble& together, const Ensemble& reference) {
    const Errors shared = errors_of(together.mean, reference.mean);
    const Errors of_reference = sure_noise_of(reference);
    const Errors of_mean = errors_from(together.variance, reference.mean);
    // A run's error is its scatter about the mean of the runs, plus the error of that mean, which is at least its
    // noise.
    const auto combine = [&](double Errors::* field) {
        return (together.runs - 1) * of_mean.*field + std::max(shared.*field - of_reference.*field, of_mean.*field);
    };
    Errors errors{combine(&Errors::relative_mse), combine(&Errors::mse)};
    for (const Picture& run : runs) errors.absolute += errors_of(run, reference.mean).absolute / together.runs;
    return errors;
}

}  // namespace

Errors errors_against(std::span<const Picture> runs, const Ensemble& reference) {
    return errors_against(runs, Ensemble(runs), reference);
}

Standing::Standing(const Contestant& contestant, const Ensemble& reference)
    : name(contestant.entry().name),
      samples(contestant.samples()),
      seconds(contestant.seconds()),
      rays_per_second(contestant.rays() / seconds),
      history(contestant.history),
      slope_by_samples(slope_of(history, &Contestant::Moment::samples)),
      slope_by_time(slope_of(history, &Contestant::Moment::seconds)) {
    runs = contestant.pictures();
    const Ensemble together(runs);
    errors = errors_against(runs, together, reference);
    efficiency = 1 / (errors.relative_mse * seconds);

    // On a logarithmic scale, where the interval cannot reach below 0.
    Estimate error;
    for (const Picture& run : runs) error.add(errors_of(run, reference.mean).relative_mse);
    const double factor =
        std::exp(critical_t(0.05, error.count - 1) * std::sqrt(error.variance()) / errors.relative_mse);
    // The rest of the reference's noise may be in the error too.
    const double doubt =
        errors_from(reference.variance, reference.mean).relative_mse - sure_noise_of(reference).relative_mse;

    const double scatter = together.runs * errors_from(together.variance, reference.mean).relative_mse;
    efficiency_interval = {
        efficiency / factor,
        factor / (std::max(errors.relative_mse - doubt, std::min(scatter, errors.relative_mse)) * seconds)};

    verdict = judge(together, reference);
    picture = runs[0];
    flip = flip_of_radiance(picture, reference.mean);
}

}  // namespace nacre
