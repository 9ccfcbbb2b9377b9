#pragma once

#include "bsdf/bsdf.h"
#include "core/simd/functions.h"

namespace nacre {

using BsdfValuePack = generic::Value<Floats>;

inline BsdfValuePack select(Mask mask, const BsdfValuePack& yes, const BsdfValuePack& no) {
    return {select(mask, yes.f, no.f), select(mask, yes.pdf, no.pdf)};
}

inline Uints lobe_pack(Lobe lobe) { return static_cast<uint32_t>(lobe); }
inline Mask has(Uints lobes, Lobe wanted) { return has_any(lobes, static_cast<uint32_t>(wanted)); }

/// The directions that a BsdfPack has drawn. The weight of a smooth lobe's follows from `evaluate`.
struct DirectionPack {
    Vec3Pack wi;
    /// Each lane holds a Lobe, which is `none` where the sample has failed.
    Uints lobe = 0;
    /// This is the index on the side of wi over that on the side of wo.
    Floats eta = 1;
    /// A delta lobe gives the share of light that it carries, and the chance that it was picked.
    BsdfValuePack delta;

    /// Makes a sample of a smooth lobe of a BRDF.
    static DirectionPack reflected(const Vec3Pack& wi, Lobe lobe) {
        return {wi, select(generic::is_above(wi), lobe_pack(lobe), 0)};
    }

    /// It fails wherever the condition does.
    DirectionPack where(Mask condition) const { return {wi, select(condition, lobe, 0), eta, delta}; }

    friend DirectionPack select(Mask mask, const DirectionPack& yes, const DirectionPack& no) {
        return {select(mask, yes.wi, no.wi), select(mask, yes.lobe, no.lobe), select(mask, yes.eta, no.eta),
                select(mask, yes.delta, no.delta)};
    }
};

/// One material's Bsdf at a pack of hits, as paths from the camera see it along `wo`. The conventions are those of
/// distribution_function.h. It lives in an arena, so it owns nothing.
class BsdfPack {
public:
    explicit BsdfPack(const Vec3Pack& to_viewer) : wo(to_viewer) {}

    virtual BsdfValuePack evaluate(const Vec3Pack& wi) const = 0;
    /// If a `lobe` of 0 picks a delta reflection, then exactly the numbers below its chance must pick that one.
    virtual DirectionPack sample(const Vec2Pack& u, Floats lobe) const = 0;
    virtual Floats albedo_estimate() const { return 1; }

    /// If so, f is the same for every viewer on wo's side, which saves work when pixels share a path.
    virtual bool is_lambertian() const { return false; }

    virtual ~BsdfPack() = default;

protected:
    Mask is_reflection(const Vec3Pack& wi) const { return generic::is_above(wo) && generic::is_above(wi); }

    Vec3Pack wo;
};

}  // namespace nacre
