#pragma once

// What every BSDF must obey. Each function measures how far one is from a law, as seen from `wo`.

#include "bsdf/bsdf.h"

namespace nacre::test {

/// Of the chi-square test of `sample` against `pdf`.
double sampling_excess(const Bsdf& bsdf, const Vec3& wo);

/// The share of samples whose pdf or weight is not what `evaluate` says, or whose delta lobe is not a listed one.
double share_of_wrong_weights(const Bsdf& bsdf, const Vec3& wo);

/// The share of sampled pairs of directions whose value changes when they swap. With `as_adjoint` the transport
/// changes too, as it does between the two ends of a path.
double share_of_asymmetric_pairs(const Bsdf& bsdf, const Vec3& wo, bool as_adjoint);

/// For a stochastic model: the largest difference, in standard errors, between the weights that `sample` brings to a
/// patch of the sphere and the integral of `evaluate` over it.
double histogram_excess(const Bsdf& bsdf, const Vec3& wo);

/// Whether every value, density and weight is finite and not negative, at the horizon and the ends of [0, 1) too.
bool stays_finite(const Bsdf& bsdf);

}  // namespace nacre::test
