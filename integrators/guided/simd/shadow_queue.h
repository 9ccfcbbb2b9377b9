#pragma once

#include "integrators/guided/simd/paths.h"

namespace nacre {

/// The shadow rays of one bounce, and the light that counts if they get through.
class ShadowQueue {
public:
    struct Pending {
        Vec3Pack origin;
        Floats reach;
        Vec3Pack direction;
        Floats time;
        SpectrumPack radiance;
        Uints slot;
    };

    /// What it takes to follow a ray through a surface.
    struct Crossing {
        AnchorPack target;
        Mask has_target;
        SampleIdPack id;
    };

    void add(const Pending& pending, Mask kept) { pending_.append(pending, kept); }
    /// For the same lanes, where shadows may pass.
    void add(const Crossing& crossing, Mask kept) { crossings_.append(crossing, kept); }
    /// For each of them, where the scene has nesting.
    void add(const Interior& interior) { interiors_.push_back(interior); }

    /// Adds the light, in the order in which it was queued, and empties the queue.
    void trace(const Bounce& bounce);

private:
    Spectrum share_through(const Bounce& bounce, uint32_t index, const Ray& ray, Obstacle obstacle);

    Rows<Pending> pending_;
    Rows<Crossing> crossings_;
    std::vector<Interior> interiors_;
    Arena arena_;
};

}  // namespace nacre
