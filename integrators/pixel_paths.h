#pragma once

#include "integrators/camera_samples.h"
#include "integrators/session.h"

namespace nacre {

/// The camera paths behind a block of one pixel's samples. A sample is one path, unless an Allotment says otherwise.
class PixelPaths {
public:
    /// The block counts the shard's own samples. The pixel must lie in the crop if there is an allotment.
    PixelPaths(const Camera& camera, const RenderIdentity& identity, const Allotment* allotment, int x, int y,
               SampleBlock block)
        : paths_{x, y, identity.salted(camera.sampler().key_of_pixel(x, y)), block} {
        if (allotment == nullptr) {
            first_ = paths_.block.first = static_cast<uint32_t>(identity.shard.sample_index(block.first));
            return;
        }
        log2_paths_ = allotment->doublings[camera.film().layout().crop.index_of(x, y)];
        first_ = block.first - allotment->first_sample;
        paths_.key = combine_keys(paths_.key, allotment->key);
        paths_.block = {first_path(0), first_path(block.count - 1) - first_path(0) + paths_in_sample()};
    }

    const PixelSamples& all() const { return paths_; }
    /// Gives the place among those of the paths whose mean is the block's nth sample.
    SampleBlock of_sample(uint32_t nth) const { return {first_path(nth) - paths_.block.first, paths_in_sample()}; }

private:
    uint32_t paths_in_sample() const { return 1u << std::max(log2_paths_, 0); }
    uint32_t first_path(uint32_t nth) const {
        return log2_paths_ >= 0 ? (first_ + nth) << log2_paths_ : (first_ + nth) >> -log2_paths_;
    }

    PixelSamples paths_;
    uint32_t first_ = 0;
    int log2_paths_ = 0;
};

}  // namespace nacre
