#include "app/bsdf/check/balance.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <valarray>

#include "app/bsdf/check/causes.h"
#include "app/bsdf/directions.h"

namespace nacre::workbench {
namespace {

/// On each side there are these lamps. The last is the delta lobes alone.
constexpr std::array<std::string_view, 8> lamp_names{"",
                                                     " near the lobe's middle",
                                                     " in the lobe's tails",
                                                     " towards +x",
                                                     " towards -x",
                                                     " towards +y",
                                                     " towards -y",
                                                     " by its delta lobe"};
constexpr size_t lamps = lamp_names.size();
constexpr size_t delta_lamp = lamps - 1;
constexpr size_t sum_count = 2 * lamps * Spectrum::channels;

/// The light under each side's lamps, in each channel.
using Sums = std::valarray<double>;
using BySide = std::array<float, 2>;

size_t place_of(size_t side, size_t lamp, int channel) { return (side * lamps + lamp) * Spectrum::channels + channel; }

/// What the samples bring less what they should, what they should, and the variance of that difference.
struct Balance {
    Sums excess = Sums(sum_count);
    Sums expected = Sums(sum_count);
    Sums variance = Sums(sum_count);
};

class View {
public:
    View(const Bsdf& bsdf, Transport transport, const Vec3& from, Rng rng)
        : wo(from), bsdf_(bsdf), transport_(transport) {
        std::array<std::vector<Vec3>, 2> found;
        for (int i = 0; i < 256; ++i) {
            const auto sample = draw(random_for(rng), rng);
            if (sample && side_of(sample->wi) == 1) eta = sample->eta;
            if (sample && !sample->is_delta()) found[side_of(sample->wi)].push_back(sample->wi);
        }
        for (size_t side = 0; side < 2; ++side) {
            if (found[side].size() < 8) continue;
            // Medians find a highlight that stands on a matte base.
            const auto median = [&](auto of) {
                std::vector<Vec3>& all = found[side];
                std::ranges::nth_element(all, all.begin() + std::ssize(all) / 2, {}, of);
                return std::invoke(of, all[all.size() / 2]);
            };
            middles_[side] = {median(&Vec3::x), median(&Vec3::y), median(&Vec3::z)};
            widths_[side] = std::max(median([&](const Vec3& wi) { return length(wi - middles_[side]); }), 1e-3f);
        }
    }

    Balance measure(int samples, uint64_t seed) const {
        Rng rng(seed);
        Balance balance;
        const BySide drawn = add_samples(balance, samples, rng);
        const BySide implied = has(bsdf_.lobes(), Lobe::smooth) ? add_integral(balance, samples, rng) : BySide{};
        if (has(bsdf_.lobes(), Lobe::delta)) add_delta_lobes(balance, samples, rng);
        balance.excess -= balance.expected;
        // A few samples may have missed a faint lobe, and the quadrature the edge of a sharp one.
        for (size_t i = 0; i < sum_count; ++i) {
            const size_t side = i / Spectrum::channels / lamps;
            const double heaviest = std::max({drawn[0], drawn[1], drawn[side] > 0 ? 0 : implied[side]});
            balance.variance[i] += sqr(3 * heaviest / samples);
        }
        return balance;
    }

    Vec3 wo;
    float eta = 1;

private:
    size_t side_of(const Vec3& wi) const { return same_side(wo, wi) ? 0 : 1; }

    std::optional<BsdfSample> draw(const BsdfRandom& u, Rng& rng) const {
        return bsdf_.sample(wo, u, {.transport = transport_, .rng = &rng});
    }

    /// The lamps are smooth, since evenly spread points integrate that best.
    void add(Sums& sums, const Vec3& wi, bool is_delta, Spectrum light) const {
        const size_t side = side_of(wi);
        const Vec3 offset = (wi - middles_[side]) / widths_[side];
        const float middle = 1 / (1 + sqr(length_squared(offset)));
        const auto ramp = [](float x) { return 0.5f + x / std::sqrt(1 + 4 * x * x); };
        const float x = ramp(offset.x);
        const float y = ramp(offset.y);
        const auto shares = is_delta ? std::array<float, lamps>{0, 0, 0, 0, 0, 0, 0, 1}
                                     : std::array<float, lamps>{1, middle, 1 - middle, x, 1 - x, y, 1 - y, 0};
        for (size_t lamp = 0; lamp < lamps; ++lamp) {
            for (int channel = 0; channel < Spectrum::channels; ++channel)
                sums[place_of(side, lamp, channel)] += shares[lamp] * light[channel];
        }
    }

