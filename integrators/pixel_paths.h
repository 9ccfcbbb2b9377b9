#pragma once

#include "integrators/camera_samples.h"
#include "integrators/session.h"

namespace nacre {

/// The camera paths behind a block of one pixel's samples. A sample is one path, unless an Allotment says otherwise.
class PixelPaths {
public:
    /// The block counts the shard's own samples. An allotment gives the pixel as many paths as it does the one at
    /// `allotted` in the crop.
    PixelPaths(const PixelSamples& pixel, const Shard& shard, const Allotment* allotment, size_t allotted);

    const PixelSamples& all() const { return paths_; }
    /// Gives one path for each sample, as if there were no Allotment and no group.
    const PixelSamples& unallotted() const { return unallotted_; }
    /// Gives the place among those of the paths whose mean is the block's nth sample.
    SampleBlock of_sample(uint32_t nth) const { return {first_path(nth) - paths_.block.first, paths_in_sample()}; }

private:
    uint32_t paths_in_sample() const { return 1u << std::max(log2_paths_, 0); }
    uint32_t first_path(uint32_t nth) const {
        return log2_paths_ >= 0 ? (first_ + nth) << log2_paths_ : (first_ + nth) >> -log2_paths_;
    }

    PixelSamples paths_;
    PixelSamples unallotted_;
    uint32_t first_ = 0;
    int log2_paths_ = 0;
};

/// Lists the pixels of one of the film's tiles, with those of each group that shares paths together.
void list_pixel_paths(const Camera& camera, const RenderIdentity& identity, const Session& session, const Window& tile,
                      SampleBlock block, std::vector<PixelPaths>& pixels);

}  // namespace nacre
