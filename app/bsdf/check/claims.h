// Which laws a BSDF is held to.
#pragma once

#include "app/bsdf/check/laws.h"

namespace nacre::workbench {

/// A whole has a trait only if all its parts do. `overrides` are those of CheckOptions; a bad one is an InputError.
Traits traits_of(const Node& node, std::span<const std::string> overrides);

/// Gives a copy in which every colour that runs from 0 to 1 is 1.
NodePtr whitened(const Node& node);

/// Says why a law was tested at no setting. The lobes and the traits are those of the first one.
std::string reason_to_skip(Law law, const Node& node, const Traits& traits, Lobe lobes);

}  // namespace nacre::workbench
