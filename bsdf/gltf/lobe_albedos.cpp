#include "bsdf/gltf/lobe_albedos.h"

#include "bsdf/brdf/microfacet_brdf.h"
#include "bsdf/microfacet/ggx_facets.h"
#include "core/simd/functions.h"

namespace nacre::gltf {
namespace {

Spectrum integrate(float roughness, float cosine) {
    const Vec3Pack wo(Vec3{std::sqrt(1 - sqr(cosine)), 0, cosine});
    const generic::Ggx<Floats> facets{{sqr(roughness), sqr(roughness)}, true};
    constexpr uint32_t points = 2048;
    SpectrumPack sum;
    for (uint32_t first = 0; first < points; first += pack_size) {
        // This is Fibonacci's lattice, crowded towards GGX's tail and the sheen's horizon.
        const Floats index = to_real(lane_numbers() + first);
        const Floats rest = (index + 0.5f) / points;
        const Floats turns = index * 0.618034f - floor(index * 0.618034f);
        const Vec3Pack h = facets.sample_normal(wo, {1 - sqr(rest), turns});
        const Vec3Pack wi = reflect(wo, h);
        const auto [f, pdf] = generic::torrance_sparrow(facets, wo, wi, h);
        const Floats weight = select(wi.z > 0 && pdf > 0, f.red * wi.z / pdf, 0);
        const Floats schlick = pow5(1 - dot(wo, h));
        const Vec3Pack low = generic::sample_cap(Vec2Pack{1 - sqr(rest), turns}, Floats(1));
        sum = sum + SpectrumPack(weight * (1 - schlick), weight * schlick,
                                 sheen_lobe<Floats>(roughness, wo, low) * low.z * (2 * pi)) *
                        (2 * rest);
    }
    Spectrum total;
    for (uint32_t lane = 0; lane < pack_size; ++lane) total += sum[lane];
    return total / points;
}

}  // namespace

const LobeAlbedos& LobeAlbedos::get() {
    static const LobeAlbedos albedos;
    return albedos;
}

LobeAlbedos::LobeAlbedos() {
    for (uint32_t row = 0; row < roughnesses; ++row) {
        Spectrum sum;
        float weights = 0;
        for (uint32_t column = 0; column < cosines; ++column) {
            const float root = static_cast<float>(column) / (cosines - 1);
            const Spectrum entry = integrate(static_cast<float>(row) / (roughnesses - 1), std::max(sqr(root), 1e-4f));
            table_[column * roughnesses + row] = entry;
            const float weight = root * sqr(root) * (column + 1 == cosines ? 0.5f : 1);
            sum += entry * weight;
            weights += weight;
        }
        table_[cosines * roughnesses + row] = sum / weights;
    }
}

}  // namespace nacre::gltf
