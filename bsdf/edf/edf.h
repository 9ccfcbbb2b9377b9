#pragma once

#include "bsdf/distribution_function.h"
#include "core/sampling/warp.h"

namespace nacre {

/// Emission from the front of a surface. A new model writes `radiance`; its directions are cosine-sampled.
class Edf : public DistributionFunction {
public:
    Edf() : DistributionFunction(Lobe::diffuse_reflection) {}

    Spectrum evaluate(const Vec3& w) const { return w.z > 0 ? radiance(w) : 0; }
    virtual Vec3 sample_direction(Vec2 u) const { return sample_cosine_hemisphere(u); }
    virtual float pdf(const Vec3& w) const { return cosine_hemisphere_pdf(w); }

protected:
    virtual Spectrum radiance(const Vec3& w) const = 0;
};

}  // namespace nacre
