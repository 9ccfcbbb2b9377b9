#pragma once

#include "bsdf/bsdf.h"
#include "core/math/frame.h"

namespace nacre {
namespace generic {

/// A perturbed normal, which is a unit vector in the untilted frame.
template <class Real>
struct Tilt {
    using Vec = Vector3<Real>;

    Vec normal;
    bool flips_invalid_normals;
    bool uses_shadowing_function;

    /// Whether a viewer in this direction sees the normal mirrored.
    Bool<Real> flips_for(const Vec& viewer) const {
        return flips_invalid_normals && viewer.z * dot(viewer, normal) <= 0;
    }

    Basis<Real> frame_of(Bool<Real> flipped) const {
        return frame_along(select(flipped, generic::mirror_direction(normal), normal), {1, 0, 0});
    }

    Real shadowing(const Vec& light) const {
        if (!uses_shadowing_function) return 1;
        const auto tan_squared = [](const Vec& w) { return (sqr(w.x) + sqr(w.y)) / max(sqr(w.z), 1e-20f); };
        return 2 / (1 + sqrt(1 + min(tan_squared(normal) / 8, 1) * tan_squared(light)));
    }

    /// Multiplies the inner BSDF's value. The caller multiplies by the untilted cosine, where the tilted one belongs.
    Real scale(const Vec& light, const Vec& tilted_light) const { return shadowing(light) * tilted_light.z / light.z; }
};

}  // namespace generic

/// Another BSDF under a perturbed normal, by Mitsuba's rules.
class TiltedBsdf final : public Bsdf {
public:
    struct Options {
        /// Mirrors a normal that faces away from the viewer.
        bool flip_invalid_normals = true;
        /// Softens the terminator (Conty Estevez, Lecocq and Stein 2019).
        bool use_shadowing_function = true;
        /// Replaces both of those by bending the normal for each viewer. It serves only paths from the camera.
        bool repair_normals = false;
    };

    /// `normal` is a unit vector in the untilted frame.
    TiltedBsdf(const Bsdf& inner, const Vec3& normal, Options options)
        : Bsdf(inner.lobes()),
          inner_(inner),
          tilt_{normal, options.flip_invalid_normals, options.use_shadowing_function},
          repairs_(options.repair_normals) {}

    BsdfValue evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& context) const override;
    std::optional<BsdfSample> sample(const Vec3& wo, BsdfRandom u, const BsdfContext& context) const override;
    void for_each_delta(const Vec3& wo, const BsdfContext& context, DeltaVisitor visit) const override;
    float albedo_estimate(const Vec3& wo) const override { return inner_.albedo_estimate(frame_for(wo).to_local(wo)); }

    float inner_ior() const override { return inner_.inner_ior(); }
    void anticipate(const BsdfContext& context) const override { inner_.anticipate(context); }
    bool vanishes(const BsdfContext& context) const override { return inner_.vanishes(context); }
    std::optional<Substrate> substrate() const override { return inner_.substrate(); }
    std::optional<Spectrum> ambient_reflectance(const Vec3& wo) const override {
        return inner_.ambient_reflectance(wo);
    }
    Spectrum optical_depth() const override { return inner_.optical_depth(); }
    Spectrum emitted(const Vec3& wo, const BsdfContext& context) const override {
        return inner_.emitted(frame_for(wo).to_local(wo), context);
    }

private:
    TiltedBsdf repaired_for(const Vec3& viewer) const;
    Frame frame_for(const Vec3& viewer) const { return tilt_.frame_of(tilt_.flips_for(viewer)); }
    /// A path from a light does not know the viewer's direction yet, so it guesses the frame with this chance.
    float chance_of(bool flipped) const;

    /// Takes a sample of the inner BSDF back out of the tilted frame.
    std::optional<BsdfSample> untilt(BsdfSample sample, const Vec3& wo, bool flipped, Transport transport) const;

    const Bsdf& inner_;
    generic::Tilt<float> tilt_;
    bool repairs_;
};

}  // namespace nacre
