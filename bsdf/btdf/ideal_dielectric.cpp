#include "bsdf/btdf/dielectric_settings.h"
#include "bsdf/btdf/smooth_btdf.h"
#include "bsdf/registration.h"

namespace nacre {
namespace {

class IdealDielectric final : public SmoothBtdf {
public:
    using Settings = DielectricSettings;

    explicit IdealDielectric(const Settings& settings)
        : SmoothBtdf(Lobe::delta_transmission, settings.indices, settings.tints) {}

private:
    Boundary::Split split(float cosine, const Boundary& boundary) const override { return boundary.split(cosine); }
};

const BsdfRegistration<IdealDielectric> registration("dielectric", "smooth glass", {.delta = true});

}  // namespace
}  // namespace nacre
