#pragma once

#include <string_view>

#include "bsdf/bsdf.h"
#include "core/geometry/surface.h"
#include "core/math/frame.h"
#include "core/scene/arena.h"
#include "core/scene/description.h"
#include "core/scene/scene_object.h"

namespace nacre {

/// What a scene's <bsdf> becomes: it reads its textures at a hit, and gives the Bsdf there.
class Material : public SceneObject {
public:
    static constexpr std::string_view kind = "bsdf";

    /// The result is at the surface's wavelengths, and lives until the arena is reset.
    const Bsdf& at(const Surface& surface, Arena& arena) const {
        if (surface.wavelengths.is_spectral && !follows_wavelengths_) [[unlikely]]
            return build_lifted(surface, arena);
        return is_constant_ ? *typical_ : build(surface, arena);
    }

    /// Does for `at` what Texture::prefetch does.
    virtual void prefetch(const Surface& /*surface*/) const {}

    /// The local frame that `at`'s result works in.
    Frame frame(const Surface& surface) const {
        return detail_.tangents ? Frame::along(surface.shading_normal, surface.dp_du)
                                : Frame::around(surface.shading_normal);
    }

    /// Every texture is replaced by its mean. It has every lobe that the material has anywhere.
    const Bsdf& typical() const { return *typical_; }
    const Bsdf& typical_at(const spectral::Wavelengths& wavelengths, Arena& arena) const;

    /// If not, it is worked out in RGB in a spectral scene too, and its values are lifted to smooth spectra.
    bool follows_wavelengths() const { return follows_wavelengths_; }
    /// Whether it is right only for the hero wavelength.
    bool disperses() const { return disperses_; }

    bool is_constant() const { return is_constant_; }
    /// Whether any of its layers glows.
    bool emits() const { return emits_; }
    Detail detail() const { return detail_; }

protected:
    virtual const Bsdf& build(const Surface& surface, Arena& arena) const = 0;

    /// A subclass that follows wavelengths writes this too.
    virtual const Bsdf& build_typical(const spectral::Wavelengths& /*wavelengths*/, Arena& /*arena*/) const {
        return *typical_;
    }

    // A subclass's constructor sets these.
    const Bsdf* typical_ = nullptr;
    bool is_constant_ = true;
    bool emits_ = false;
    bool follows_wavelengths_ = false;
    bool disperses_ = false;
    Detail detail_;

private:
    const Bsdf& build_lifted(const Surface& surface, Arena& arena) const;
};

/// Outside a stack, a layer's medium would be dropped without a word.
inline void require_no_medium(const Material& material, const Node& node) {
    if (!material.typical().optical_depth().is_black())
        throw InputError(node.where,
                         "a layer with a 'sigma_a' or a 'sigma_s' must lie in a bsdf 'layered', over another");
}

}  // namespace nacre
