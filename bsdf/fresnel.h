// Exact reflectance of unpolarised light at a smooth boundary. `eta` is the far index over the near one, and cosines
// are on the near side and not negative.
#pragma once

#include <optional>

#include "bsdf/coating.h"
#include "core/colour/spectrum.h"
#include "core/math/vector.h"

namespace nacre {

namespace generic {

template <class Real>
Real refracted_cosine(Real cosine, Real eta) {
    return safe_sqrt(1 - (1 - sqr(cosine)) / sqr(eta));
}

template <class Real>
Real fresnel_dielectric(Real cosine, Real eta) {
    // With the refracted ray's cosine multiplied by eta, the two polarisations share one division.
    const Real far = safe_sqrt(sqr(eta) - 1 + sqr(cosine));
    const Real near = sqr(eta) * cosine;
    const Real sum = sqr((cosine - far) * (near + far)) + sqr((near - far) * (cosine + far));
    return select(far > 0, min(sum / (2 * sqr((cosine + far) * (near + far))), 1), 1);
}

template <class Real>
Color<Real> fresnel_conductor(Real cosine, const Color<Real>& eta, const Color<Real>& k) {
    const Real cos2 = clamp(sqr(cosine), 1e-12f, 1);
    const Real sin2 = 1 - cos2;
    // With a + i b = sqrt((eta + i k)^2 - sin^2), these are a^2 - b^2, a^2 + b^2 and 2 a cos.
    const Color<Real> difference = eta * eta - k * k - sin2;
    const Color<Real> sum = sqrt(difference * difference + 4 * sqr(eta * k));
    const Color<Real> cross = sqrt(2 * cos2 * max(sum + difference, 0));
    const Color<Real> common = cos2 * sum + (sqr(sin2) + smallest<Real>);
    return max((sum + cos2 - cross) / (sum + cos2 + cross) * (common / (common + cross * sin2)), 0);
}

template <class Real>
struct Refraction {
    Vector3<Real> direction;
    /// Total internal reflection leaves none.
    Bool<Real> exists;
};

template <class Real>
Refraction<Real> refraction(const Vector3<Real>& w, const Vector3<Real>& normal, Real eta) {
    const Real near = dot(w, normal);
    const Real far = generic::refracted_cosine(near, eta);
    return {normal * (near / eta - far) - w / eta, far != 0};
}

}  // namespace generic

/// Snell's law; 0 under total internal reflection.
inline float refracted_cosine(float cosine, float eta) { return generic::refracted_cosine(cosine, eta); }

inline float fresnel_dielectric(float cosine, float eta) { return generic::fresnel_dielectric(cosine, eta); }

/// The index is complex: eta + i k.
inline Spectrum fresnel_conductor(float cosine, Spectrum eta, Spectrum k) {
    return generic::fresnel_conductor(cosine, eta, k);
}

/// Bends `w` through a boundary whose `normal` is on its side.
inline std::optional<Vec3> refract(const Vec3& w, const Vec3& normal, float eta) {
    const auto [direction, exists] = generic::refraction(w, normal, eta);
    return exists ? std::optional(direction) : std::nullopt;
}

/// The Fresnel term of a specular lobe. The default reflects everything.
class Fresnel {
public:
    Fresnel() = default;

    static Fresnel dielectric(float eta) { return {Kind::dielectric, eta, 0}; }

    /// An `eta` of 0 reflects everything, whatever `k` is.
    static Fresnel conductor(Spectrum eta, Spectrum k) {
        return {eta.is_black() ? Kind::total : Kind::conductor, eta, k};
    }

    /// A lobe that reflects everything stands on a perfect conductor.
    Substrate substrate() const {
        return kind_ == Kind::total ? Substrate{1, 0, Substrate::perfect_k} : Substrate{1, eta_, k_};
    }

    Spectrum operator()(float cosine) const {
        if (kind_ == Kind::total) return 1;
        return kind_ == Kind::dielectric ? fresnel_dielectric(cosine, eta_[0]) : fresnel_conductor(cosine, eta_, k_);
    }

private:
    enum class Kind : uint8_t { total, dielectric, conductor };

    Fresnel(Kind kind, Spectrum eta, Spectrum k) : eta_(eta), k_(k), kind_(kind) {}

    Spectrum eta_;
    Spectrum k_;
    Kind kind_ = Kind::total;
};

}  // namespace nacre
