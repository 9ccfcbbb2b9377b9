#include "bsdf/edf/lambert_edf.h"
#include "bsdf/edf/surface_emission.h"
#include "core/math/frame.h"
#include "core/scene/registration.h"
#include "core/texture/constant_texture.h"

namespace nacre {
namespace {

class AreaEmission final : public SurfaceEmission {
public:
    struct Settings {
        const Texture* radiance = nullptr;

        void declare(Parameters& parameters) {
            parameters.add(radiance, "radiance", "1 if left out", at_least(0)).emission();
            parameters.ignore("sampling_weight");
        }
    };

    AreaEmission(const Settings& settings, Builder& builder)
        : radiance_(settings.radiance != nullptr ? *settings.radiance : builder.keep<ConstantTexture>(1.f)) {}

    Spectrum radiance(const Surface& surface, const Vec3& direction) const override {
        const LambertEdf edf(max(radiance_.colour(surface), 0));
        return edf.evaluate(Frame::around(surface.shading_normal).to_local(direction));
    }

    Spectrum mean_radiance() const override { return radiance_.mean(); }
    Detail detail() const override { return {.uv = radiance_.needs_uv()}; }

private:
    const Texture& radiance_;
};

const Registration<AreaEmission> registration("area", "inside a shape: makes its front glow");

}  // namespace
}  // namespace nacre
