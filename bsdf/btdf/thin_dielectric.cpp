#include "bsdf/btdf/dielectric_settings.h"
#include "bsdf/btdf/smooth_btdf.h"
#include "bsdf/registration.h"

namespace nacre {
namespace {

class ThinDielectric final : public SmoothBtdf {
public:
    using Settings = DielectricSettings;

    explicit ThinDielectric(const Settings& settings)
        : SmoothBtdf(Lobe::pass_through, {}, settings.tints), eta_(settings.indices.inner / settings.indices.outer) {}

private:
    Boundary::Split split(float cosine, const Boundary& /*boundary*/) const override {
        // The sum of all the reflections back and forth between the two faces.
        const float once = fresnel_dielectric(cosine, eta_);
        const float reflected = 2 * once / (1 + once);
        return {reflected, 1 - reflected, reflected};
    }

    float eta_;
};

const BsdfRegistration<ThinDielectric> registration("thindielectric", "a pane of glass as one surface",
                                                    {.delta = true});

}  // namespace
}  // namespace nacre
