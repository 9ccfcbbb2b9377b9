#include "integrators/guided/cell_fit.h"

#include <numeric>

#include "core/film/noise.h"

namespace nacre {
namespace {

bool is_light(const Record& record) { return record.kind == Record::Kind::light; }

/// What the record adds to the squared error of the picture.
float error_of(const Record& record) { return record.importance * record.square.mean(); }

/// The sums of one technique's estimates.
struct Moments {
    Spectrum sum;
    Spectrum squares;
    float cost = 0;
    float count = 0;

    void add(const Record& record) {
        sum += record.value;
        squares += record.square;
        cost += record.cost;
        ++count;
    }

    Spectrum mean() const { return sum / std::max(count, 1.f); }

    /// Better sampling will leave this share of the second moment.
    MomentPerCost moment_per_cost(float share) const {
        if (count == 0) return {};
        // A cell's second moment hangs on its few brightest samples, and its mean much less, so the first is trusted in
        // part.
        const float excess = std::max(squares.mean() * share / count / (sqr(mean()).mean() + 1e-30f), 1.f);
        const Spectrum moment = sqr(mean()) * std::pow(excess, 0.35f);
        return {moment * (count / cost), std::sqrt(1 - 1 / excess)};
    }
};

/// Sets chances in proportion to the roots of these second moments, which is the best, with `caution` of them left as
/// the prior has them. Returns the share of the second moment that they leave, of `before`.
template <size_t N>
float share_out(std::array<float, N>& chances, const std::array<double, N>& moments, const std::array<float, N>& prior,
                float caution, double before) {
    double total = 0;
    for (const double moment : moments) total += std::sqrt(moment);
    double after = 0;
    for (size_t i = 0; i < N; ++i) {
        chances[i] = total > 0 ? mix(static_cast<float>(std::sqrt(moments[i]) / total), prior[i], caution) : prior[i];
        if (chances[i] > 0) after += moments[i] / chances[i];
    }
    return before > 0 ? static_cast<float>(after / before) : 1;
}

constexpr size_t sky_parts = sqr(lane_count);

void fit_sky(std::span<const Record> records, Cell& cell) {
    std::array<double, sky_parts> by_part{};
    double unwarped = 0;
    float sky_hits = 0;
    for (const Record& record : records) {
        if (record.sky_part >= sky_parts || record.value.is_black()) continue;
        by_part[record.sky_part] += error_of(record) * record.warp_pdf / sky_parts;
        unwarped += error_of(record) * record.warp_pdf;
        ++sky_hits;
    }
    std::array<float, sky_parts> even;
    even.fill(1.f / sky_parts);
    std::array<float, sky_parts> sky{};
    // Few samples find gains that are not there.
    const float left = share_out(sky, by_part, even, std::min(0.2f + 4 / (sky_hits + 1), 1.f), unwarped);
    cell.warps_sky = left * (1 + 4 / (sky_hits + 1)) < 0.8f ? 1 : 0;
    Lanes rows{};
    for (uint32_t row = 0; row < lane_count; ++row) {
        const Lanes columns = for_lanes([&](uint32_t column) { return sky[row * lane_count + column]; });
        cell.sky.columns[row] = SmallDistribution(columns);
        rows[row] = sum_of(columns);
    }
    cell.sky.rows = SmallDistribution(rows);
}

/// Returns the share of the light samples' second moment that is left.
float fit_lights(std::span<const Record> records, const std::array<float, LightSet::group_count>& group_shares,
                 Cell& cell) {
    fit_sky(records, cell);
    std::array<double, LightSet::group_count> by_group{};
    double before = 0;
    float hits = 0;
    for (const Record& record : records) {
        if (!is_light(record) || record.value.is_black()) continue;
        const float warp = record.sky_part >= sky_parts
                               ? 1
                               : record.warp_pdf / (cell.warps_sky ? cell.sky.density(record.sky_part) : 1);
        by_group[record.group] += error_of(record) * record.pdf * warp;
        before += error_of(record);
        ++hits;
    }
    const auto groups = static_cast<float>(std::ranges::count_if(group_shares, [](float share) { return share > 0; }));
    std::array<float, LightSet::group_count> prior{};
    for (size_t i = 0; i < prior.size(); ++i) prior[i] = group_shares[i] > 0 ? (group_shares[i] + 1 / groups) / 2 : 0;
    std::array<float, LightSet::group_count> chances{};
    const float share = share_out(chances, by_group, prior, std::min(0.25f + 2 / (hits + 1), 1.f), before);
    if (groups > 0) cell.groups = SmallDistribution(chances);
    return share;
}

/// Picks at most some hundreds of the scattered directions, by the light that they brought.
std::vector<LobeMixture::Weighted> bright_directions(std::span<const Record> records, float& evidence) {
    std::vector<float> weights;
    weights.reserve(records.size());
    for (const Record& record : records) {
        const float light = record.kind == Record::Kind::smooth ? std::sqrt(error_of(record)) : 0;
        // The second moment hangs on the brightest directions, so they count beyond their light.
        const float brightness = light * record.pdf / std::max(record.bsdf_pdf, 0.05f);
        weights.push_back(light > 0 ? light * std::cbrt(brightness) : 0);
    }
    // One firefly must not take a lobe for itself.
    double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (int pass = 0; pass < 4; ++pass) {
        const auto heaviest = static_cast<float>(total / 24);
        for (float& weight : weights) weight = std::min(weight, heaviest);
        total = std::accumulate(weights.begin(), weights.end(), 0.0);
    }
    constexpr int picks = 400;
    const double step = total / picks;
    std::vector<LobeMixture::Weighted> directions;
    double running = step / 2;
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < records.size() && total > 0; ++i) {
        const double weight = weights[i];
        sum += weight;
        squares += sqr(weight);
        running += weight;
        if (running < step) continue;
        const double count = std::floor(running / step);
        running -= count * step;
        directions.push_back({records[i].direction, static_cast<float>(count)});
    }
    evidence = squares > 0 ? static_cast<float>(sqr(sum) / squares) : 0;
    return directions;
}

/// Returns the share of the scattered rays' second moment that is left.
float fit_directions(std::span<const Record> records, Cell& cell) {
    float evidence = 0;
    const std::vector<LobeMixture::Weighted> directions = bright_directions(records, evidence);
    if (evidence < 6) return 1;
    const uint32_t lobes = std::clamp(static_cast<uint32_t>(evidence / 6), 1u, lane_count);
    cell.lobes = LobeMixture(directions, lobes, evidence);

    // The second moment under each share of guided rays, from 0 to 7/8.
    Lanes moments{};
    float before = 0;
    for (const Record& record : records) {
        if (is_light(record) || record.value.is_black()) continue;
        const float guided = record.kind == Record::Kind::smooth ? cell.lobes.pdf(record.direction) : 0;
        const float error = error_of(record);
        moments = for_lanes([&](uint32_t i) {
            return moments[i] +
                   error * record.pdf / (mix(record.bsdf_pdf, guided, static_cast<float>(i) / lane_count) + 1e-12f);
        });
        before += error;
    }
    // The lobes were fitted to these very samples, and so look better than they are.
    const float handicap = 1.05f + 3 * static_cast<float>(lobes) / evidence;
    const auto best = std::min_element(moments.begin() + 1, moments.end() - 2);
    if (!(*best * handicap < moments[0])) return moments[0] / before < 10 ? moments[0] / before : 1;
    cell.guided_share = static_cast<float>(best - moments.begin()) / lane_count;
    return *best * handicap / before;
}

}  // namespace

