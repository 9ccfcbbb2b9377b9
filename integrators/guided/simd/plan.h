#pragma once

#include "integrators/guided/simd/cell_warps.h"
#include "integrators/guided/simd/visits.h"
#include "integrators/roulette.h"

// How many samples of each technique a visit takes.

namespace nacre {

/// Light trapped between perfect mirrors never dims, so longer paths are thinned out whatever their weight.
inline Mask is_long(const VisitPack& visit) { return visit.segments >= Roulette::long_path; }

/// The weight leaves out the squeezing of radiance inside glass, which is undone on the way out.
inline SpectrumPack plain_weight(const VisitPack& visit) { return visit.throughput * sqr(visit.eta); }

/// As the adaptive Roulette of `mis`.
inline Floats plain_survival(const VisitPack& visit) {
    const Floats leniency = select(visit.segments <= 2, 10, select(visit.segments == 3, 3, Floats(1)));
    const Floats most = select(is_long(visit), 1 - 4 / to_floats(visit.segments), 1);
    return min(plain_weight(visit).largest() * leniency * (1 / 0.3f), most);
}

/// Before anything is learned.
inline void plan_plainly(VisitPack& visit) {
    visit.scattering = plain_survival(visit);
    visit.lighting = 1;
    visit.guided_share = 0;
    visit.stake = min(sqr(plain_weight(visit)), 4);
}

/// The mean number of samples that is most efficient (Rath et al. 2022; Meyer et al. 2024). Splitting only lowers the
/// variance, while roulette adds the square of the mean to it.
[[gnu::always_inline]] inline Floats samples_for(const CellPack& cells, Worth Cell::* technique,
                                                 const SpectrumPack& stake) {
    const SpectrumPack moment = gather_spectra([&](uint32_t lane) { return (cells[lane].*technique).moment; });
    const Floats spread = Floats::generate([&](uint32_t lane) { return (cells[lane].*technique).spread; });
    const Floats by_moment = sqrt((stake * moment).mean());
    return max(by_moment * spread, min(by_moment, 1));
}

/// Of the paths that `mis` keeps, since what training has missed must not become a firefly. A cell cannot tell which
/// rays a glossy surface sends to a lamp, and thinning the first two bounces spoils their stratification: doing both
/// raised the variance for the same rays by up to 1.6 times.
inline Floats least_share(const VisitPack& visit, Mask is_matte) {
    return select(is_matte & (visit.segments > 2), 0.4f, Floats(1));
}

/// At least 1.
inline Floats nearest_power_of_two(Floats count) { return from_bits(bits_of(max(count * 1.35f, 1)) & 0x7f800000u); }

[[gnu::always_inline]] inline void plan_by_cells(VisitPack& visit, std::span<const Cell> all, Mask is_smooth,
                                                 Mask is_matte) {
    constexpr float fewest_lights = 0.2f;
    constexpr uint32_t most_splits = 4;
    constexpr auto most_samples = static_cast<float>(VisitPack::most_samples);
    const CellPack cells{all.data(), visit.cell};
    const SpectrumPack stake =
        sqr(visit.throughput) * gather_spectra([&](uint32_t lane) { return all[visit.first_cell[lane]].sensitivity; });
    const Floats plain = plain_survival(visit);
    const Floats most_rays =
        select(is_long(visit), plain, select(is_smooth & (visit.splits < most_splits), most_samples, Floats(1)));
    const Floats rays =
        clamp(samples_for(cells, &Cell::scattering, stake), least_share(visit, is_matte) * plain, most_rays);
    const Floats lights = clamp(samples_for(cells, &Cell::lighting, stake), fewest_lights, most_samples);
    // A power of two keeps a pixel's samples stratified, and light samples then err less than their variance says.
    const Mask is_first = visit.segments == 1;
    visit.scattering = select(is_first, nearest_power_of_two(rays), rays);
    visit.lighting = select(is_first, nearest_power_of_two(0.8f * lights), lights);
    visit.guided_share =
        select(is_smooth, Floats::generate([&](uint32_t lane) { return cells[lane].guided_share; }), 0);
    visit.stake = min(stake, 1e12f);
}

}  // namespace nacre
