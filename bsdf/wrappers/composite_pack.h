#pragma once

#include "bsdf/packed_material.h"

namespace nacre {

/// A CompositeBsdf, for packs.
class CompositePack final : public BsdfPack {
public:
    explicit CompositePack(const PackInputs& at) : BsdfPack(at.wo), points_(at.points), wanted_(at.wanted) {}

    /// Adds the part that `make` gives, unless no lane has any weight for it.
    template <class Make>
    void add(Floats weight, Make make) {
        if (any(wanted_ && weight > 0)) add_part(make(), weight);
    }

    BsdfValuePack evaluate(const Vec3Pack& wi) const override;
    DirectionPack sample(const Vec2Pack& u, Floats lobe) const override;
    Floats albedo_estimate() const override { return total_; }

private:
    struct Part {
        Floats weight;
        /// The parts are picked in proportion to this.
        Floats share;
        const BsdfPack* bsdf;
        const Part* next;
    };

    void add_part(const BsdfPack& bsdf, Floats weight);

    const MaterialPoints& points_;
    Mask wanted_;
    Floats total_ = 0;
    const Part* first_ = nullptr;
    const Part** end_ = &first_;
};

}  // namespace nacre
