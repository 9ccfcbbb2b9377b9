#pragma once

#include "integrators/wavefront/interior_table.h"
#include "integrators/wavefront/packed_scene.h"
#include "integrators/wavefront/path_state.h"

namespace nacre::wavefront {

/// The shadow rays of one wave, and the light that counts if they get through.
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

    /// This is what it takes to follow a ray through media and surfaces.
    struct Passage {
        AnchorPack target;
        Uints has_target;
        SampleIdPack id;
        Uints bounce;
        Uints interior;
    };

    void add(const Pending& pending, Mask kept) { pending_.append(pending, kept); }
    /// Must follow for the same lanes, if the scene's ShadowTracer is needed.
    void add(const Passage& passage, Mask kept) { passages_.append(passage, kept); }

    /// So must this, in a spectral render.
    void add(const spectral::WavelengthPack& wavelengths, Mask kept) { wavelengths_.append(wavelengths, kept); }

    /// So must this, where light layers are kept.
    void add_layers(Uints layers, Mask kept) { layers_.append(layers, kept); }

    /// Adds the light, in the order in which it was queued, and empties the queue.
    void trace(const PackedScene& packed, const InteriorTable& interiors, CameraBatch& batch);

private:
    Rows<Pending> pending_;
    Rows<Passage> passages_;
    Rows<spectral::WavelengthPack> wavelengths_;
    Rows<Uints> layers_;
    Arena arena_;
};

}  // namespace nacre::wavefront
