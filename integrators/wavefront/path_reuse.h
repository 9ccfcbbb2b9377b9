// Lets the pixels of a group share their paths (Bekaert, Sbert and Halton 2002).
//
// A camera path's first rough vertex is its *pivot*. Each light sample and each scattered ray of a pivot ends at some
// point, and every pivot of the group that sees this point takes its light, under the balance heuristic over those that
// could have drawn it. Only light that leaves the point alike in all directions can be shared: what a lamp emits, and
// what the matte part of a BSDF reflects. The rest stays with the pixel that found it.
//
// A policy has no code for this: Shading sends the light of each sample to a slot of its own.
#pragma once

#include "integrators/wavefront/packed_scene.h"
#include "integrators/wavefront/path_state.h"
#include "lights/simd/light_sample_pack.h"

namespace nacre::wavefront {

class Wavefront;

class PathReuse {
public:
    /// How Shading has weighed the direction of one sample.
    struct Weights {
        /// At a pivot, this is the path's throughput times the value that the policy was given.
        SpectrumPack given;
        /// This fraction of that value is the true one, at a pivot, or the matte part, where a pivot's ray has ended.
        SpectrumPack fraction;
    };

    explicit PathReuse(const PackedScene& packed) : packed_(packed) {}

    /// Returns the batch to trace in place of this one.
    CameraBatch& start(CameraBatch& batch);

    /// Gives the lanes whose ray has come straight from a pivot.
    Mask leaves_pivot(Uints slot, Mask wanted) const;
    uint32_t camera_slot(uint32_t slot) const;

    /// Notes where those rays have ended, and which vertices are pivots. It marks both in the bindings.
    void arrive(VertexPack& vertices, const IntersectionPack* found, Mask from_pivot, Mask wanted);

    // These return the slots for the light of samples that are taken at marked vertices.
    Uints slots_of_lights(const VertexPack& vertices, const LightSamplePack& light, const Weights& weights,
                          Mask wanted);
    Uints slots_of_rays(const VertexPack& vertices, const Vec3Pack& direction, const Weights& weights, Mask wanted);

    /// Shares out the light, and adds it to the batch that `start` was given.
    void finish(Wavefront& wavefront, Rows<IntersectionPack>& intersections);

private:
    static constexpr uint32_t none = ~0u;
    static constexpr uint32_t group_size = CameraBatch::most_in_group;

    /// A light sample or a scattered ray of a pivot.
    struct Sample {
        Spectrum given;
        Spectrum true_over_given;
        Anchor end;
        /// This is the shading normal at its end, or its direction if it has none.
        Vec3 axis;
        uint32_t camera_slot;
        bool has_end;
        bool is_light;
    };

    /// Each slot past those of the camera holds light that belongs to one Sample.
    struct Slot {
        enum class Kind : uint8_t { emitted, reflected, lit };

        Spectrum shared_fraction;
        uint32_t sample;
        Kind kind;
    };

    struct Member {
        uint32_t camera_slot = none;
        /// This is its place in `pivots_`.
        uint32_t pivot = none;
        uint32_t segments = 0;
        Vec3 position;
        bool is_past_first_vertex = false;
    };

    /// What the pivots in one pack make of one Sample's end. Both are per unit of area there.
    struct Reconnection {
        SpectrumPack value;
        Floats pdf;
        /// This factor has turned them from solid angle.
        Floats per_area;
    };

    uint32_t add_slot(const Slot& slot);
    Uints add_slots(const VertexPack& vertices, const Weights& weights, Mask wanted, const Vec3Pack& direction,
                    const LightSamplePack* light);
    size_t planes() const { return 1 + outer_->layer_count; }
    /// Plane 0 is a batch's radiance, and the others are its light layers.
    static Spectrum& light_in(const CameraBatch& batch, size_t slot, size_t plane) {
        return plane == 0 ? batch.radiance[slot] : batch.layered[slot * batch.layer_count + plane - 1];
    }
    void sum_slots();
    void sort_samples();
    void share_in_group(Wavefront& wavefront, uint32_t first_place);
    void reconnect(Wavefront& wavefront, std::span<const Member> members);
    Reconnection& reconnection(size_t sample, size_t pack) { return reconnections_[pack * shared_.size() + sample]; }
    void choose_tests(uint32_t first_place);
    void test_visibility();
    Spectrum balance_weight(size_t sample);
    void hand_out(size_t sample, float factor);

    const PackedScene& packed_;

    CameraBatch* outer_ = nullptr;
    std::optional<CameraBatch> inner_;
    std::vector<Spectrum> radiance_;
    std::vector<Spectrum> layered_;
    std::vector<Slot> slots_;
    std::vector<Sample> samples_;

    Rows<VertexPack> pivots_;
    Rows<IntersectionPack> pivot_hits_;
    /// There is one for each place of each group.
    std::vector<Member> members_;

    struct Light {
        Spectrum all;
        Spectrum shared;
    };
    /// There is one for each plane of each Sample.
    std::vector<Light> lights_;
    std::vector<uint32_t> order_;
    std::vector<uint32_t> starts_;

    // These serve one group at a time.
    struct Shared {
        uint32_t sample;
        /// This is the place of its pivot in the group.
        uint32_t place;
        /// It is 0 unless its shadow rays are traced.
        float test_chance = 0;
    };
    std::vector<Shared> shared_;
    std::vector<float> importances_;
    struct Origins {
        AnchorPack anchor;
        Floats time;
    };
    /// There is one for each pack of pivots.
    std::vector<Origins> origins_;
    std::vector<Reconnection> reconnections_;
    std::vector<RayPack> rays_;
    std::vector<Reconnection*> tested_;
    std::vector<Obstacle> obstacles_;
    std::vector<SpectrumPack> sums_;
};

}  // namespace nacre::wavefront
