#include "bsdf/btdf/dielectric_pack.h"
#include "bsdf/btdf/dielectric_settings.h"
#include "bsdf/btdf/smooth_btdf.h"

namespace nacre {
namespace {

/// Sums all the reflections back and forth between the two faces.
template <class Real>
Real pane_reflectance(Real cosine, Real eta) {
    const Real once = generic::fresnel_dielectric(cosine, eta);
    return 2 * once / (1 + once);
}

class ThinDielectric final : public SmoothBtdf {
public:
    struct Settings : DielectricSettings {
        const BsdfPack& pack(const PackInputs& at) const {
            const GlassPack glass = GlassPack::of(*this, at);
            return at.make<SmoothDielectricPack>(glass, pane_reflectance(abs(at.wo.z), glass.inner / glass.outer));
        }
    };

    explicit ThinDielectric(const Settings& settings)
        : SmoothBtdf(Lobe::pass_through, {}, settings.tints), eta_(settings.indices.inner / settings.indices.outer) {}

private:
    Boundary::Split split(float cosine, const Boundary& /*boundary*/) const override {
        const float reflected = pane_reflectance(cosine, eta_);
        return {reflected, 1 - reflected, reflected};
    }

    float eta_;
};

const PackedBsdfRegistration<ThinDielectric> registration("thindielectric", "a pane of glass as one surface",
                                                          {.delta = true, .lossless = true});

}  // namespace
}  // namespace nacre
