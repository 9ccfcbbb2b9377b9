// Rewrites a node as a Mitsuba file gives it into Nacre's own plugins and parameters.
#pragma once

#include "core/scene/description.h"
#include "core/scene/diagnostics.h"

namespace nacre::mitsuba {

/// intIOR becomes int_ior.
std::string to_snake_case(std::string_view name);

/// Whether a texture of this type, which Mitsuba calls a spectrum, is a plain constant in RGB.
bool is_constant_spectrum(std::string_view type);

/// Turns those into constants, which is the tree that the checkpoint of an RGB render is held to.
/// With `keeps_scales`, a `d65` that would lose its scale is left as it is.
void fold_constant_spectra(const Node& root, bool keeps_scales);

/// For files below version 2, whose names are in snake case already.
void upgrade_old_node(Node& node, Diagnostics& diagnostics);

/// Mitsuba's `path` and `direct` ignore media, and Nacre does not. Call it before the nodes are translated.
void warn_of_ignored_media(const Node& root, Diagnostics& diagnostics);

/// Turns Mitsuba's name for an integrator into Nacre's, with the parameters that the name implies.
void resolve_integrator_alias(Node& node);

/// Serves files of any version. The node's children have been translated.
void translate_node(Node& node, Diagnostics& diagnostics);

/// Mitsuba writes an irradiancemeter inside its shape. Here every sensor is at the top, and refers to that shape.
void lift_sensors_from_shapes(Node& root);

}  // namespace nacre::mitsuba