    /// Adds the mean of some independent sums to `mean`, and its variance to the balance.
    static void average(Sums& mean, Balance& balance, const std::function<void(Sums&)>& add_one) {
        Sums total(sum_count);
        Sums squares(sum_count);
        for (int i = 0; i < replicas; ++i) {
            Sums one(sum_count);
            add_one(one);
            total += one;
            squares += one * one;
        }
        mean += total / double{replicas};
        balance.variance += std::abs(squares - total * total / double{replicas}) / double{replicas * (replicas - 1)};
    }

    /// Returns the largest weights.
    BySide add_samples(Balance& balance, int samples, Rng& rng) const {
        const int count = samples / replicas;
        BySide heaviest{};
        average(balance.excess, balance, [&](Sums& sums) {
            const BsdfRandom shift = random_for(rng);
            for (int i = 0; i < count; ++i) {
                const auto sample = draw(even_random(i, shift), rng);
                if (!sample) continue;
                add(sums, sample->wi, sample->is_delta(), sample->weight / static_cast<float>(count));
                float& own = heaviest[side_of(sample->wi)];
                own = std::max(own, sample->weight.largest());
            }
        });
        return heaviest;
    }

    void add_delta_lobes(Balance& balance, int samples, Rng& rng) const {
        const int count = has(bsdf_.lobes(), Lobe::stochastic) ? samples / replicas : 1;
        average(balance.expected, balance, [&](Sums& sums) {
            for (int i = 0; i < count; ++i) {
                bsdf_.for_each_delta(wo, {.transport = transport_, .rng = &rng}, [&](const BsdfSample& lobe) {
                    add(sums, lobe.wi, true, lobe.weight / static_cast<float>(count));
                });
            }
        });
    }

    /// Returns the largest weights that f and the pdf imply, which serve on a side that no sample has reached.
    BySide add_integral(Balance& balance, int samples, Rng& rng) const {
        const auto smooth = [&](Rng& pilot) {
            const auto sample = draw(random_for(pilot), pilot);
            return sample && !sample->is_delta() ? std::optional(sample->wi) : std::nullopt;
        };
        const bool is_stochastic = has(bsdf_.lobes(), Lobe::stochastic);
        // A finer quadrature would gain nothing on the noise of the estimates themselves.
        const int pilots = std::min(samples / 4, is_stochastic ? 16384 : 65536);
        const int repeats = samples / 4 / pilots;
        BySide heaviest{};
        Sums difference(sum_count);
        Sums unreached(sum_count);
        for (int repeat = 0; repeat < repeats; ++repeat) {
            bool is_second = false;
            SampledSphere(smooth, 0, pilots, rng.bits()).for_each_point([&](const Vec3& wi, double solid_angle) {
                // A stochastic model has no other test of reciprocity, so light from a lamp is held to f from the eye.
                const bool swaps = is_stochastic && transport_ == Transport::importance;
                const BsdfValue value = swaps ? bsdf_.evaluate(wi, wo, {.rng = &rng})
                                              : bsdf_.evaluate(wo, wi, {.transport = transport_, .rng = &rng});
                const Spectrum light = value.f * static_cast<float>(std::abs(wi.z) * solid_angle / repeats);
                float& own = heaviest[side_of(wi)];
                if (value.pdf > 0) own = std::max(own, value.f.largest() * std::abs(wi.z) / value.pdf);
                add(balance.expected, wi, false, light);
                add(difference, wi, false, is_second ? light * -1 : light);
                if (!is_stochastic && value.f.mean() * std::abs(wi.z) > 0.01f * static_cast<float>(samples) * value.pdf)
                    add(unreached, wi, false, light);
                if (is_second) {
                    for (size_t i = 0; i < sum_count; ++i) balance.variance[i] += sqr(std::exchange(difference[i], 0));
                }
                is_second = !is_second;
            });
        }
        // Light that so few samples reach is a matter for the law of variance.
        balance.variance += unreached * unreached;
        return heaviest;
    }

    static constexpr int replicas = 16;

