#include "app/bsdf/figures.h"

#include <tbb/parallel_for.h>

#include "app/bsdf/check/chi_square.h"
#include "app/bsdf/directions.h"
#include "app/bsdf/loaded_bsdf.h"
#include "core/schedule/stopwatch.h"

namespace nacre {
namespace {

constexpr int side = 64;

Vec3 light_at(double incidence) { return direction_at(incidence, 0.5f); }

float value_at(const Bsdf& bsdf, const Vec3& wo, const Vec3& wi, int seed) {
    return mean_value(bsdf, wo, wi, 48, seed).mean();
}

/// `directions` gives wo and wi for a point of the map, if it has any.
template <class Directions>
HeatMap filled(HeatMap map, const Bsdf& bsdf, Directions directions) {
    map.values.assign(size_t{side} * side, std::numeric_limits<float>::quiet_NaN());
    tbb::parallel_for(0, side * side, [&](int i) {
        const std::optional<std::pair<Vec3, Vec3>> pair =
            directions(map.coordinate(i % side), map.coordinate(i / side));
        if (pair) map.values[i] = value_at(bsdf, pair->first, pair->second, i);
    });
    return map;
}

}  // namespace

Plot::Curve lobe_in_plane(const Bsdf& bsdf, double incidence) {
    constexpr int steps = 720;
    Plot::Curve curve{.points = std::vector<std::array<double, 2>>(steps + 1)};
    tbb::parallel_for(0, steps + 1, [&](int i) {
        const double angle = 360.0 * i / steps - 180;
        const Vec3 wo = direction_at(angle);
        curve.points[i] = {angle, mean_value(bsdf, wo, light_at(incidence), 256, i).mean() * std::abs(wo.z)};
    });
    return curve;
}

Plot::Curve lobe_in_plane(const media::PhaseFunction& phase, double incidence) {
    Plot::Curve curve;
    for (int step = -360; step <= 360; ++step) {
        const float cosine = -dot(direction_at(step / 2.0), light_at(incidence));
        curve.points.push_back({step / 2.0, phase.evaluate(std::clamp(cosine, -1.f, 1.f))});
    }
    return curve;
}

HeatMap lobe_from_above(const Bsdf& bsdf, double incidence, bool transmitted) {
    return filled({"", "wo.x", "wo.y", -1, 1, side}, bsdf,
                  [&](double x, double y) -> std::optional<std::pair<Vec3, Vec3>> {
                      if (sqr(x) + sqr(y) >= 1) return std::nullopt;
                      return std::pair(Vec3(Vec3d{x, y, std::sqrt(1 - sqr(x) - sqr(y)) * (transmitted ? -1 : 1)}),
                                       light_at(incidence));
                  });
}

HeatMap half_difference_slice(const Bsdf& bsdf) {
    return filled({"", "half angle", "difference angle", 0, 90, side}, bsdf, [](double half, double difference) {
        return std::optional(from_half_and_difference(radians(half), radians(difference), radians(90)));
    });
}

Plot::Curve albedo_by_angle(const Bsdf& bsdf) {
    constexpr int steps = 45;
    Plot::Curve curve{.points = std::vector<std::array<double, 2>>(steps)};
    tbb::parallel_for(0, steps, [&](int i) {
        curve.points[i] = {2.0 * i, 0};
        for (int channel = 0; channel < Spectrum::channels; ++channel)
            curve.points[i][1] += albedo_of(bsdf, light_at(2 * i), 6000, channel, channel).mean() / Spectrum::channels;
    });
    return curve;
}

Plot::Curve reflectance_by_wavelength(const Material& material, double incidence) {
    constexpr int steps = 101;
    constexpr int samples = 1024;
    const Vec3 light = light_at(incidence);
    Plot::Curve curve{.points = std::vector<std::array<double, 2>>(steps)};
    tbb::parallel_for(0, steps, [&](int step) {
        const auto nanometres = static_cast<float>(380 + 4 * step);
        Arena arena;
        const Bsdf& bsdf = material.typical_at(spectral::Wavelengths::single(nanometres), arena);
        double sum = 0;
        const auto add = [&](const BsdfSample& sample) { sum += same_side(light, sample.wi) ? sample.weight[0] : 0; };
        // Every wavelength takes the same points of Roberts's R3 sequence, so that noise draws no ripples in the curve.
        for (int i = 0; i < samples; ++i) {
            Rng rng(i);
            const BsdfContext context{.transport = Transport::importance, .rng = &rng};
            const auto along = [&](double stride) {
                return std::min(static_cast<float>(std::fmod(0.5 + i * stride, 1)), almost_one);
            };
            const auto sample =
                bsdf.sample(light, {{along(0.8191725134), along(0.6710436067)}, along(0.5497004779)}, context);
            if (sample && !sample->is_delta()) add(*sample);
            bsdf.for_each_delta(light, context, add);
        }
        curve.points[step] = {nanometres, sum / samples};
    });
    return curve;
}

std::array<Plot::Curve, 2> samples_and_pdf(const Bsdf& bsdf, double incidence) {
    constexpr int samples = 60000;
    const int bins = has(bsdf.lobes(), Lobe::transmission) ? 90 : 45;
    const Vec3 wo = light_at(incidence);
    std::array<Plot::Curve, 2> curves{{{}, {.dashed = true}}};
    for (Plot::Curve& curve : curves) {
        for (int bin = 0; bin < bins; ++bin) curve.points.push_back({2.0 * bin + 1, 0});
    }
    const auto add = [&](Plot::Curve& curve, const Vec3& w, double share) {
        const double bin = std::acos(std::clamp(w.z, -1.f, 1.f)) / radians(2);
        if (bin < bins) curve.points[static_cast<size_t>(bin)][1] += share / 2;
    };
    const auto draw = [&](Rng& rng) {
        const auto sample = bsdf.sample(wo, random_for(rng), {.rng = &rng});
        return sample && !sample->is_delta() ? std::optional(sample->wi) : std::nullopt;
    };
    Rng rng(1);
    for (int i = 0; i < samples; ++i) {
        if (const auto wi = draw(rng)) add(curves[0], *wi, 1.0 / samples);
    }
    SampledSphere(draw, samples, 2).for_each_point([&](const Vec3& wi, double solid_angle) {
        add(curves[1], wi, bsdf.evaluate(wo, wi, {.rng = &rng}).pdf * solid_angle);
    });
    return curves;
}

Timing time_calls(const Bsdf& bsdf) {
    struct Call {
        Vec3 wo;
        Vec3 wi;
        BsdfRandom u;
    };
    Rng rng(0);
    std::vector<Call> calls(4096);
    for (Call& call : calls)
        call = {sample_cosine_hemisphere(rng.uniform_2d()), sample_cosine_hemisphere(rng.uniform_2d()),
                random_for(rng)};
    // The fastest of several rounds is the one that the machine disturbed least.
    const auto nanoseconds = [&](auto work) {
        double fastest = unbounded;
        for (int round = 0; round < 12; ++round) {
            const Stopwatch stopwatch;
            for (const Call& call : calls) work(call);
            fastest = std::min(fastest, stopwatch.seconds());
        }
        return 1e9 * fastest / static_cast<double>(calls.size());
    };
    const BsdfContext context{.rng = &rng};
    return {nanoseconds([&](const Call& call) { bsdf.evaluate(call.wo, call.wi, context); }),
            nanoseconds([&](const Call& call) { bsdf.sample(call.wo, call.u, context); })};
}

}  // namespace nacre
