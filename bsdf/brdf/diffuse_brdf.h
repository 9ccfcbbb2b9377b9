#pragma once

#include "bsdf/brdf/brdf.h"

namespace nacre {

/// A matte surface with a colour. It keeps Brdf's cosine sampling.
class DiffuseBrdf : public Brdf {
public:
    /// A black surface has no lobes, so that integrators spend nothing on it.
    explicit DiffuseBrdf(Spectrum reflectance)
        : Brdf(reflectance.is_black() ? Lobe::none : Lobe::diffuse_reflection), reflectance_(reflectance) {}

    float albedo_estimate(const Vec3& wo) const override { return wo.z > 0 ? reflectance_.mean() : 0; }

protected:
    Spectrum reflectance_;
};

}  // namespace nacre