    const Bsdf& bsdf_;
    Transport transport_;
    std::array<Vec3, 2> middles_{};
    std::array<float, 2> widths_{1, 1};
};

/// How one balance stands.
struct Standing {
    double severity = 0;
    size_t worst = 0;
    /// Whether an error of 1% in a side's light could still hide.
    bool is_open = false;

    explicit Standing(const Balance& balance) {
        for (size_t i = 0; i < sum_count; ++i) {
            const auto channel = static_cast<int>(i % Spectrum::channels);
            double total = 1e-4;
            for (size_t side = 0; side < 2; ++side)
                total += balance.expected[place_of(side, 0, channel)] +
                         balance.expected[place_of(side, delta_lamp, channel)];
            const double scale = std::max(balance.expected[i], total / 4);
            const double deviation = std::sqrt(balance.variance[i]);
            // Within the narrowest lobes, a float's rounding alone moves half a percent of the light from lamp to lamp.
            const bool is_whole = i / Spectrum::channels % lamps % delta_lamp == 0;
            const double own = std::abs(balance.excess[i]) / ((is_whole ? 0.003 : 0.007) * scale + 4.5 * deviation);
            if (own > severity) std::tie(severity, worst) = std::pair(own, i);

            is_open =
                is_open || std::abs(balance.excess[i]) + 2.5 * deviation > (is_whole ? 0.01 * total : 0.03 * scale);
        }
    }
};

Finding finding_of(Law law, const Balance& balance, const View& view, bool is_mean) {
    const Standing standing(balance);
    const size_t i = standing.worst;
    const bool transmits = i / Spectrum::channels / lamps == 1;
    const double ratio = 1 + balance.excess[i] / balance.expected[i];
    return {
        law,
        standing.severity,
        fmt::format("samples bring {:.4f} times the light that f {}{}{}", ratio, transmits ? "transmits" : "reflects",
                    lamp_names[i / Spectrum::channels % lamps], is_mean ? ", over all views" : ""),
        view.wo,
        {},
        transmits && !is_mean ? cause_of_index_power(ratio, view.eta) : ""};
}

}  // namespace

Finding test_balance(const Bsdf& bsdf, Transport transport, Depth depth, uint64_t seed) {
    const bool is_stochastic = has(bsdf.lobes(), Lobe::stochastic);
    const Law law = !is_stochastic ? Law::sampling : transport == Transport::radiance ? Law::weights : Law::transport;
    Rng rng(seed);
    std::vector<View> views;
    for (const auto& [least, span] :
         {std::pair(0., 30.), std::pair(35., 25.), std::pair(68., 17.), std::pair(105., 65.)}) {
        if (least > 90 && !has(bsdf.lobes(), Lobe::transmission)) continue;
        const double degrees = least + span * rng.uniform();
        const Vec3 wo = direction_at(degrees, rng.uniform());
        views.emplace_back(bsdf, transport, wo, Rng(rng.bits()));
    }

    constexpr int fewest = 1 << 12;
    constexpr int most = 1 << 20;
    const int usual = depth == Depth::closely ? most / 4 : 4 * fewest;
    Finding worst{law};
    for (int samples = fewest; samples <= most; samples *= 4) {
        std::vector<Balance> balances(views.size());
        const uint64_t first_seed = rng.bits();
        tbb::parallel_for(size_t{0}, views.size(),
                          [&](size_t i) { balances[i] = views[i].measure(samples, Rng(first_seed + i).bits()); });
        // An error that all views share shows sooner in their sum.
        Balance together;
        for (const Balance& one : balances) {
            together.excess += one.excess;
            together.expected += one.expected;
            together.variance += one.variance;
        }
        const bool failed_before = !worst.holds();
        worst = finding_of(law, together, views[0], true);
        bool is_open = Standing(together).is_open;
        for (size_t i = 0; i < views.size(); ++i) {
            const Finding own = finding_of(law, balances[i], views[i], false);
            if (own.severity > worst.severity || (!own.holds() && !own.cause.empty())) worst = own;
            is_open = is_open || Standing(balances[i]).is_open;
        }
        // So many sums are compared that one failure may be luck, but not two in a row.
        if (failed_before && !worst.holds()) break;
        if (worst.severity < 0.7 && (!is_open || samples >= usual)) break;
    }
    return worst;
}

}  // namespace nacre::workbench
