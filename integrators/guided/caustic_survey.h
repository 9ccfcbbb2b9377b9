#pragma once

#include "integrators/mis.h"
#include "integrators/session.h"
#include "integrators/wavefront/packed_scene.h"

namespace nacre::guiding {

/// This is the end from which caustics are traced.
enum class Caustics { automatic, camera, lamps };

struct CausticChoice {
    /// The choice makes a render this many times as efficient as paths from the camera alone would.
    double gain = 1;
    /// Where caustics come from the lamps, a sample has a light path with this chance.
    float light_path_chance = 1;
};

/// Sets `leaves_out_caustics`, after a survey of a few paths from either end. A trial would not see the rare paths by
/// which the camera finds a caustic, but light paths tell how rare they are. The result depends on no seed, so all the
/// shards of a render make the same choice.
CausticChoice choose_caustics(const std::shared_ptr<wavefront::PackedScene>& packed, const wavefront::Mis& mis,
                              Caustics wanted, RoundStart& round);

}  // namespace nacre::guiding
