#include "core/medium/volume.h"
#include "core/scene/registration.h"
#include "core/texture/texture.h"

namespace nacre {
namespace {

class VolumeTexture final : public Texture {
public:
    struct Settings {
        Nodes volume;

        void declare(Parameters& parameters) {
            parameters.nested(volume, media::Volume::kind, "it is read at the hit's place in the world", {1, 1});
        }
    };

    VolumeTexture(const Settings& settings, Builder& builder)
        : volume_(builder.build<media::Volume>(*settings.volume[0])) {}

    Spectrum colour(const Surface& surface) const override { return volume_.at(surface.position); }
    const spectral::Curve* spectral_curve() const override { return volume_.curve(); }
    Spectrum mean() const override { return volume_.mean(); }
    bool is_constant() const override { return volume_.grid() == nullptr; }
    bool needs_uv() const override { return false; }

private:
    const media::Volume& volume_;
};

const Registration<VolumeTexture> registration("volume", "carves a surface out of a volume");

}  // namespace
}  // namespace nacre
