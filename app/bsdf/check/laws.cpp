#include "app/bsdf/check/laws.h"

#include <fmt/format.h>

#include "app/bsdf/check/balance.h"
#include "app/bsdf/check/causes.h"
#include "app/bsdf/check/finite.h"
#include "app/bsdf/directions.h"
#include "bsdf/channel_mixing.h"

namespace nacre {
namespace {

constexpr BsdfContext from_light{.transport = Transport::importance};

/// The laws as they are seen from one direction.
class View {
public:
    View(const Bsdf& bsdf, const Vec3& wo, uint64_t seed) : bsdf_(bsdf), wo_(wo), rng_(seed) {}

    Finding energy() {
        const Estimate albedo = settled_albedo(false);
        return {Law::energy,
                (albedo.mean() - noise_of(albedo)) / 1.002,
                fmt::format("the albedo is {:.4f}", albedo.mean()),
                wo_,
                {},
                wo_.z > 0.9f ? cause_of_gain(albedo.mean()) : ""};
    }

    Finding lossless() {
        const Estimate albedo = settled_albedo(true);
        return {Law::lossless, std::abs(albedo.mean() - 1) / (0.002 + noise_of(albedo)),
                fmt::format("with white colours the albedo is {:.4f}", albedo.mean()), wo_};
    }

    Finding reciprocity() {
        return compare(Law::reciprocity, "f is {:.4g} times f with its directions swapped", {},
                       [&](const BsdfSample& sample) -> Values {
                           if (sample.is_delta()) return {};
                           return {value(wo_, sample.wi) * sqr(sample.eta), value(sample.wi, wo_)};
                       });
    }

    Finding isotropy() {
        Finding finding = compare(
            Law::isotropy, "f is {:.4g} times f turned about the normal", {}, [&](const BsdfSample& sample) -> Values {
                return sample.is_delta() ? Values{}
                                         : Values{value(wo_, sample.wi), value(turned(wo_), turned(sample.wi))};
            });
        finding.cause = "an anisotropic model must be registered with {.isotropic = false}";
        return finding;
    }

    Finding weights(const BsdfContext& context) {
        return compare(context.transport == Transport::radiance ? Law::weights : Law::transport,
                       "a sample has {:.4g} times the weight or pdf that evaluate gives", context,
                       [&](const BsdfSample& sample) -> Values {
                           if (sample.is_delta())
                               return {sample.weight * sample.pdf, delta_towards(wo_, sample.wi, context)};
                           const auto [f, pdf] = bsdf_.evaluate(wo_, sample.wi, context);
                           if (!has(bsdf_.lobes(), sample.lobe)) return {1, 0};
                           return is_close({sample.pdf, pdf}) ? Values{sample.weight, f * std::abs(sample.wi.z) / pdf}
                                                              : Values{sample.pdf, pdf};
                       });
    }

    Finding transport() {
        return compare(Law::transport, "radiance is scattered {:.4g} times as importance is on the way back", {},
                       [&](const BsdfSample& sample) -> Values {
                           if (!sample.is_delta())
                               return {value(wo_, sample.wi), bsdf_.evaluate(sample.wi, wo_, from_light).f};
                           return {sample.weight * sample.pdf * sqr(sample.eta),
                                   delta_towards(sample.wi, wo_, from_light)};
                       });
    }

    /// Normalisation, sampling and variance, which share their samples.
    std::array<Finding, 3> distribution() {
        const auto draw = [&](Rng& rng) {
            const auto sample = bsdf_.sample(wo_, random_for(rng), {});
            return sample && !sample->is_delta() ? std::optional(sample->wi) : std::nullopt;
        };
        const auto pdf = [&](const Vec3& wi) { return bsdf_.evaluate(wo_, wi, {}).pdf; };
        SampledSphere samples(draw, 12000, rng_.bits());
        SampledSphere::Agreement found = samples.test(pdf);
        // A closer look tells a small error from bad luck.
        if (found.scale_excess > 0.6 || found.shape_excess > 2.5) {
            samples = SampledSphere(draw, 200000, rng_.bits());
            found = samples.test(pdf);
        }
        const std::string cause = found.holds() ? "" : cause_of_wrong_pdf(samples, bsdf_, wo_);
        return {Finding{Law::normalisation,
                        found.scale_excess,
                        fmt::format("the pdf integrates to {:.4f}, and {:.4f} of the samples succeed", found.integral,
                                    found.successes),
                        wo_,
                        {},
                        cause},
                Finding{Law::sampling, found.shape_excess / chi_square_limit,
                        fmt::format("chi-square is {:.1f} deviations above its mean; round wi there are {:.3g} times "
                                    "the samples that the pdf says",
                                    found.shape_excess, found.worst_ratio),
                        wo_, found.worst, cause},
                variance(samples)};
    }

private:
    /// What is, and what should be.
    using Values = std::array<Spectrum, 2>;

