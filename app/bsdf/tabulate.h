#pragma once

#include <functional>
#include <span>

#include "core/scene/description.h"

namespace nacre::tabulation {

/// Gives f, without the cosine, for many pairs of directions above the surface.
using Function = std::function<std::vector<Spectrum>(std::span<const Vec3d> wo, std::span<const Vec3d> wi)>;

struct Table {
    /// This is a bsdf 'tabulated'.
    NodePtr bsdf;
    /// The share of the reflected light that it misplaces: the L1 norm of its error in f cos cos, over the function's.
    double error;
};

/// Calls the function three times: to find where it changes, to fill a table of at most that many values, and to
/// measure the error at other points. Throws an InputError if it is negative or not finite.
Table tabulate(const Function& function, size_t most_values);

}  // namespace nacre::tabulation
