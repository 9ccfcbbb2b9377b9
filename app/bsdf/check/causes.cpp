#include "app/bsdf/check/causes.h"

#include <fmt/format.h>

#include "app/bsdf/directions.h"

namespace nacre {
namespace {

/// A prediction near 1 must be the closer, or it would explain any small error.
bool is_about(double found, double predicted) {
    return std::abs(found / predicted - 1) < std::min(0.012, std::abs(predicted - 1) / 4);
}

/// A factor that is easily left out or put in twice.
struct Factor {
    std::string_view if_missing;
    std::string_view if_extra;
    double (*value)(const Discrepancy&);
};

constexpr std::array index_powers{2, -2, 1, -1, 4, -4, 3, -3};

std::string wrong_power(std::string_view subject, int power) {
    return fmt::format("a wrong power of the index: {} is off by eta^{}", subject, power);
}

Vec3 half_of(const Discrepancy& at) { return normalize_or(at.wo + at.wi, {0, 0, 1}); }

constexpr std::array<Factor, 7> factors{{
    {"a wrong power of the index, by a missing eta squared",
     "a wrong power of the index, by a missing eta squared: radiance that refracts is scaled by it",
     [](const Discrepancy& at) -> double { return sqr(at.eta); }},
    {"missing cosine", "one cosine too many", [](const Discrepancy& at) -> double { return std::abs(at.wi.z); }},
    {"missing 1/(4 wo.h)", "1/(4 wo.h) once too often",
     [](const Discrepancy& at) -> double { return 1 / (4 * std::abs(dot(at.wo, half_of(at)))); }},
    {"the Jacobian 1/(4 wo.h) lacks its wo.h", "1/(wo.h) once too often",
     [](const Discrepancy& at) -> double { return 1 / std::abs(dot(at.wo, half_of(at))); }},
    {"the Jacobian has wi.z where wo.h belongs", "the Jacobian has wo.h where wi.z belongs",
     [](const Discrepancy& at) -> double { return std::abs(at.wi.z / dot(at.wo, half_of(at))); }},
    {"missing cosine of the half vector", "one cosine of the half vector too many",
     [](const Discrepancy& at) -> double { return std::abs(half_of(at).z); }},
    {"a missing cosine, of wi or of 1 / wo",
     "one cosine too many, or a missing 1 / cosine: f should leave out that of wi",
     [](const Discrepancy& at) -> double { return std::abs(at.wi.z / at.wo.z); }},
}};

}  // namespace

std::string cause_of_factor(double factor) {
    constexpr std::array<std::pair<double, std::string_view>, 6> constants{
        {{pi, "pi"}, {2 * pi, "2 pi"}, {4 * pi, "4 pi"}, {2, "2"}, {4, "4"}, {pi / 2, "pi / 2"}}};
    for (const auto& [value, name] : constants) {
        if (is_about(factor, value) || is_about(1 / factor, value)) return fmt::format("off by a constant {}", name);
    }
    return fmt::format("off by a constant {:.3f}", factor);
}

std::string cause_of_index_power(double factor, float eta) {
    for (const int power : index_powers) {
        if (is_about(factor, std::pow(eta, power))) return wrong_power("what refracts", power);
    }
    return "";
}

std::string cause_of_discrepancies(const std::vector<Discrepancy>& all) {
    const auto explains = [&](auto predicted) {
        const auto fits =
            std::ranges::count_if(all, [&](const Discrepancy& at) { return is_about(at.ratio, predicted(at)); });
        return static_cast<double>(fits) > 0.9 * static_cast<double>(all.size());
    };
    if (all.size() < 10) return "";
    for (const Factor& factor : factors) {
        if (explains([&](const Discrepancy& at) { return 1 / factor.value(at); }))
            return std::string(factor.if_missing);
        if (explains(factor.value)) return std::string(factor.if_extra);
    }
    for (const int power : index_powers) {
        if (explains([&](const Discrepancy& at) { return std::pow(at.eta, power); })) return wrong_power("it", power);
    }
    const double typical = all[all.size() / 2].ratio;
    return explains([&](const Discrepancy&) { return typical; }) && typical > 0 && typical < unbounded
               ? cause_of_factor(typical)
               : "";
}

std::string cause_of_gain(double albedo) {
    return albedo > 2.5 && albedo < 1.02 * pi ? "off by a constant pi: a missing 1/pi?" : "";
}

std::string cause_of_wrong_pdf(const SampledSphere& samples, const Bsdf& bsdf, const Vec3& wo) {
    const auto pdf = [&](const Vec3& from, const Vec3& wi) {
        return static_cast<double>(bsdf.evaluate(from, wi, {}).pdf);
    };
    // Beside a sharp lobe any factor is all but constant, so the named ones come first.
    for (const Factor& factor : std::span(factors).subspan(1, 5)) {
        for (const bool is_missing : {true, false}) {
            const auto mended = [&](const Vec3& wi) {
                const double density = pdf(wo, wi);
                return density > 0 ? density * std::pow(factor.value({wo, wi, 1, 1}), is_missing ? 1 : -1) : 0;
            };
            if (samples.test(mended).holds()) return std::string(is_missing ? factor.if_missing : factor.if_extra);
        }
    }
    Rng rng(0);
    float eta = 1;
    for (int i = 0; i < 100 && eta == 1; ++i) eta = bsdf.sample(wo, random_for(rng), {}).value_or(BsdfSample{}).eta;
    for (const int power : index_powers) {
        const auto mended = [&](const Vec3& wi) {
            return pdf(wo, wi) / (same_side(wo, wi) ? 1 : std::pow(eta, power));
        };
        if (eta != 1 && samples.test(mended).holds()) return wrong_power("the pdf of a refraction", power);
    }
    const auto swapped = [](const Vec3& w) { return Vec3{w.y, w.x, w.z}; };
    if (samples.test([&](const Vec3& wi) { return pdf(swapped(wo), swapped(wi)); }).holds())
        return "swapped tangents: the samples have u where the pdf has v";
    const SampledSphere::Agreement plain = samples.test([&](const Vec3& wi) { return pdf(wo, wi); });
    return plain.shape_excess < chi_square_limit ? cause_of_factor(plain.integral / plain.successes) : "";
}

}  // namespace nacre