    /// Near the critical angle, a direction's rounding grows with the square of the ratio of the indices.
    static bool is_close(const Values& values, float eta = 1) {
        const auto [a, b] = values;
        return max(a - b, b - a).largest() <=
               3e-3f * std::max(sqr(std::max(eta, 1 / eta) / 2), 1.f) * max(a, b).largest() + 1e-7f;
    }

    Spectrum value(const Vec3& wo, const Vec3& wi) const { return bsdf_.evaluate(wo, wi, {}).f; }

    Spectrum delta_towards(const Vec3& wo, const Vec3& wi, const BsdfContext& context) const {
        Spectrum sum;
        bsdf_.for_each_delta(wo, context,
                             [&](const BsdfSample& lobe) { sum += length(lobe.wi - wi) < 1e-3f ? lobe.weight : 0; });
        return sum;
    }

    static double noise_of(const Estimate& albedo) { return 5 * std::sqrt(albedo.variance()); }

    /// Gives the worst channel's, with as many samples as it takes to tell a gain of 1%, and a loss if that counts.
    Estimate settled_albedo(bool counts_loss) {
        const auto excess = [&](const Estimate& albedo) {
            return counts_loss ? std::abs(albedo.mean() - 1) : albedo.mean() - 1;
        };
        Estimate worst;
        for (const int samples : {128, 1024, 16384}) {
            std::array<Estimate, Spectrum::channels> albedos;
            for (int replica = 0; replica < 16; ++replica) {
                const Spectrum albedo = workbench::mean_albedo(bsdf_, wo_, samples, rng_.bits());
                for (int channel = 0; channel < Spectrum::channels; ++channel) albedos[channel].add(albedo[channel]);
            }
            worst = std::ranges::max(albedos, {}, excess);
            // Samples that have all missed a rare lobe look surer than they are, so a failure gets a closer look too.
            if (excess(worst) + noise_of(worst) / 2 < 0.01 && excess(worst) - noise_of(worst) < 0.002) break;
            if (samples > 128 && excess(worst) - noise_of(worst) > 0.02) break;
        }
        return worst;
    }

    template <class Measure>
    Finding compare(Law law, std::string_view wording, const BsdfContext& context, Measure measure) {
        constexpr int samples = 600;
        // Rounding can put a direction on the other side of a table's edge, or of a lobe's.
        constexpr double strays = 6;
        std::vector<Discrepancy> wrong;
        for (int i = 0; i < samples; ++i) {
            const auto sample = bsdf_.sample(wo_, random_for(rng_), context);
            const Values values = sample ? measure(*sample) : Values{};
            if (sample && !is_close(values, sample->eta))
                wrong.push_back({wo_, sample->wi, sample->eta, values[0].mean() / values[1].mean()});
        }
        const double severity = static_cast<double>(wrong.size()) / strays;
        if (severity <= 1) return {law, severity};
        const Discrepancy worst =
            std::ranges::max(wrong, {}, [](const Discrepancy& at) { return std::abs(std::log(at.ratio)); });
        return {law,
                severity,
                fmt::format(fmt::runtime(wording), worst.ratio) +
                    fmt::format("; {} of {} samples are off", wrong.size(), samples),
                wo_,
                worst.wi,
                cause_of_discrepancies(wrong)};
    }

    Finding variance(const SampledSphere& sphere) {
        double light = 0;
        double unreached = 0;
        Vec3 missed;
        sphere.for_each_point([&](const Vec3& wi, double solid_angle) {
            const auto [f, pdf] = bsdf_.evaluate(wo_, wi, {});
            const double part = f.mean() * std::abs(wi.z) * solid_angle;
            light += part;
            if (pdf > 0 || part == 0) return;
            unreached += part;
            missed = wi;
        });
        if (const double severity = unreached / (1e-3 * light + 1e-6); severity > 1) {
            return {Law::variance,
                    severity,
                    fmt::format("{:.3g}% of the light goes where the pdf is 0", 100 * unreached / light),
                    wo_,
                    missed,
                    "mix in some samples of the cosine"};
        }
        Estimate weight;
        for (int i = 0; i < 2000; ++i) {
            const auto sample = bsdf_.sample(wo_, random_for(rng_), {});
            weight.add(sample ? sample->weight.mean() : 0);
        }
        constexpr double useless = 300;
        const double spread = weight.variance() * weight.count / sqr(std::max(weight.mean(), 0.1));
        return {Law::variance,
                spread / useless,
                fmt::format("the weights' relative variance is {:.3g}", spread),
                wo_,
                {},
                "the pdf is far too low somewhere"};
    }

