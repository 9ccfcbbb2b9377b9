#include "bsdf/film/film_table.h"

#include <tbb/parallel_for.h>

#include "bsdf/fresnel.h"

namespace nacre {
namespace {

// The reflectance has a corner at a critical angle, with an infinite slope. From there to the normal it is smooth in
// the refracted ray's cosine, which takes the upper half of the table.
float position_of(float cosine, float critical_sine) {
    if (critical_sine == 1) return cosine;
    const float refracted = refracted_cosine(cosine, critical_sine);
    return refracted > 0 ? (1 + refracted) / 2 : (1 - safe_sqrt(1 - sqr(cosine) / (1 - sqr(critical_sine)))) / 2;
}

float cosine_at(float position, float critical_sine) {
    if (critical_sine == 1) return position;
    const float rest = 1 - sqr(2 * position - 1);
    return safe_sqrt(position > 0.5f ? 1 - sqr(critical_sine) * rest : (1 - sqr(critical_sine)) * rest);
}

}  // namespace

FilmTable::FilmTable(const FilmStack& films, const Substrate& substrate, const Extent& extent)
    : substrate_(substrate), extent_(extent) {
    const float eta = substrate.eta[0] / substrate.outer;
    if (substrate.k.is_black() && substrate.eta == substrate.eta[0] && std::abs(eta - 1) > 1e-3f)
        critical_sines_ = {std::min(eta, 1.f), std::min(1 / eta, 1.f)};
    // Both sides of a refraction then have the same knots, without which it would not be reciprocal.
    for (size_t side = 0; side < 2; ++side)
        steps_[side] = extent.angles * (extent.has_back && critical_sines_[side] < 1 ? 2 : 1);
    extent_.angles = std::max(steps_[0], steps_[1]);
    const int rows = extent.scales * (extent.has_back ? 2 : 1);
    entries_.resize(static_cast<size_t>(rows) * (extent_.angles + 1));
    tbb::parallel_for(0, rows, [&](int row) {
        const bool from_front = row < extent.scales;
        const int step = row % extent.scales;
        const float scale = mix(extent.least_scale, extent.most_scale,
                                static_cast<float>(step) / static_cast<float>(std::max(extent.scales - 1, 1)));
        const int steps = steps_[from_front ? 0 : 1];
        for (int angle = 0; angle <= steps; ++angle) {
            const float cosine =
                cosine_at(static_cast<float>(angle) / static_cast<float>(steps), critical_sine(from_front));
            const Coating::Split split = films.split(cosine, substrate, from_front, scale);
            // At the critical angle itself rounding could let a trace through, which no refracted ray would carry.
            const bool is_total = critical_sine(from_front) < 1 && 2 * angle <= steps;
            entries_[index_of(from_front, step, angle)] = {
                is_total ? split.reflected + split.transmitted : split.reflected, is_total ? 0 : split.transmitted};
        }
    });
}

bool FilmTable::covers(const Substrate& substrate, float scale) const {
    return scale >= extent_.least_scale && scale <= extent_.most_scale &&
           std::abs(substrate.outer - substrate_.outer) < 5e-4f && substrate.eta == substrate_.eta &&
           substrate.k == substrate_.k;
}

Coating::Split FilmTable::split(float cosine, bool from_front, float scale) const {
    const int steps = steps_[from_front ? 0 : 1];
    const float across = position_of(std::min(cosine, 1.f), critical_sine(from_front)) * static_cast<float>(steps);
    const int angle = std::min(static_cast<int>(across), steps - 1);
    const auto blend = [](const auto& from, const auto& to, float share) {
        return std::pair{mix(from.first, to.first, share), mix(from.second, to.second, share)};
    };
    const auto in_row = [&](int step) {
        const size_t index = index_of(from_front, step, angle);
        return blend(entries_[index], entries_[index + 1], across - static_cast<float>(angle));
    };
    if (extent_.scales == 1) return std::apply(make_split, in_row(0));
    const float down = (scale - extent_.least_scale) / (extent_.most_scale - extent_.least_scale) *
                       static_cast<float>(extent_.scales - 1);
    const int step = std::min(static_cast<int>(down), extent_.scales - 2);
    return std::apply(make_split, blend(in_row(step), in_row(step + 1), down - static_cast<float>(step)));
}

}  // namespace nacre
