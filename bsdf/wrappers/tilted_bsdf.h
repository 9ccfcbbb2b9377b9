#pragma once

#include "bsdf/bsdf.h"
#include "core/math/frame.h"

namespace nacre {

/// Another BSDF under a perturbed normal, by Mitsuba's rules.
class TiltedBsdf final : public Bsdf {
public:
    struct Options {
        /// Mirrors a normal that faces away from the viewer.
        bool flip_invalid_normals = true;
        /// Softens the terminator (Conty Estevez, Lecocq and Stein 2019).
        bool use_shadowing_function = true;
    };

    /// `normal` is a unit vector in the untilted frame.
    TiltedBsdf(const Bsdf& inner, const Vec3& normal, Options options)
        : Bsdf(inner.lobes()), inner_(inner), normal_(normal), options_(options) {}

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
    Frame frame_for(const Vec3& viewer) const { return frame_of(flips_for(viewer)); }
    float shadowing(const Vec3& wi) const;
    /// Whether a viewer in this direction sees the normal mirrored.
    bool flips_for(const Vec3& viewer) const {
        return options_.flip_invalid_normals && viewer.z * dot(viewer, normal_) <= 0;
    }
    Frame frame_of(bool flipped) const {
        return Frame::along(flipped ? mirror_direction(normal_) : normal_, {1, 0, 0});
    }
    /// A path from a light does not know the viewer's direction yet, so it guesses the frame with this chance.
    float chance_of(bool flipped) const;

    /// Takes a sample of the inner BSDF back out of the tilted frame.
    std::optional<BsdfSample> untilt(BsdfSample sample, const Vec3& wo, bool flipped, Transport transport) const;

    const Bsdf& inner_;
    Vec3 normal_;
    Options options_;
};

}  // namespace nacre
