#include "core/scene/registration.h"
#include "core/texture/constant_texture.h"

namespace nacre {
namespace {

class RawConstant final : public ConstantTexture {
public:
    struct Settings {
        Spectrum value;
        const spectral::Curve* curve = nullptr;

        void declare(Parameters& parameters) {
            parameters.add(value, "value", "a number, a vector or a spectrum").required().keep_curve(curve);
        }
    };

    explicit RawConstant(const Settings& settings) : ConstantTexture(settings.value), curve_(settings.curve) {}

    const spectral::Curve* spectral_curve() const override { return curve_; }

private:
    const spectral::Curve* curve_;
};

const Registration<RawConstant> registration("rawconstant", "one value, used as it stands");

}  // namespace
}  // namespace nacre
