#pragma once

#include "core/film/film_state.h"
#include "integrators/session.h"

namespace nacre {

/// Gives the pixels paths in proportion to their relative deviations so far, and one a sample on average. `history`
/// holds, for each pixel, the sum over its samples of the share of one path's variance that the sample has; it is
/// brought up to `sample`, where the new allotment starts.
void reallot(Allotment& allotment, std::vector<float>& history, const FilmState& film, uint32_t sample);

}  // namespace nacre
