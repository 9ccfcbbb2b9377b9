// A diffraction grating, as on a CD. Order m leaves where the directions' tangent parts add up to m wavelengths over
// the spacing, and is blurred there by a Gaussian (Harvey 1976, "Light-Scattering Characteristics of Optical
// Surfaces").
#include "bsdf/brdf/brdf.h"
#include "bsdf/registration.h"

namespace {

using namespace nacre;

class Grating final : public Brdf {
public:
    struct Settings {
        Spectrum reflectance = 0.9f;
        float spacing = 1600;
        float blur = 0.03f;
        spectral::Wavelengths wavelengths;  // A member of this name and type is filled in at each hit.

        void declare(Parameters& parameters) {
            parameters.add(reflectance, "reflectance", "of all orders together", unit_range);
            parameters.add(spacing, "spacing", "of the grooves along u, in nanometres", {300, 20000});
            parameters.add(blur, "blur", "of each order, in radians", {0.005, 0.3});
        }
    };

    explicit Grating(const Settings& settings)
        : reflectance_(settings.reflectance),
          steps_(settings.wavelengths.nanometres() / settings.spacing),
          blur_(settings.blur) {}

    Spectrum eval(const Vec3& wo, const Vec3& wi) const override { return reflectance_ * orders(wo, wi); }
    float pdf(const Vec3& wo, const Vec3& wi) const override { return orders(wo, wi).mean() * wi.z; }

    Vec3 sample_direction(const Vec3& wo, BsdfRandom u) const override {
        const int choice =
            static_cast<int>(u.lobe * 15);  // This picks one of five orders, at one of three wavelengths.
        const Vec3 stray = spherical_direction(blur_ * safe_sqrt(-2 * std::log(1 - u.direction.x)), 0, u.direction.y);
        const float x = static_cast<float>(choice % 5 - 2) * steps_[choice / 5] + stray.x - wo.x;
        return {x, stray.y - wo.y, safe_sqrt(1 - sqr(x) - sqr(stray.y - wo.y))};
    }

private:
    Spectrum orders(const Vec3& wo, const Vec3& wi) const {
        Spectrum sum;
        for (const float order : {-2.f, -1.f, 0.f, 1.f, 2.f})
            sum += exp((sqr(wo.x + wi.x - order * steps_) + sqr(wo.y + wi.y)) / (-2 * sqr(blur_)));
        return sum / (5 * 2 * pi * sqr(blur_));
    }

    Spectrum reflectance_;
    Spectrum steps_;
    float blur_;
};

const BsdfRegistration<Grating> registration("grating", "grooves that part the colours", {.isotropic = false});

}  // namespace
