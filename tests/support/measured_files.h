#pragma once

// The bytes of measured data, made from formulas.

#include <string>

namespace nacre::test {

/// Red is the index of the half angle, green that of the difference angle, and blue that of the azimuth, each plus 1
/// and over 1000.
std::string merl_of_indices();

/// An isotropic RGL file whose f cos is 0.1 in red, 0.2 in green and 0.3 in blue, with uneven warps. A spectral one has
/// those at 450, 550 and 650 nm.
std::string rgl_of_constants(bool is_spectral = false);

/// A Klems file of 5 patches, one up to 30 degrees and four beyond. It has only the back's blocks, which count up from
/// 0.01 for reflection and from 0.001 for transmission.
std::string klems_of_counts();

}  // namespace nacre::test
