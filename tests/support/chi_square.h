#pragma once

#include "app/bsdf/check/chi_square.h"

namespace nacre::test {

/// Below `chi_square_limit` if the directions follow the density, in shape and in scale.
inline double direction_excess(const SampledSphere::Draw& draw, const SampledSphere::Density& density,
                               int samples = 40000) {
    const SampledSphere::Agreement agreement = SampledSphere(draw, samples, 1).test(density);
    return std::max(agreement.shape_excess, agreement.scale_excess * chi_square_limit);
}

}  // namespace nacre::test
