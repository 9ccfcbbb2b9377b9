#include "app/bsdf/fit/measurements.h"

#include <tbb/parallel_for.h>

#include "app/bsdf/directions.h"

namespace nacre::fitting {
namespace {

/// A model that shared the target's noise would seem to fit better than it does.
constexpr uint64_t model_seed = uint64_t{1} << 32;

}  // namespace

Measurements::Measurements(const LoadedBsdf& target) {
    // Measured data is unreliable nearer to the horizon than 80 degrees (Ngan et al. 2005).
    constexpr float lowest_cosine = 0.17f;
    const Bsdf& bsdf = target.bsdf();
    const bool transmits = has(bsdf.lobes(), Lobe::diffuse_transmission | Lobe::glossy_transmission);
    Rng rng(0);
    for (size_t i = 0; i < full.points; ++i) {
        const Vec3 wo = direction_at(75 * std::sqrt(rng.uniform()), rng.uniform());
        const Vec3 even = sample_cosine_hemisphere(rng.uniform_2d());
        const auto sample = i % 2 == 0 ? bsdf.sample(wo, random_for(rng), {.rng = &rng})
                                       : BsdfSample{transmits && i % 4 == 1 ? -even : even};
        if (!sample || sample->is_delta() || std::abs(sample->wi.z) < lowest_cosine) continue;
        const float even_pdf = std::abs(sample->wi.z) * inv_pi / (transmits ? 2.f : 1.f);
        points_.push_back({wo, sample->wi, 0, 1 / (bsdf.evaluate(wo, sample->wi, {.rng = &rng}).pdf + even_pdf)});
    }
    const std::vector<Spectrum> values = values_of(bsdf, full, 0);
    for (size_t i = 0; i < points_.size(); ++i) {
        if (!values[i].is_finite())
            throw InputError(target.node().where,
                             target.node().label() + " is NaN or infinite somewhere; nacre bsdf check tells where");
        points_[i].value = values[i];
        mean_square_ += points_[i].weight * sqr(values[i]).mean() / static_cast<double>(points_.size());
    }
    if (!(mean_square_ > 0)) throw InputError(target.node().where, "it has no diffuse or glossy lobe to fit to");
}

std::vector<Spectrum> Measurements::values_of(const Bsdf& bsdf, Effort effort, uint64_t seed) const {
    std::vector<Spectrum> values(std::min(effort.points, points_.size()));
    const bool is_stochastic = has(bsdf.lobes(), Lobe::stochastic);
    const auto measure = [&](size_t i) {
        const Point& point = points_[i];
        const int count = is_stochastic ? effort.estimates : 1;
        for (int estimate = 0; estimate < count; ++estimate) {
            // A walk that a change has lengthened must not shift the numbers of those after it.
            Rng rng(Rng(seed + i * full.estimates + estimate).bits());
            values[i] += bsdf.evaluate(point.wo, point.wi, {.rng = &rng}).f;
        }
        values[i] *= std::abs(point.wi.z) / static_cast<float>(count);
    };
    if (is_stochastic) {
        tbb::parallel_for(size_t{0}, values.size(), measure);
    } else {
        for (size_t i = 0; i < values.size(); ++i) measure(i);
    }
    return values;
}

std::vector<float> Measurements::residuals(const Bsdf& model, FitRequest::Loss kind, Effort effort) const {
    constexpr float dark = 0.01f;
    const std::vector<Spectrum> values = values_of(model, effort, model_seed);
    std::vector<float> all(values.size() * Spectrum::channels);
    const float scale = 1 / std::sqrt(static_cast<float>(all.size()));
    for (size_t i = 0; i < values.size(); ++i) {
        const Point& point = points_[i];
        const Spectrum residual =
            kind == FitRequest::Loss::cosine
                ? (values[i] - point.value) * static_cast<float>(std::sqrt(point.weight / mean_square_))
                : ((values[i] + dark) / (point.value + dark)).map([](float ratio) { return std::log(ratio); });
        for (int channel = 0; channel < Spectrum::channels; ++channel)
            all[i * Spectrum::channels + channel] = residual[channel] * scale;
    }
    return all;
}

double Measurements::light_of(const Bsdf& model) const {
    const std::vector<Spectrum> values = values_of(model, rough, model_seed);
    double light = 0;
    double expected = 0;
    for (size_t i = 0; i < values.size(); ++i) {
        light += points_[i].weight * values[i].mean();
        expected += points_[i].weight * points_[i].value.mean();
    }
    return light / expected;
}

}  // namespace nacre::fitting
