#pragma once

#include <vector>

#include "integrators/guided/guide.h"

namespace nacre {

/// One sample of one technique at one vertex of a training path.
struct Record {
    enum class Kind : uint8_t { smooth, delta, light };

    /// Keeps sums of squares finite.
    static constexpr float brightest = 1e9f;

    /// These are its estimate of the light that leaves the vertex, and the mean square that fitting gives it.
    Spectrum value;
    Spectrum square;
    /// The part of `value` that it found as it is emitted.
    Spectrum emitted;
    /// Multiplies the light that is reflected where a scattered ray lands.
    Spectrum weight;
    GuideKey key;
    GuideKey landing;
    /// Only a scattered ray has this.
    Vec3 direction;
    /// A light sample has the chance of its group here, and a scattered ray its density.
    float pdf = 1;
    /// This is the density that the BSDF alone would have given a scattered ray.
    float bsdf_pdf = 1;
    /// This is the density of the sky's warp, for a light sample.
    float warp_pdf = 1;
    /// How much an error in `value` counts in the picture.
    float importance = 0;
    /// This is counted in rays, with all that followed from it.
    float cost = 1;
    uint16_t landing_cell = 0;
    Kind kind = Kind::smooth;
    bool has_landed = false;
    bool is_first_hit = false;
    uint8_t group = 0;
    /// It is 0xff for a light that is not the sky.
    uint8_t sky_part = 0xff;
};

/// Gives each recorded sample a slot of its own for the light that it finds, and adds those up along the paths at the
/// end.
class Recorder {
public:
    /// Begins a batch. It keeps its memory, since fresh pages would take as long as the paths do.
    void start(size_t paths, size_t capacity) {
        paths_ = paths;
        radiance_.assign(paths + capacity, 0);
        costs_.assign(paths, 1);
        records_.clear();
        per_throughput_.clear();
        parents_.clear();
    }

    std::span<Spectrum> radiance() { return radiance_; }

    /// Returns its slot, or that of its parent once there is no room. The light that it finds is multiplied by
    /// `throughput`.
    uint32_t add(const Record& record, Spectrum throughput, uint32_t parent) {
        if (paths_ + records_.size() == radiance_.size()) return parent;
        records_.push_back(record);
        per_throughput_.push_back(throughput.map([](float channel) { return channel > 1e-20f ? 1 / channel : 0; }));
        parents_.push_back(parent);
        return static_cast<uint32_t>(paths_ + records_.size() - 1);
    }

    /// Gives each path's cost in rays, once it has finished.
    std::span<const float> costs() const { return costs_; }

    /// Tells the scattered ray that has this slot where it has landed.
    void land(uint32_t slot, const GuideKey& key) {
        if (slot < paths_ || records_[slot - paths_].has_landed) return;
        records_[slot - paths_].landing = key;
        records_[slot - paths_].has_landed = true;
    }

    std::vector<Record> finish() {
        const auto estimate = [&](size_t i) {
            const Spectrum value = per_throughput_[i] * radiance_[paths_ + i];
            return value.is_finite() ? min(max(value, 0), Record::brightest) : 0;
        };
        for (size_t i = 0; i < records_.size(); ++i) records_[i].emitted = estimate(i);
        for (size_t i = records_.size(); i-- > 0;) {
            if (radiance_[paths_ + i].is_finite()) radiance_[parents_[i]] += radiance_[paths_ + i];
            (parents_[i] < paths_ ? costs_[parents_[i]] : records_[parents_[i] - paths_].cost) += records_[i].cost;
            records_[i].value = estimate(i);
        }
        return records_;
    }

private:
    size_t paths_ = 0;
    std::vector<Spectrum> radiance_;
    std::vector<float> costs_;
    std::vector<Record> records_;
    std::vector<Spectrum> per_throughput_;
    std::vector<uint32_t> parents_;
};

}  // namespace nacre
