// Models that were written with RGB in mind.
#include "bsdf/brdf/brdf.h"
#include "bsdf/registration.h"

namespace {

using namespace nacre;

/// Its colour is in its code.
class Orange final : public Brdf {
public:
    struct Settings {
        void declare(Parameters& /*parameters*/) {}
    };

    explicit Orange(const Settings& /*settings*/) : Brdf(Lobe::diffuse_reflection) {}

    Spectrum eval(const Vec3& /*wo*/, const Vec3& /*wi*/) const override { return Spectrum(0.7f, 0.3f, 0.1f) * inv_pi; }
};

/// It divides its colour by pi once, as it loads.
class Prepared final : public Brdf {
public:
    struct Settings {
        Spectrum colour{0.7f, 0.3f, 0.1f};
        void declare(Parameters& parameters) { parameters.add(colour, "colour", "the albedo", unit_range).constant(); }
        void prepare(const Preparation& /*preparation*/) { colour *= inv_pi; }
    };

    explicit Prepared(const Settings& settings) : Brdf(Lobe::diffuse_reflection), value_(settings.colour) {}

    Spectrum eval(const Vec3& /*wo*/, const Vec3& /*wi*/) const override { return value_; }

private:
    Spectrum value_;
};

/// It asks for the wavelengths, and then takes the first for all three.
class FirstWavelength final : public Brdf {
public:
    struct Settings {
        spectral::Wavelengths wavelengths;
        void declare(Parameters& /*parameters*/) {}
    };

    explicit FirstWavelength(const Settings& settings)
        : Brdf(Lobe::diffuse_reflection), albedo_(settings.wavelengths.lengths[0] / 1000) {}

    Spectrum eval(const Vec3& /*wo*/, const Vec3& /*wi*/) const override { return albedo_ * inv_pi; }

private:
    float albedo_;
};

const BsdfRegistration<Orange> orange("orange", "matte paint");
const BsdfRegistration<Prepared> prepared("prepared", "matte paint");
const BsdfRegistration<FirstWavelength> first_wavelength("firstwavelength", "reflects more of what is longer");

}  // namespace
