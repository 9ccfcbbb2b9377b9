#pragma once

#include "integrators/path/path_vertex.h"

namespace nacre {

/// A path tracer whose step is long enough to be worth doing in stages, over a group of vertices at once.
class GroupTracer : public PathTracer {
public:
    using PathTracer::PathTracer;

    /// At most Wave::group_size. A vertex's result must not depend on which others come with it.
    virtual void step_group(std::span<PathVertex> vertices, std::span<bool> survives) const = 0;

    bool step(PathVertex& vertex) const final {
        bool survives = false;
        step_group({&vertex, 1}, {&survives, 1});
        return survives;
    }
};

}  // namespace nacre