    const Bsdf& bsdf_;
    Vec3 wo_;
    Rng rng_;
};

}  // namespace

bool keep_worst(std::vector<Finding>& findings, const Finding& finding) {
    const auto place = std::ranges::lower_bound(findings, finding.law, {}, &Finding::law);
    if (place == findings.end() || place->law != finding.law) {
        findings.insert(place, finding);
        return true;
    }
    // A failure that shows its cause says more than a worse one that does not. A NaN is the worst.
    const auto rank = [](const Finding& one) {
        return std::tuple(!one.holds(), !one.holds() && !one.cause.empty(),
                          std::isnan(one.severity) ? unbounded : one.severity);
    };
    if (rank(finding) <= rank(*place)) return false;
    *place = finding;
    return true;
}

std::vector<Finding> test_laws(const Bsdf& bsdf, const Traits& traits, Depth depth, uint64_t seed) {
    Rng rng(seed);
    std::vector<Finding> findings{test_finite(bsdf, rng.bits())};
    if (!findings[0].holds()) return findings;
    const auto add = [&](const Finding& finding) { keep_worst(findings, finding); };
    const bool has_back = has(bsdf.lobes(), Lobe::transmission);

    for (const double degrees : {0., 50., 80., 89., 130.}) {
        if (traits.conserving) add(View(bsdf, direction_at(degrees, rng.uniform()), rng.bits()).energy());
    }
    if (depth == Depth::finite_and_energy) return findings;

    if (has(bsdf.lobes(), Lobe::stochastic)) {
        add(workbench::test_balance(bsdf, Transport::radiance, depth, rng.bits()));
        if (traits.physical) add(workbench::test_balance(bsdf, Transport::importance, depth, rng.bits()));
        return findings;
    }
    for (const double degrees : {5., 60., 110.}) {
        if (degrees > 90 && !has_back) continue;
        View view(bsdf, direction_at(degrees + (degrees > 90 ? 60. : 22.) * rng.uniform(), rng.uniform()), rng.bits());
        if (traits.reciprocal) add(view.reciprocity());
        if (traits.isotropic) add(view.isotropy());
        add(view.weights({}));
        if (traits.physical) {
            add(view.weights(from_light));
            add(view.transport());
        }
        if (has(bsdf.lobes(), Lobe::smooth)) std::ranges::for_each(view.distribution(), add);
    }
    // A wrong pdf or weight would only be reported twice.
    const auto upsets_balance = [](const Finding& one) {
        return !one.holds() && (one.law == Law::normalisation || one.law == Law::sampling || one.law == Law::weights);
    };
    if (std::ranges::none_of(findings, upsets_balance))
        add(workbench::test_balance(bsdf, Transport::radiance, depth, rng.bits()));
    return findings;
}

Finding test_lossless(const Bsdf& bsdf, uint64_t seed) {
    Rng rng(seed);
    std::vector<Finding> worst;
    for (const double degrees : {0., 50., 80., 130., 170.}) {
        if (degrees < 90 ||
            has(bsdf.lobes(), Lobe::diffuse_transmission | Lobe::glossy_transmission | Lobe::delta_transmission))
            keep_worst(worst, View(bsdf, direction_at(degrees, rng.uniform()), rng.bits()).lossless());
    }
    return worst[0];
}

Finding test_wavelengths(const Material& material) {
    if (!material.follows_wavelengths())
        return {Law::wavelengths, 0.5,
                "it has RGB in its code, so a spectral render lifts its values to smooth spectra"};
    const auto mixing = spectral::find_channel_mixing(material);
    if (!mixing) return {Law::wavelengths};
    return {Law::wavelengths,
            2,
            fmt::format("at {} nm it is {:.4g} alone, but {:.4g} beside other wavelengths", mixing->nanometres,
                        mixing->alone, mixing->in_company),
            mixing->wo,
            mixing->wi,
            "an RGB constant, a luminance or one channel stands for all; a model that reads only the hero wavelength "
            "must be registered with {.dispersive = true}"};
}

std::vector<Finding> test_phase_laws(const Bsdf& phase, Depth depth, uint64_t seed) {
    // A function of the angle alone is reciprocal and isotropic by its form.
    std::vector<Finding> findings =
        test_laws(phase, {.reciprocal = false, .isotropic = false, .physical = false}, depth, seed);
    if (!findings[0].holds()) return findings;
    const Estimate albedo = albedo_of(phase, direction_at(30), 20000, 0, seed);
    keep_worst(findings,
               {Law::lossless,
                std::abs(albedo.mean() - 1) / (0.002 + 5 * std::sqrt(albedo.variance())),
                fmt::format("it integrates to {:.4f}", albedo.mean()),
                direction_at(30),
                {},
                "a medium's albedo says how much light is lost, and its phase function only where the rest goes"});
    return findings;
}

}  // namespace nacre