Cell fit_cell(std::span<const Record> records, const std::array<float, LightSet::group_count>& group_shares,
              PredictedError& error) {
    Cell cell;
    const std::array shares{fit_directions(records, cell), fit_lights(records, group_shares, cell)};
    std::array<Moments, 2> all;
    std::array<Moments, 2> first_hits;
    for (const Record& record : records) {
        error.before += error_of(record);
        error.after += error_of(record) * shares[is_light(record) ? 1 : 0];
        all[is_light(record) ? 1 : 0].add(record);
        if (record.is_first_hit) first_hits[is_light(record) ? 1 : 0].add(record);
    }
    cell.scattering = all[0].moment_per_cost(shares[0]);
    cell.lighting = all[1].moment_per_cost(shares[1]);

    // Only the ratios between a pixel's counts matter, since pixels get paths by their own need. The scale gives the
    // needier technique about this many samples at the first hit.
    constexpr float first_samples = 2;
    const std::array<Moments, 2>& seen = first_hits[0].count >= 64 ? first_hits : all;
    const Spectrum relative = 1 / (sqr(seen[0].mean() + seen[1].mean()) + static_cast<float>(noise_floor));
    const auto need = [&](size_t technique) {
        const MomentPerCost moment_per_cost = all[technique].moment_per_cost(shares[technique]);
        return all[technique].count == 0 ? 0 : (relative * moment_per_cost.moment).mean() * sqr(moment_per_cost.spread);
    };
    // A pixel's first light samples are stratified, so they err less than their variance says.
    cell.sensitivity = relative * (sqr(first_samples) / std::max({need(0), need(1) / 2, 1e-4f}));
    return cell;
}

}  // namespace nacre
