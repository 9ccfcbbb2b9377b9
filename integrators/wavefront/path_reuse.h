// Lets the pixels of a group share their paths (Bekaert, Sbert and Halton 2002).
//
// A camera path's first rough vertex is its *pivot*. Each light sample and each scattered ray of a pivot ends at some
// point, and every pivot of the group that sees this point takes its light, under the balance heuristic over those that
// could have drawn it. Where the point reflects differently towards each pivot, its BSDF is evaluated for each, and is
// one more factor of the heuristic. What a delta lobe or a very sharp one reflects stays with the pixel that found it.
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
        /// This fraction of that value is the true one.
        SpectrumPack fraction;
        // These two matter where a pivot's ray has ended.
        Floats bsdf_pdf;
        Mask is_lambertian;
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

    /// Beyond this density, a lobe is narrower than the angle between most pivots. GGX peaks there at an alpha of
    /// 0.04.
    static constexpr float sharpest_shared = 50;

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
        /// This is the place of its end in `vertices_`, if others may take what that reflects.
        uint32_t vertex = none;
        /// This starts the list of its slots that are shared `by_view`.
        uint32_t last_view = none;
    };

    /// Each slot past those of the camera holds light that belongs to one Sample.
    struct Slot {
        enum class Kind : uint8_t { emitted, reflected, lit };

        /// Other pivots take none of the light, or all alike, or what the BSDF at the end sends to each.
        enum class Sharing : uint8_t { not_at_all, evenly, by_view };

        uint32_t sample;
        Kind kind;
        Sharing sharing;
        /// The light comes to the Sample's end from this direction.
        Vec3 direction;
        uint32_t earlier_view = none;
    };

    struct Member {
        uint32_t camera_slot = none;
        /// This is its place in `vertices_`.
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

    struct Light {
        Spectrum all;
        Spectrum shared;
        /// This is the part of that which is shared evenly.
        Spectrum even;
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
    void keep_for_owner(size_t sample, size_t plane, Spectrum light);
    void hand_out_evenly(size_t sample, float factor, Spectrum Light::* part);
    void hand_out_by_view(Wavefront& wavefront, size_t sample, float factor);

    const PackedScene& packed_;

    CameraBatch* outer_ = nullptr;
    std::optional<CameraBatch> inner_;
    std::vector<Spectrum> radiance_;
    std::vector<Spectrum> layered_;
    std::vector<Slot> slots_;
    std::vector<Sample> samples_;

    /// These hold the pivots, and the ends of their rays.
    Rows<VertexPack> vertices_;
    Rows<IntersectionPack> hits_;
    /// There is one for each place of each group.
    std::vector<Member> members_;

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
        /// This is its `balance_weight`, by what is known of its visibility so far.
        Spectrum weight;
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
    /// The BSDF at the end of one Sample, for the direction of one of its slots.
    struct View {
        uint32_t slot;
        /// There is one for each pack of pivots.
        std::array<SpectrumPack, group_size / pack_size> f{};
        /// This sums it over the pivots, times their densities.
        Spectrum density;
    };
    std::vector<View> views_;
};

}  // namespace nacre::wavefront
