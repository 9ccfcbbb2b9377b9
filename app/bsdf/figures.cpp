#include "app/bsdf/figures.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "app/bsdf/check/chi_square.h"
#include "app/bsdf/directions.h"
#include "core/schedule/stopwatch.h"

namespace nacre {
namespace {

constexpr int side = 64;

Vec3 light_at(double incidence) { return direction_at(incidence, 0.5f); }

/// `point_at` gives the x and the colour of each point.
template <class PointAt>
Plot::Curve curve_through(int count, PointAt point_at) {
    Plot::Curve curve{.points = std::vector<std::array<double, 2>>(count), .channels = std::vector<Spectrum>(count)};
    tbb::parallel_for(0, count, [&](int i) {
        std::tie(curve.points[i][0], curve.channels[i]) = point_at(i);
        curve.points[i][1] = curve.channels[i].mean();
    });
    return curve;
}

/// `directions` gives wo and wi for a point of the map, if it has any.
template <class Directions>
HeatMap filled(HeatMap map, const Bsdf& bsdf, Directions directions) {
    map.values.assign(size_t{side} * side, std::numeric_limits<float>::quiet_NaN());
    map.colours.assign(map.values.size(), map.values[0]);
    tbb::parallel_for(0, side * side, [&](int i) {
        const std::optional<std::pair<Vec3, Vec3>> pair =
            directions(map.x_coordinate(i % side), map.coordinate(i / side));
        if (!pair) return;
        map.colours[i] = mean_value(bsdf, pair->first, pair->second, 48, i);
        map.values[i] = map.colours[i].mean();
    });
    return map;
}

}  // namespace

Plot::Curve lobe_in_plane(const Bsdf& bsdf, double incidence) {
    constexpr int steps = 720;
    return curve_through(steps + 1, [&](int i) {
        const double angle = 360.0 * i / steps - 180;
        const Vec3 wo = direction_at(angle);
        return std::pair(angle, mean_value(bsdf, wo, light_at(incidence), 256, i) * std::abs(wo.z));
    });
}

Plot::Curve lobe_in_plane(const media::PhaseFunction& phase, double incidence) {
    Plot::Curve curve;
    for (int step = -360; step <= 360; ++step) {
        const float cosine = -dot(direction_at(step / 2.0), light_at(incidence));
        curve.points.push_back({step / 2.0, phase.evaluate(std::clamp(cosine, -1.f, 1.f))});
    }
    return curve;
}

Plot workbench::polar_plot(std::span<const LoadedBsdf* const> materials, std::span<const std::string> labels,
                           double incidence) {
    Plot plot{fmt::format("the viewer's angle; light from {:g}°", 0 - incidence), "f cos",
              Plot::Axes::logarithmic_polar};
    for (size_t i = 0; i < materials.size(); ++i) {
        const media::PhaseFunction* phase = materials[i]->phase();
        plot.curves.push_back(phase != nullptr ? lobe_in_plane(*phase, incidence)
                                               : lobe_in_plane(materials[i]->bsdf(), incidence));
        plot.curves.back().name = labels[i];
    }
    return plot;
}

void workbench::scale_together(std::span<HeatMap> maps) {
    double top = -6;
    double bottom = unbounded;
    for (const HeatMap& map : maps) {
        std::vector<double> logarithms;
        for (const Spectrum colour : map.colours) {
            for (int channel = 0; channel < Spectrum::channels; ++channel) {
                if (colour[channel] > 0 && colour[channel] < infinity)
                    logarithms.push_back(std::log10(colour[channel]));
            }
        }
        if (logarithms.empty()) continue;
        std::ranges::sort(logarithms);
        top = std::max(top, logarithms[logarithms.size() * 98 / 100]);
        bottom = std::min(bottom, logarithms[logarithms.size() / 20]);
    }
    const double decade = std::pow(10, std::floor(top));
    const double brightest = std::ceil(std::pow(10, top) / decade) * decade;
    // However bright a highlight is, the scale reaches down to a dark matte base.
    const double most_decades = std::max(std::ceil(std::log10(brightest)) + 3, 5.0);
    for (HeatMap& map : maps) {
        map.brightest = brightest;
        map.decades = static_cast<int>(std::clamp(std::ceil(std::log10(brightest) - bottom), 1.0, most_decades));
    }
}

HeatMap workbench::ratio_of(HeatMap map, const HeatMap& target) {
    constexpr float dark = 0.01f;
    for (size_t i = 0; i < map.values.size(); ++i) {
        map.colours[i] = (map.colours[i] + dark) / (target.colours[i] + dark);
        map.values[i] = map.colours[i].mean();
    }
    map.title = fmt::format("({} + {}) / ({} + {})", map.title, dark, target.title, dark);
    map.shows_ratios = true;
    return map;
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
    return filled({.x_label = "half angle",
                   .y_label = "difference angle",
                   .lowest = 0,
                   .highest = 90,
                   .side = side,
                   .has_quadratic_x = true},
                  bsdf, [](double half, double difference) {
                      return std::optional(from_half_and_difference(radians(half), radians(difference), radians(90)));
                  });
}

Plot::Curve albedo_by_angle(const Bsdf& bsdf) {
    return curve_through(
        45, [&](int i) { return std::pair(2.0 * i, workbench::mean_albedo(bsdf, light_at(2 * i), 8192, 0)); });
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
        // Every wavelength takes the same points, so that noise draws no ripples in the curve.
        for (int i = 0; i < samples; ++i) {
            Rng rng(i);
            const BsdfContext context{.transport = Transport::importance, .rng = &rng};
            const auto sample = bsdf.sample(light, workbench::even_random(i, {{0.5f, 0.5f}, 0.5f}), context);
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
