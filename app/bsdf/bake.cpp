#include "app/bsdf/bake.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "app/bsdf/directions.h"

namespace nacre {
namespace {

/// By the pdf too, since the value of a stack is random.
bool is_isotropic(const Bsdf& bsdf) {
    const bool is_random = has(bsdf.lobes(), Lobe::stochastic);
    Rng rng(0);
    int differing = 0;
    for (int i = 0; i < 400; ++i) {
        const Vec3 wo = sample_cosine_hemisphere(rng.uniform_2d());
        const auto sample = bsdf.sample(wo, random_for(rng), {.rng = &rng});
        if (!sample || sample->is_delta()) continue;
        const auto measure = [&](const Vec3& a, const Vec3& b) {
            const BsdfValue value = bsdf.evaluate(a, b, {.rng = &rng});
            return is_random ? value.pdf : value.f.mean();
        };

        const float before = measure(wo, sample->wi);
        if (std::abs(measure(turned(wo), turned(sample->wi)) - before) > 0.02f * before) ++differing;
    }
    return differing < 20;
}

/// A cell whose centre is just under the horizon still serves directions above it.
std::optional<Vec3> raised(const Vec3& w) {
    if (w.z < -0.04f) return std::nullopt;
    return normalize(Vec3{w.x, w.y, std::max(w.z, 0.004f)});
}

}  // namespace

MerlData bake(const LoadedBsdf& source, int estimates, Diagnostics& diagnostics) {
    const Bsdf& bsdf = source.bsdf();
    const SourcePosition& where = source.node().where;
    if (!has(bsdf.lobes(), Lobe::diffuse_reflection | Lobe::glossy_reflection))
        throw InputError(where, "it has no diffuse or glossy reflection, which is all that a MERL file holds");
    if (!is_isotropic(bsdf)) throw InputError(where, "it is anisotropic, and a MERL file cannot hold that");
    if (has(bsdf.lobes(), Lobe::delta)) diagnostics.warn(where, "its mirror or clear lobe is left out");
    if (has(bsdf.lobes(), Lobe::transmission)) diagnostics.warn(where, "its transmission is left out");
    if (!source.material().is_constant()) diagnostics.warn(where, "each texture is replaced by its mean");

    constexpr int ring_size = MerlData::difference_angles * MerlData::azimuths;
    MerlData data{std::vector<Spectrum>(size_t{MerlData::half_angles} * ring_size, -1)};
    tbb::parallel_for(0, MerlData::half_angles * ring_size, [&](int cell) {
        const auto share = [](int index, int count) { return (index % count + 0.5) / count; };
        const auto [wo, wi] =
            from_half_and_difference(radians(90 * sqr(share(cell / ring_size, MerlData::half_angles))),
                                     radians(90 * share(cell / MerlData::azimuths, MerlData::difference_angles)),
                                     radians(180 * share(cell, MerlData::azimuths)));
        if (!raised(wo) || !raised(wi)) return;
        const Spectrum f = mean_value(bsdf, *raised(wo), *raised(wi), estimates, cell);
        if (!f.is_finite())
            throw InputError(where, fmt::format("{} is NaN or infinite somewhere; nacre bsdf check tells where",
                                                source.node().label()));
        data.values[cell] = max(f, 0);
    });
    return data;
}

}  // namespace nacre
