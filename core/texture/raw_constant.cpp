#include "core/scene/registration.h"
#include "core/texture/constant_texture.h"

namespace nacre {
namespace {

class RawConstant final : public ConstantTexture {
public:
    struct Settings {
        Spectrum value;

        void declare(Parameters& parameters) { parameters.add(value, "value", "a number or a vector").required(); }
    };

    explicit RawConstant(const Settings& settings) : ConstantTexture(settings.value) {}
};

const Registration<RawConstant> registration("rawconstant", "one value, used as it stands");

}  // namespace
}  // namespace nacre
