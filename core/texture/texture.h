#pragma once

#include <string_view>

#include "core/colour/spectrum.h"
#include "core/geometry/surface.h"
#include "core/math/transform.h"
#include "core/scene/scene_object.h"

namespace nacre {

class Texture : public SceneObject {
public:
    static constexpr std::string_view kind = "texture";

    /// It is RGB in any render.
    virtual Spectrum colour(const Surface& surface) const = 0;

    /// Gives it at the surface's wavelengths, which in RGB is its colour.
    virtual Spectrum spectral_colour(const Surface& surface, spectral::SpectrumType type) const {
        return spectral::lift(colour(surface), spectral_curve(), type, surface.wavelengths);
    }

    /// It is null unless the texture is this curve everywhere.
    virtual const spectral::Curve* spectral_curve() const { return nullptr; }

    /// Gives its mean at these wavelengths.
    Spectrum spectral_mean(spectral::SpectrumType type, const spectral::Wavelengths& wavelengths) const {
        return spectral::lift(mean(), spectral_curve(), type, wavelengths);
    }
    /// Starts to load what a lookup will read. Loads for many hits overlap, where lookups would wait in turn.
    virtual void prefetch(const Surface& /*surface*/) const {}
    /// Where one number is wanted.
    virtual float scalar(const Surface& surface) const { return colour(surface).luminance(); }
    /// The derivatives of `scalar` by u and v, for bump mapping.
    virtual Vec2 gradient(const Surface& /*surface*/) const { return {}; }
    /// An image gives it in its own coordinates.
    virtual Vec2 texel_size() const { return {1e-3f, 1e-3f}; }

    /// An estimate, used only to share out samples. It is black only if the texture is.
    virtual Spectrum mean() const = 0;

    virtual bool is_constant() const { return false; }
    virtual bool needs_uv() const { return true; }
    /// Throws an InputError if it cannot be laid on this shape.
    virtual void require_support(const Shape& /*shape*/) const {}
};

/// The part of a texture's `to_uv` that acts in the plane.
class UvTransform {
public:
    explicit UvTransform(const Transform& to_uv)
        : x_(flatten(to_uv.x)), y_(flatten(to_uv.y)), origin_(flatten(to_uv.origin)) {}

    Vec2 operator()(Vec2 uv) const { return apply(uv); }
    /// Turns derivatives by the transformed coordinates into derivatives by the surface's own.
    Vec2 pull_back(Vec2 d) const { return apply_transpose(d); }

    // These are the same two for one point or for a pack.
    template <class Pair>
    Pair apply(const Pair& uv) const {
        return {x_.x * uv.x + y_.x * uv.y + origin_.x, x_.y * uv.x + y_.y * uv.y + origin_.y};
    }
    template <class Pair>
    Pair apply_transpose(const Pair& d) const {
        return {d.x * x_.x + d.y * x_.y, d.x * y_.x + d.y * y_.y};
    }

private:
    static Vec2 flatten(const Vec3d& v) { return {static_cast<float>(v.x), static_cast<float>(v.y)}; }

    Vec2 x_;
    Vec2 y_;
    Vec2 origin_;
};

}  // namespace nacre
