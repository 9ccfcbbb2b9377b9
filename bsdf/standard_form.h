#pragma once

#include "bsdf/material.h"
#include "bsdf/mitsuba/coat_transmittance.h"
#include "core/texture/texture.h"

namespace nacre {

/// Describes a matte base, an isotropic highlight, or the first under the second. Released plugins may declare one, so
/// it stays; but no built-in material has one, and a material is rendered from its Bsdf whether it has one or not.
struct StandardForm {
    enum class Highlight : uint8_t { none, mirror, ggx, beckmann };

    Spectrum matte;
    /// Replaces `matte`.
    const Texture* texture = nullptr;
    bool is_two_sided = false;

    Highlight highlight = Highlight::none;
    float alpha = 0;
    Spectrum tint;
    /// The index of a metal. An `eta` of 0 reflects everything.
    Spectrum eta;
    Spectrum k;

    /// Above 0 where the highlight is that of a clear coat over the base.
    float coat_eta = 0;
    float internal_reflectance = 0;
    /// Whether the base's colour counts again at each bounce under the coat.
    bool deepens = false;
    /// Only a rough coat has this.
    const CoatTransmittance* transmittance = nullptr;
};

/// A Material also derives from this to offer its standard form.
class HasStandardForm {
public:
    /// Null for a material that has none.
    static const StandardForm* of(const Material& material) {
        const auto* holder = dynamic_cast<const HasStandardForm*>(&material);
        return holder != nullptr ? holder->standard_form_ : nullptr;
    }

protected:
    const StandardForm* standard_form_ = nullptr;
};

}  // namespace nacre
