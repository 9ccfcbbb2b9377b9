// A *glint* is the mirror image of a bright part of the sky, in a smooth coat or in glass. A path seldom picks so weak
// a lobe, and is a firefly when it does. So where the sky is bright in the mirror direction, the path is split: one ray
// always takes the mirror lobe, and the policy's rays never do.
//
// A policy has no code for this: Shading fails those of its samples.
#pragma once

#include "integrators/wavefront/packed_scene.h"
#include "integrators/wavefront/path_state.h"

namespace nacre::wavefront {

class Wavefront;

class GlintQueue {
public:
    /// Keeps the vertices that may show a glint, and takes `may_glint` from the bindings of the others.
    void add(const PackedScene& packed, VertexPack& vertices, Mask wanted);

    /// Sends their mirror rays to the next wave, and empties the queue. Doing so after the policy has finished keeps
    /// the order of one camera ray's paths from depending on the others.
    void split_off(Wavefront& wavefront);

private:
    Rows<VertexPack> vertices_;
};

}  // namespace nacre::wavefront
