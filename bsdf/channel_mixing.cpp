#include "bsdf/channel_mixing.h"

#include "core/sampling/warp.h"

namespace nacre::spectral {

namespace {

/// With no `wi` it sums the delta lobes.
Spectrum value_of(const Bsdf& bsdf, const Vec3& wo, const std::optional<Vec3>& wi) {
    if (wi) return bsdf.evaluate(wo, *wi, {}).f;
    Spectrum sum;
    bsdf.for_each_delta(wo, {}, [&](const BsdfSample& lobe) { sum += lobe.weight; });
    return sum;
}

}  // namespace

std::optional<ChannelMixing> find_channel_mixing(const Material& material) {
    if (has(material.typical().lobes(), Lobe::stochastic) || material.disperses()) return std::nullopt;
    Arena arena(1024);
    const Wavelengths company{{640, 530, 450}, 1, true};
    const Bsdf& together = material.typical_at(company, arena);
    Rng rng(0);
    for (int channel = 0; channel < Spectrum::channels; ++channel) {
        const float nanometres = company.lengths[channel];
        const Bsdf& alone = material.typical_at(Wavelengths::single(nanometres), arena);
        for (int trial = 0; trial < 12; ++trial) {
            const Vec3 wo = sample_cosine_hemisphere(rng.uniform_2d()) * (trial < 9 ? 1.f : -1.f);
            // The model's own samples find its sharp lobes.
            const auto sample =
                trial % 3 == 1 ? together.sample(wo, {rng.uniform_2d(), rng.uniform()}, {}) : std::nullopt;
            std::optional<Vec3> wi;
            if (trial % 3 > 0) wi = sample ? sample->wi : sample_cosine_hemisphere(rng.uniform_2d());
            const float in_company = value_of(together, wo, wi)[channel];
            for (const float own : generic::channels_of(value_of(alone, wo, wi))) {
                if (std::abs(own - in_company) > 1e-3f * std::max(own, in_company) + 1e-7f)
                    return ChannelMixing{wo, wi, nanometres, own, in_company};
            }
        }
    }
    return std::nullopt;
}

}  // namespace nacre::spectral
