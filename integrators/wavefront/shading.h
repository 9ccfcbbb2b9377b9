#pragma once

#include "integrators/wavefront/wavefront.h"

namespace nacre::wavefront {

/// Directions in which paths may go on, in world space.
struct ScatteringPack {
    Vec3Pack wi;
    /// The value includes the cosine. A delta lobe gives its share of the light, and the chance that it was picked.
    BsdfValuePack value;
    /// This is the value over the density.
    SpectrumPack weight;
    /// Each lane holds a Lobe, which is `none` where the sample has failed.
    Uints lobe;
    Floats eta;

    Mask is_delta() const { return has(lobe, Lobe::delta); }
};

/// The BSDFs at a pack of vertices, and what a policy can do there. It is to packs what PathVertex is to one path.
/// Directions are in world space, and values include the cosine. A thread has one at a time.
class Shading final : private TexturePoints {
public:
    /// A stochastic BSDF draws from the streams of `id`.
    Shading(Wavefront& wavefront, const VertexPack& vertices, const SampleIdPack& id, Mask wanted);

    /// Tells where a light sample could add anything.
    static Mask can_be_lit(const PackedScene& packed, const VertexPack& vertices) {
        const Uints segments = vertices.path.segments;
        constexpr uint32_t decisive = PackedScene::has_smooth_lobe | PackedScene::is_sealed;
        return (vertices.binding & decisive) == PackedScene::has_smooth_lobe && segments < packed.rules.most_segments &&
               segments + 1 >= packed.rules.fewest_segments && !packed.scene.lights().is_dark();
    }

    static Mask can_scatter(const VertexPack& vertices) {
        return !has_any(vertices.binding, PackedScene::is_light_only);
    }

    BsdfValuePack evaluate(const Vec3Pack& direction, Mask wanted) const;
    /// Samples the BSDFs, except in the lanes of `is_given`, where it evaluates `given`.
    ScatteringPack sample(const Vec2Pack& u, Floats lobe, Mask wanted, Mask is_given = false,
                          const Vec3Pack& given = {}) const;

    /// Gives the mirror lobe that `sample` leaves out at vertices that may glint. It fails unless the BSDF's first lobe
    /// is one.
    ScatteringPack glint(Mask wanted) const;

    /// Queues shadow rays for the light that was last evaluated, and adds `radiance` to the slots of those that get
    /// through.
    void add_if_visible(const LightSamplePack& light, const SpectrumPack& radiance, Uints slot, Mask wanted);

    /// Gives the paths as they are after scattering, but for their throughput. It drops from `alive` those that are at
    /// the depth limit. `pdf` and `tag` go into the PreviousVertex.
    PathPack scattered(const ScatteringPack& sample, Floats pdf, Uints tag, Mask& alive) const;
    /// Queues those paths for the next wave. No other direction may have been evaluated since they were sampled.
    void extend(PathPack& paths, const ScatteringPack& sample, Mask alive);

private:
    struct Part {
        const BsdfPack* bsdf;
        Mask lanes;
    };

    /// A hit that is shaded alone.
    struct ScalarLane {
        Surface surface;
        Rng rng;
        std::optional<Scattering> bsdf;
    };

    const IntersectionPack& intersections() const;
    const Surface& surface(uint32_t lane) const override;
    void read_scalar_material(uint32_t lane);
    DirectionPack draw(const Vec2Pack& u, Floats lobe, Mask wanted) const;
    BsdfValuePack evaluate_packed(const Vec3Pack& wi, Mask wanted) const;
    /// At vertices that PathReuse has marked, it notes the Weights of a direction, and gives what the policy is to use.
    SpectrumPack weigh_for_reuse(const BsdfValuePack& value, Mask wanted) const;
    Uints interiors_towards(const Vec3Pack& direction, Mask wanted);

    Wavefront& wavefront_;
    const VertexPack& vertices_;
    const SampleIdPack& id_;
    FramePack frame_;
    MaterialPoints points_;
    /// There is one for each packed material among the lanes.
    std::array<Part, pack_size> parts_;
    size_t part_count_ = 0;
    std::array<ScalarLane*, pack_size> scalars_;
    Mask is_scalar_;
    Mask is_false_hit_;
    Mask is_lifted_;
    Mask is_reused_;
    /// These belong to the direction that was last evaluated or sampled.
    mutable PathReuse::Weights reuse_weights_;
    /// The wave's record of the hits is read only for what is not packed.
    mutable IntersectionPack* found_ = nullptr;
    mutable Surface* whole_ = nullptr;
};

}  // namespace nacre::wavefront
