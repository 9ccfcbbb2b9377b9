// Exact reflectance of unpolarised light at a smooth boundary. `eta` is the far index over the near one, and cosines
// are on the near side and not negative.
#pragma once

#include <optional>

#include "bsdf/coating.h"
#include "core/colour/spectrum.h"
#include "core/math/vector.h"

namespace nacre {

/// Snell's law; 0 under total internal reflection.
inline float refracted_cosine(float cosine, float eta) { return safe_sqrt(1 - (1 - sqr(cosine)) / sqr(eta)); }

inline float fresnel_dielectric(float cosine, float eta) {
    const float far = refracted_cosine(cosine, eta);
    if (far == 0) return 1;
    const float perpendicular = (cosine - eta * far) / (cosine + eta * far);
    const float parallel = (eta * cosine - far) / (eta * cosine + far);
    return (sqr(perpendicular) + sqr(parallel)) / 2;
}

/// For the complex index eta + i k.
inline Spectrum fresnel_conductor(float cosine, Spectrum eta, Spectrum k) {
    const float cos2 = std::clamp(sqr(cosine), 1e-12f, 1.f);
    const float sin2 = 1 - cos2;
    // With a + i b = sqrt((eta + i k)^2 - sin^2), these are a^2 - b^2, a^2 + b^2 and 2 a cos.
    const Spectrum difference = eta * eta - k * k - sin2;
    const Spectrum sum = sqrt(difference * difference + 4 * sqr(eta * k));
    const Spectrum cross = sqrt(2 * cos2 * max(sum + difference, 0));
    const Spectrum perpendicular = (sum + cos2 - cross) / (sum + cos2 + cross);
    const Spectrum common = cos2 * sum + sqr(sin2) + std::numeric_limits<float>::min();
    return max(perpendicular * (1 + (common - cross * sin2) / (common + cross * sin2)) / 2, 0);
}

/// Bends `w` through a boundary whose `normal` is on its side.
inline std::optional<Vec3> refract(const Vec3& w, const Vec3& normal, float eta) {
    const float near = dot(w, normal);
    const float far = refracted_cosine(near, eta);
    if (far == 0) return std::nullopt;
    return normal * (near / eta - far) - w / eta;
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
