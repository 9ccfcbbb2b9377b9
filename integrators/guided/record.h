#pragma once

#include <vector>

#include "integrators/guided/guide.h"

namespace nacre {

/// One sample of one technique at one vertex of a training path.
struct Record {
    enum class Kind : uint8_t { smooth, delta, light };

    /// Its estimate of the light that leaves the vertex. Until the path has ended: 1 / the throughput.
    Spectrum value;
    Site site;
    /// Of a scattered ray.
    Vec3 direction;
    /// Its density, and that which the BSDF alone would have given it. For a light: the chance of its group, and the
    /// density of the sky's warp.
    float pdf = 1;
    float other_pdf = 1;
    /// How much an error in `value` counts in the picture.
    float importance = 0;
    /// In rays, with all that followed from it.
    float cost = 1;
    Kind kind = Kind::smooth;
    bool is_first_hit = false;
    uint8_t group = 0;
    /// 0xff for a light that is not the sky.
    uint8_t sky_part = 0xff;
};

/// Gives each recorded sample a slot of its own for the light that it finds, and adds those up along the paths at the
/// end.
class Recorder {
public:
    Recorder(size_t paths, size_t capacity) : paths_(paths), radiance_(paths + capacity) { records_.reserve(capacity); }

    std::span<Spectrum> radiance() { return radiance_; }

    /// Returns its slot; that of its parent once there is no room.
    uint32_t add(const Record& record, uint32_t parent) {
        if (paths_ + records_.size() == radiance_.size()) return parent;
        records_.push_back(record);
        parents_.push_back(parent);
        return static_cast<uint32_t>(paths_ + records_.size() - 1);
    }

    std::vector<Record> finish() && {
        for (size_t i = records_.size(); i-- > 0;) {
            const Spectrum found = radiance_[paths_ + i].is_finite() ? radiance_[paths_ + i] : 0;
            radiance_[parents_[i]] += found;
            if (parents_[i] >= paths_) records_[parents_[i] - paths_].cost += records_[i].cost;
            records_[i].value = min(max(records_[i].value * found, 0), 1e12f);
        }
        records_.shrink_to_fit();
        return std::move(records_);
    }

private:
    size_t paths_;
    std::vector<Spectrum> radiance_;
    std::vector<Record> records_;
    std::vector<uint32_t> parents_;
};

}  // namespace nacre
