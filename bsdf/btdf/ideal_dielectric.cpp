#include "bsdf/btdf/dielectric_pack.h"
#include "bsdf/btdf/dispersion.h"
#include "bsdf/btdf/smooth_btdf.h"

namespace nacre {
namespace {

class IdealDielectric final : public SmoothBtdf {
public:
    struct Settings : spectral::DispersiveSettings {
        const BsdfPack& pack(const PackInputs& at) const {
            return at.make<SmoothDielectricPack>(GlassPack::of(*this, at));
        }
    };

    explicit IdealDielectric(const Settings& settings)
        : SmoothBtdf(Lobe::delta_transmission, settings.indices, settings.tints) {}

private:
    Boundary::Split split(float cosine, const Boundary& boundary) const override { return boundary.split(cosine); }
};

const PackedBsdfRegistration<IdealDielectric> registration("dielectric", "smooth glass",
                                                           {.delta = true, .lossless = true});

}  // namespace
}  // namespace nacre
