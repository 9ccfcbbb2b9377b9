#pragma once

#include "bsdf/edf/edf.h"

namespace nacre {

/// The same radiance in every direction: the power is pi times that, for each unit of area.
class LambertEdf final : public Edf {
public:
    explicit LambertEdf(Spectrum radiance) : radiance_(radiance) {}

private:
    Spectrum radiance(const Vec3& /*w*/) const override { return radiance_; }

    Spectrum radiance_;
};

}  // namespace nacre
