#include "app/bsdf/check/finite.h"

#include <fmt/format.h>

#include "app/bsdf/directions.h"

namespace nacre {
namespace {

bool is_sound(Spectrum value) { return value.is_finite() && value.smallest() >= 0; }

std::vector<Vec3> awkward_directions(Rng& rng) {
    std::vector<Vec3> directions;
    for (const float z : {0.6f, 1.f, 1 - unit_roundoff, 1e-3f, 2e-7f, 1e-12f, 1e-30f}) {
        for (const float side : {1.f, -1.f}) {
            for (const float turns : {0.f, 0.25f, 0.5f})
                directions.push_back(spherical_direction(safe_sqrt(1 - sqr(z)), side * z, turns));
        }
    }
    directions.push_back({1, 0, 0});
    for (int i = 0; i < 8; ++i) directions.push_back(sample_sphere(rng.uniform_2d()));
    return directions;
}

std::optional<Finding> fault_from(const Bsdf& bsdf, const Vec3& wo, const std::vector<Vec3>& directions,
                                  const BsdfContext& context) {
    std::optional<Finding> fault;
    const auto require = [&](Spectrum value, std::string_view what, const Vec3& wi) {
        if (fault || is_sound(value)) return;
        const bool grazes = std::min(std::abs(wo.z), std::abs(wi.z)) < 0.01f;
        fault = {Law::finite,
                 2,
                 fmt::format("{} is {},{},{}", what, value[0], value[1], value[2]),
                 wo,
                 wi,
                 !value.is_finite() && grazes
                     ? "at a grazing angle: a division by a cosine, or the root of a negative number?"
                     : ""};
    };
    for (const Vec3& wi : directions) {
        const auto [f, pdf] = bsdf.evaluate(wo, wi, context);
        require(f, "f", wi);
        require(pdf, "the pdf", wi);
    }
    const auto require_sound = [&](const BsdfSample& sample) {
        if (!fault && !(std::abs(length(sample.wi) - 1) < 1e-3f))
            fault = {Law::finite, 2, fmt::format("a sample's direction has the length {}", length(sample.wi)), wo,
                     sample.wi};
        require(sample.weight, "a sample's weight", sample.wi);
        require(sample.pdf, "a sample's pdf", sample.wi);
    };
    constexpr std::array ends{0.f, 0.5f, almost_one};
    for (size_t i = 0; i < 27; ++i) {
        if (const auto sample = bsdf.sample(wo, {{ends[i % 3], ends[i / 3 % 3]}, ends[i / 9]}, context))
            require_sound(*sample);
    }
    bsdf.for_each_delta(wo, context, require_sound);
    return fault;
}

}  // namespace

Finding test_finite(const Bsdf& bsdf, uint64_t seed) {
    Rng rng(seed);
    const std::vector<Vec3> directions = awkward_directions(rng);
    for (const Transport transport : {Transport::radiance, Transport::importance}) {
        for (const Vec3& wo : directions) {
            if (auto fault = fault_from(bsdf, wo, directions, {.transport = transport, .rng = &rng})) return *fault;
        }
    }
    return {Law::finite};
}

}  // namespace nacre
