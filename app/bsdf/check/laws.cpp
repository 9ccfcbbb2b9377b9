#include "app/bsdf/check/laws.h"

#include <fmt/format.h>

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

    Finding energy(int samples) {
        Finding worst{Law::energy, 0, "", wo_};
        for (int channel = 0; channel < Spectrum::channels; ++channel) {
            Estimate albedo = albedo_of(bsdf_, wo_, samples, channel, rng_.bits());
            const auto noise = [&] { return 5 * std::sqrt(albedo.variance()); };
            // Samples that have all missed a rare lobe look surer than they are, so a failure gets a closer look too.
            if ((albedo.mean() > 1.01 && noise() > 0.005) || albedo.mean() - noise() > 1.002)
                albedo = albedo_of(bsdf_, wo_, 64 * samples, channel, rng_.bits());
            const double severity = (albedo.mean() - noise()) / 1.002;
            if (severity >= worst.severity)
                worst = {Law::energy, severity, fmt::format("the albedo is {:.4f}", albedo.mean()),
                         wo_,         {},       wo_.z > 0.9f ? cause_of_gain(albedo.mean()) : ""};
        }
        return worst;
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

    /// For a stochastic model: the weights that samples bring to each patch of the sphere, against the integral of f.
    Finding mean_weights(Transport transport) {
        constexpr int samples = 20000;
        const auto patch_of = [](const Vec3& w) {
            return std::min(static_cast<int>((w.z + 1) * 2), 3) * 4 + (w.x > 0 ? 2 : 0) + (w.y > 0 ? 1 : 0);
        };
        std::array<Estimate, 16> sampled;
        std::array<Estimate, 16> evaluated;
        const BsdfContext context{.transport = transport, .rng = &rng_};
        double heaviest = 1;
        for (int i = 0; i < samples; ++i) {
            const auto sample = bsdf_.sample(wo_, random_for(rng_), context);
            if (sample && !sample->is_delta()) sampled[patch_of(sample->wi)].add(sample->weight.mean());
            if (sample) heaviest = std::max<double>(heaviest, sample->weight.mean());
            const Vec3 wi = sample_sphere(rng_.uniform_2d());
            const float f = transport == Transport::radiance ? bsdf_.evaluate(wo_, wi, context).f.mean()
                                                             : bsdf_.evaluate(wi, wo_, {.rng = &rng_}).f.mean();
            evaluated[patch_of(wi)].add(f * std::abs(wi.z) / sphere_pdf);
        }
        Finding worst{transport == Transport::radiance ? Law::weights : Law::transport};
        for (size_t patch = 0; patch < sampled.size(); ++patch) {
            sampled[patch].count = evaluated[patch].count = samples;
            // A patch that few samples reach is given the error of a few. Even directions miss a sharp lobe, and
            // then fall short by more than their variance shows.
            const double error = std::sqrt(sampled[patch].variance() + evaluated[patch].variance() +
                                           sqr(2 * heaviest / samples) + sampled[patch].mean() * peak() / samples);
            const double severity = std::abs(sampled[patch].mean() - evaluated[patch].mean()) / (5.5 * error);
            if (severity > worst.severity)
                worst = {worst.law, severity,
                         fmt::format("samples bring {:.4f} to a patch over which f integrates to {:.4f}",
                                     sampled[patch].mean(), evaluated[patch].mean()),
                         wo_};
        }
        return worst;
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

    /// About the largest weight that an even sample of the sphere can have.
    double peak() {
        for (int i = 0; peak_samples_.count < 200 && i < 1000; ++i) {
            const auto sample = bsdf_.sample(wo_, random_for(rng_), {.rng = &rng_});
            if (sample && !sample->is_delta()) peak_samples_.add(sample->weight.mean() * sample->pdf / sphere_pdf);
        }
        return peak_samples_.count > 0 ? peak_samples_.mean() : 0;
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
    Estimate peak_samples_;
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
        if (traits.conserving) add(View(bsdf, direction_at(degrees, rng.uniform()), rng.bits()).energy(1000));
    }
    if (depth == Depth::finite_and_energy) return findings;

    for (const double degrees : {5., 60., 110.}) {
        if (degrees > 90 && !has_back) continue;
        View view(bsdf, direction_at(degrees + (degrees > 90 ? 60. : 22.) * rng.uniform(), rng.uniform()), rng.bits());
        if (has(bsdf.lobes(), Lobe::stochastic)) {
            add(view.mean_weights(Transport::radiance));
            if (traits.physical) add(view.mean_weights(Transport::importance));
            continue;
        }
        if (traits.reciprocal) add(view.reciprocity());
        if (traits.isotropic) add(view.isotropy());
        add(view.weights({}));
        if (traits.physical) {
            add(view.weights(from_light));
            add(view.transport());
        }
        if (has(bsdf.lobes(), Lobe::smooth)) std::ranges::for_each(view.distribution(), add);
    }
    return findings;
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
