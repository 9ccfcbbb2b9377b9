// How far a render still is from the picture that it converges to.
//
// Noise is the root of the relative mean squared error: the mean, over pixels and channels, of
// (value - truth)^2 / (truth^2 + 0.01). The variance of single samples would overstate it for Sobol points, so it is
// measured instead from how the two halves of the samples disagree, whenever a tile's count is a power of two.
#pragma once

#include <optional>
#include <span>

#include "core/film/film_state.h"

namespace nacre {

/// Keeps the relative error of a black pixel finite.
inline constexpr double noise_floor = 0.01;

/// Updates a tile's estimate. Its sample count is a power of two, and has just doubled.
/// Splats count with `splat_scale`, or not at all where that is 0.
void measure_noise(FilmState& film, size_t tile, double splat_scale);

/// Gives one tile's noise, which is empty before its second sample.
std::optional<double> noise_of(const FilmState::Tile& tile);
/// Gives the noise of a whole picture.
std::optional<double> noise_of(const FilmLayout& layout, std::span<const FilmState::Tile> tiles);

/// The count at which the tile is expected to be down to this noise. No tile is trusted with fewer than 32.
double samples_for_noise(const FilmState::Tile& tile, double noise);

}  // namespace nacre
