#include "tests/bsdf/laws.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "core/sampling/warp.h"
#include "tests/support/bsdfs.h"
#include "tests/support/chi_square.h"

namespace nacre::test {
namespace {

bool is_close(Spectrum a, Spectrum b) { return max(a - b, b - a).largest() <= 3e-3f * max(a, b).largest() + 1e-7f; }

template <class IsWrong>
double share_of_samples(const Bsdf& bsdf, const Vec3& wo, IsWrong is_wrong) {
    constexpr int samples = 1000;
    Rng rng(2);
    int wrong = 0;
    for (int i = 0; i < samples; ++i) {
        const auto sample = bsdf.sample(wo, random_for(rng), {});
        if (sample && is_wrong(*sample)) ++wrong;
    }
    return static_cast<double>(wrong) / samples;
}

bool is_sound(Spectrum value) { return value.is_finite() && value.smallest() >= 0; }

std::string text_of(const Vec3& w) { return fmt::format("{},{},{}", w.x, w.y, w.z); }

std::vector<Vec3> awkward_directions() {
    std::vector<Vec3> directions{{1, 0, 0}};
    for (const float side : {1.f, -1.f}) {
        for (const float z : {1.f, 1 - unit_roundoff, 0.6f, 1e-3f, 2e-7f, 1e-12f, 1e-30f}) {
            for (const float turns : {0.f, 0.25f, 0.5f})
                directions.push_back(spherical_direction(safe_sqrt(1 - sqr(z)), side * z, turns));
        }
    }
    return directions;
}

bool samples_stay_finite(const Bsdf& bsdf, const Vec3& wo, const BsdfContext& context) {
    constexpr std::array ends{0.f, 0.5f, almost_one};
    for (size_t i = 0; i < 27; ++i) {
        const auto sample = bsdf.sample(wo, {{ends[i % 3], ends[i / 3 % 3]}, ends[i / 9]}, context);
        if (!sample || (is_sound(sample->weight) && is_sound(sample->pdf) && std::abs(length(sample->wi) - 1) < 1e-3f))
            continue;
        MESSAGE("from ", text_of(wo), " sample ", i, " goes to ", text_of(sample->wi), " with weight ",
                sample->weight[0], " and pdf ", sample->pdf);
        return false;
    }
    bool sound = true;
    bsdf.for_each_delta(wo, context,
                        [&](const BsdfSample& lobe) { sound = sound && is_sound(lobe.weight) && is_finite(lobe.wi); });
    return sound;
}

}  // namespace

double sampling_excess(const Bsdf& bsdf, const Vec3& wo) {
    const auto draw = [&](Rng& rng) {
        const auto sample = bsdf.sample(wo, random_for(rng), {});
        return sample && !sample->is_delta() ? std::optional(sample->wi) : std::nullopt;
    };
    // The samples stay the same. Only the quadrature gets finer, where a sharp lobe needs it.
    double excess = 0;
    for (const int steps : {8, 32, 160}) {
        excess = direction_excess(draw, [&](const Vec3& wi) { return bsdf.evaluate(wo, wi, {}).pdf; }, 30000, steps);
        if (excess < chi_square_limit) break;
    }
    return excess;
}

double share_of_wrong_weights(const Bsdf& bsdf, const Vec3& wo) {
    return share_of_samples(bsdf, wo, [&](const BsdfSample& sample) {
        if (sample.is_delta()) {
            bool is_listed = false;
            bsdf.for_each_delta(wo, {}, [&](const BsdfSample& lobe) {
                is_listed = is_listed ||
                            (length(lobe.wi - sample.wi) < 1e-5f && is_close(lobe.weight, sample.weight * sample.pdf));
            });
            return !is_listed;
        }
        const auto [f, pdf] = bsdf.evaluate(wo, sample.wi, {});
        return !is_close(pdf, sample.pdf) || !is_close(f * std::abs(sample.wi.z) / pdf, sample.weight) ||
               !has(bsdf.lobes(), sample.lobe);
    });
}

double share_of_asymmetric_pairs(const Bsdf& bsdf, const Vec3& wo, bool as_adjoint) {
    return share_of_samples(bsdf, wo, [&](const BsdfSample& sample) {
        if (sample.is_delta()) return false;
        const Spectrum f = bsdf.evaluate(wo, sample.wi, {}).f;
        if (as_adjoint) return !is_close(f, bsdf.evaluate(sample.wi, wo, {.transport = Transport::importance}).f);
        return !is_close(f * sqr(sample.eta), bsdf.evaluate(sample.wi, wo, {}).f);
    });
}

double histogram_excess(const Bsdf& bsdf, const Vec3& wo) {
    constexpr int rows = 4;
    constexpr int samples = 60000;
    using Histogram = std::array<Estimate, size_t{2} * rows * rows>;
    Histogram sampled;
    Histogram evaluated;
    Rng rng(6);
    float heaviest = 1;
    for (int i = 0; i < samples; ++i) {
        const auto sample = bsdf.sample(wo, random_for(rng), {.rng = &rng});
        if (sample && !sample->is_delta()) sampled[cell_of(sample->wi, rows)].add(sample->weight.mean());
        if (sample) heaviest = std::max(heaviest, sample->weight.mean());
        const Vec3 wi = sample_sphere(rng.uniform_2d());
        evaluated[cell_of(wi, rows)].add(bsdf.evaluate(wo, wi, {.rng = &rng}).f.mean() * std::abs(wi.z) / sphere_pdf);
    }
    double worst = 0;
    for (size_t cell = 0; cell < sampled.size(); ++cell) {
        sampled[cell].count = evaluated[cell].count = samples;
        // A patch that few samples reach is given the error of a few.
        const double error =
            std::sqrt(sampled[cell].variance() + evaluated[cell].variance() + sqr(2. * heaviest / samples));
        worst = std::max(worst, std::abs(sampled[cell].mean() - evaluated[cell].mean()) / error);
    }
    return worst;
}

bool stays_finite(const Bsdf& bsdf) {
    static const std::vector<Vec3> directions = awkward_directions();
    Rng rng(7);
    for (const Transport transport : {Transport::radiance, Transport::importance}) {
        const BsdfContext context{.transport = transport, .rng = &rng};
        for (const Vec3& wo : directions) {
            if (!samples_stay_finite(bsdf, wo, context)) return false;
            for (const Vec3& wi : directions) {
                const auto [f, pdf] = bsdf.evaluate(wo, wi, context);
                if (is_sound(f) && is_sound(pdf)) continue;
                MESSAGE("from ", text_of(wo), " to ", text_of(wi), " f is ", f[0], " and pdf ", pdf);
                return false;
            }
        }
    }
    return true;
}

}  // namespace nacre::test
