#pragma once

#include "io/pbrt/context.h"

namespace nacre::pbrt {

/// A colour that is the same everywhere: `rgb`, or a curve times the grey that `rgb` then is.
struct Colour {
    Spectrum rgb;
    std::optional<SpectralCurve> curve;

    /// A curve becomes a texture, which any parameter that takes a colour accepts.
    Paint paint(const SourcePosition& where) const;
    Spectrum reflectance() const { return curve ? curve->as_reflectance() * rgb : rgb; }
};

Colour colour_of(const Directive& directive, const Parameter& parameter, const Context& context);
Colour colour_of(const Directive& directive, std::string_view name, Spectrum missing, const Context& context);

/// Gives a light's colour times its `scale` and the film's gain. Version 4 takes only the hue of a curve.
Colour emission_of(const Directive& directive, std::string_view name, const Context& context,
                   std::string_view scale = "scale");

/// Gives the part of a built-in spectrum's name between these two, such as "Au" of "metal-Au-eta". Otherwise it is
/// empty.
std::string built_in_name(const Parameter* parameter, std::string_view prefix, std::string_view suffix = "");

}  // namespace nacre::pbrt
