#include "integrators/guided/sample_counts.h"

namespace nacre {
namespace {

using wavefront::PackedScene;

constexpr float most_samples = 8;

/// Gives the mean number of samples that is most efficient (Rath et al. 2022; Meyer et al. 2024). Splitting only lowers
/// the variance, while roulette adds the square of the mean to it.
[[gnu::always_inline]] inline Floats samples_for(const CellPack& cells, MomentPerCost Cell::* technique,
                                                 const SpectrumPack& importance) {
    const SpectrumPack moment = gather_spectra([&](uint32_t lane) { return (cells[lane].*technique).moment; });
    const Floats spread = Floats::generate([&](uint32_t lane) { return (cells[lane].*technique).spread; });
    const Floats by_moment = sqrt((importance * moment).mean());
    return max(by_moment * spread, min(by_moment, 1));
}

/// The result is at least 1.
Floats nearest_power_of_two(Floats count) { return from_bits(bits_of(max(count * 1.35f, 1)) & 0x7f800000u); }

/// Improves on the counts that `mis` would take.
void plan_by_cells(const PathRules& rules, std::span<const Cell> all, const wavefront::VertexPack& vertices,
                   const GuidedPath& history, SampleCounts& counts) {
    constexpr float fewest_lights = 0.2f;
    constexpr uint32_t most_splits = 4;
    // The small errors of what was learned multiply along a path, and would ruin one of a thousand bounces.
    constexpr uint32_t longest_guided = 24;
    const wavefront::PathPack& paths = vertices.path;
    const CellPack cells{all.data(), counts.cell};
    const Mask follows_guide = paths.segments <= longest_guided;
    const Mask is_guided = follows_guide && has_any(vertices.binding, PackedScene::has_smooth_lobe) &&
                           paths.segments < rules.most_segments;
    const SpectrumPack importance =
        sqr(paths.throughput) * look_up_color(history.first_cell, [&](uint32_t cell) { return all[cell].sensitivity; });

    // At least this share of the paths that `mis` keeps go on, since what training has missed must not become a
    // firefly. A cell cannot tell which rays a glossy surface sends to a lamp, and thinning the first two bounces
    // spoils their stratification: doing both raised the variance for the same rays by up to 1.6 times.
    const Mask may_be_thinned =
        has_any(vertices.binding, PackedScene::has_diffuse_lobe) && paths.segments > 2 && rules.roulette.is_adaptive();
    const Floats fewest_rays = select(may_be_thinned, 0.4f, Floats(1)) * counts.rays;
    const Floats most_rays = select(is_guided && history.splits < most_splits, most_samples, Floats(1));
    const Floats rays = clamp(samples_for(cells, &Cell::scattering, importance), fewest_rays, most_rays);
    const Floats lights = clamp(samples_for(cells, &Cell::lighting, importance), fewest_lights, most_samples);

    // A power of two keeps a pixel's samples stratified, and light samples then err less than their variance says.
    const Mask is_first = paths.segments == 1;
    counts.rays = select(follows_guide, select(is_first, nearest_power_of_two(rays), rays), counts.rays);
    counts.lights = select(follows_guide, select(is_first, nearest_power_of_two(0.8f * lights), lights), 1);
    counts.guided_share =
        select(is_guided, Floats::generate([&](uint32_t lane) { return cells[lane].guided_share; }), 0);
    counts.importance = min(importance, 1e12f);
}

}  // namespace

SampleCounts plan_samples(const PackedScene& packed, std::span<const Cell> cells, const wavefront::VertexPack& vertices,
                          Uints cell) {
    const wavefront::PathPack& paths = vertices.path;
    GuidedPath history = GuidedPath::of(paths.tag);
    history.first_cell = select(paths.segments == 1, cell, history.first_cell);
    const SpectrumPack weight = paths.throughput * sqr(paths.eta);
    SampleCounts counts{packed.rules.roulette.survival_chance<Floats>(weight, paths.segments, paths.lossless_bounces),
                        1,
                        0,
                        cell,
                        min(sqr(weight), 4),
                        0};
    if (!cells.empty()) plan_by_cells(packed.rules, cells, vertices, history, counts);
    counts.lights = select(wavefront::Shading::can_be_lit(packed, vertices),
                           counts.lights * static_cast<float>(packed.rules.light_samples), 0);
    counts.tag = history.tag();
    return counts;
}

}  // namespace nacre
