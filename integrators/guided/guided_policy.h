#pragma once

#include "integrators/guided/record.h"
#include "integrators/guided/sample_counts.h"

namespace nacre {

/// Follows a guide: where to scatter, which light to sample, and how many samples of each to take. Whatever the guide
/// says, the estimate is unbiased.
class GuidedPolicy final : public wavefront::Policy {
public:
    /// The guide may change between batches. With a recorder, a batch's radiance must be the recorder's.
    GuidedPolicy(const wavefront::PackedScene& packed, const Guide& guide, Recorder* recorder = nullptr);

    Floats emission_weight(const wavefront::PathPack& paths, const wavefront::EmitterPack& emitters) const override;
    void shade(wavefront::Wavefront& wavefront, const wavefront::VertexPack& vertices, Mask wanted) override;
    void finish_wave(wavefront::Wavefront& wavefront) override;

private:
    /// A work item is the nth light sample and the nth scattered ray of a vertex, or whichever of the two it takes.
    struct WorkItems {
        wavefront::VertexPack vertices;
        SampleCounts counts;
        /// This is the vertex's place in the queue.
        Uints vertex;
        Uints nth;

        SampleIdPack id_among(Floats count) const;
    };

    static constexpr uint32_t nth_bits = 14;
    static constexpr uint32_t has_ray = 1u << 31;
    static constexpr uint32_t has_light = 1u << 30;

    CellPack cells_at(Uints index) const { return {guide_.cells.empty() ? &blank_cell_ : guide_.cells.data(), index}; }
    void list_items(const wavefront::VertexPack& vertices, SampleCounts& counts, const GuideKeyPack& keys, Mask wanted);
    void sample_light(wavefront::Wavefront& wavefront, wavefront::Shading& shading, const WorkItems& items,
                      Mask wanted);
    void scatter(wavefront::Wavefront& wavefront, wavefront::Shading& shading, const WorkItems& items, Mask wanted);
    uint32_t record(Record sample, const WorkItems& items, uint32_t lane, float count);

    const wavefront::PackedScene& packed_;
    const Guide& guide_;
    /// This stands for everywhere before anything is learned.
    Cell blank_cell_;
    Recorder* recorder_;

    Rows<wavefront::VertexPack> vertices_;
    Rows<SampleCounts> counts_;
    /// Only a recorder needs these.
    std::vector<GuideKey> keys_;
    /// Each entry holds the two flags, the vertex and `nth`.
    std::vector<uint32_t> items_;
    size_t item_count_ = 0;
};

inline std::unique_ptr<Integrator::Worker> make_guided_worker(
    const std::shared_ptr<const wavefront::PackedScene>& packed, const Guide& guide) {
    return std::make_unique<wavefront::Wavefront>(packed, std::make_unique<GuidedPolicy>(*packed, guide));
}

}  // namespace nacre
