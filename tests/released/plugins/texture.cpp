// An outside texture, which reads both the texture coordinates and the position.

#include "core/texture/texture.h"

#include "core/scene/registration.h"

namespace {

using namespace nacre;

class Ramp final : public Texture {
public:
    struct Settings {
        void declare(Parameters& /*parameters*/) {}
    };

    explicit Ramp(const Settings& /*settings*/) {}

    Spectrum colour(const Surface& surface) const override {
        return {surface.uv.x, surface.uv.y, 1 / (2 + length_squared(surface.position))};
    }
    Spectrum mean() const override { return 0.5f; }
};

const Registration<Ramp> registration("ramp", "red along u, green along v, and blue near the origin");

}  // namespace
