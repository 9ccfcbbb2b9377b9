#include "bsdf/microfacet/facet_loss.h"

#include <tbb/parallel_for.h>

#include "core/sampling/warp.h"

namespace nacre {
namespace {

/// Point `i` of a golden-ratio lattice.
Vec2 lattice_point(int i, int count) {
    return {(static_cast<float>(i) + 0.5f) / static_cast<float>(count),
            static_cast<float>(std::fmod(i * std::numbers::phi + 0.25, 1))};
}

float albedo_of(const Facets& facets, const Vec3& wo, int count) {
    float sum = 0;
    for (int i = 0; i < count; ++i) {
        // The points crowd towards the steep facets, which are few but are all that a grazing view sees.
        const auto [rest, turns] = lattice_point(i, count);
        const Vec3 h = facets.sample_normal(wo, {std::min(1 - sqr(rest), almost_one), turns});
        const auto [visible_density, normal_pdf] = facets.terms(wo, reflect(wo, h), h);
        if (normal_pdf > 0) sum += 2 * rest * visible_density * dot(wo, h) / (wo.z * normal_pdf);
    }
    return sum / static_cast<float>(count);
}

}  // namespace

FacetLoss::FacetLoss(const Facets& facets, bool is_isotropic) : loss_{}, azimuths_(is_isotropic ? 1 : most_azimuths) {
    tbb::parallel_for(0, azimuths_, [&](int row) {
        for (int node = 0; node < cosines; ++node) {
            const float cosine = std::max(sqr(static_cast<float>(node) / (cosines - 1)), 1e-4f);
            const float share = static_cast<float>(row) / (most_azimuths - 1);
            const Vec3 wo =
                normalize(Vec3{sqr(1 - share), sqr(share), 0}) * safe_sqrt(1 - sqr(cosine)) + Vec3{0, 0, cosine};
            loss_[row][node] = std::max(1 - albedo_of(facets, wo, is_isotropic ? 8192 : 2048), 0.f);
        }
    });
    constexpr int count = 4096;
    for (int i = 0; i < count; ++i) {
        const auto [sin_squared, turns] = lattice_point(i, count);
        mean_ += (*this)(spherical_direction(std::sqrt(sin_squared), std::sqrt(1 - sin_squared), turns)) / count;
    }
}

FacetLoss::FacetLoss(const FacetLoss& from, const FacetLoss& to, float share)
    : azimuths_(1), mean_(mix(from.mean_, to.mean_, share)) {
    for (int node = 0; node < cosines; ++node) loss_[0][node] = mix(from.loss_[0][node], to.loss_[0][node], share);
}

float FacetLoss::operator()(const Vec3& w) const {
    const float position = std::sqrt(w.z) * (cosines - 1);
    const int node = std::min(static_cast<int>(position), cosines - 2);
    const auto in_row = [&](int row) {
        return mix(loss_[row][node], loss_[row][node + 1], position - static_cast<float>(node));
    };
    if (azimuths_ == 1) return in_row(0);
    const float root_of_y = std::sqrt(std::abs(w.y));
    const float around = root_of_y / (root_of_y + std::sqrt(std::abs(w.x)) + 1e-20f) * (most_azimuths - 1);
    const int row = std::min(static_cast<int>(around), most_azimuths - 2);
    return mix(in_row(row), in_row(row + 1), around - static_cast<float>(row));
}

}  // namespace nacre
