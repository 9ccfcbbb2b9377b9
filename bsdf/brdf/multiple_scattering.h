// The light that facets scatter more than once (Kulla and Conty 2017), for one path or a pack.
#pragma once

#include <utility>

#include "bsdf/distribution_function.h"
#include "core/sampling/warp.h"

namespace nacre::generic {

/// Gives the added term, before the two directions' losses. `reflectance` is a function of the cosine.
template <class Real, class Reflectance>
Color<Real> multiple_scattering(Real mean_loss, Reflectance reflectance) {
    // This is the cosine-weighted mean, by Gauss-Legendre's four points.
    Color<Real> fresnel;
    for (const auto& [cosine, weight] :
         {std::pair{0.069432f, 0.173927f}, {0.330009f, 0.326073f}, {0.669991f, 0.326073f}, {0.930568f, 0.173927f}}) {
        fresnel = fresnel + min(reflectance(cosine), 1) * (2 * cosine * weight);
    }
    return fresnel * fresnel * (1 - mean_loss) / ((1 - fresnel * mean_loss) * (pi * mean_loss));
}

/// The added term is sampled by the cosine, with the chance of the viewer's loss.
template <class Real>
Value<Real> add_multiple_scattering(const Value<Real>& single, const Color<Real>& multiple, Real viewer_loss,
                                    Real light_loss, const Vector3<Real>& wi) {
    return {single.f + multiple * (viewer_loss * light_loss),
            mix(single.pdf, generic::cosine_hemisphere_pdf(wi), viewer_loss)};
}

}  // namespace nacre::generic
