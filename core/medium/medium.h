#pragma once

#include "core/colour/spectrum.h"
#include "core/geometry/ray.h"
#include "core/math/bounds.h"
#include "core/medium/phase_function.h"
#include "core/sampling/rng.h"
#include "core/scene/parameters.h"

namespace nacre {

class Builder;

/// What fills a region of space: it absorbs and scatters light, and may glow. This class is the same everywhere, and a
/// subclass may vary from point to point.
class Medium : public SceneObject {
public:
    static constexpr std::string_view kind = "medium";

    struct Settings {
        Spectrum sigma_t = 1;
        float scale = 1;
        Spectrum albedo = 0.75f;
        Nodes phase;
        Spectrum emission;
        Nodes volumes;
        /// A spectral scene may give these for the colours of the same names.
        struct {
            const spectral::Curve* sigma_t = nullptr;
            const spectral::Curve* albedo = nullptr;
            const spectral::Curve* emission = nullptr;
        } curves;

        void declare(Parameters& parameters);
    };

    /// It scatters evenly unless it is given a phase function, which must outlive it.
    explicit Medium(const Settings& settings, const media::PhaseFunction* phase = nullptr);

    /// How a path's way through a medium ends.
    struct Flight {
        float distance;
        /// If not, it has got as far as its ray reaches.
        bool scatters;
        /// This multiplies the path's throughput.
        Spectrum weight;
        /// The medium sends this much light to the ray's start.
        Spectrum emitted;
    };

    /// Draws where along a ray a path scatters, if anywhere. The ray is in the medium's own space, where its direction
    /// need not be a unit vector. `u` holds stratified numbers, and `rng` gives the rest.
    virtual Flight fly(const Ray& ray, Spectrum throughput, Vec2 u, Rng& rng) const;

    /// Gives an unbiased estimate of the share of light that gets along such a ray.
    virtual Spectrum transmittance_along(const Ray& ray, Rng& /*rng*/) const { return transmittance(ray.reach); }

    // These two do the same at a path's wavelengths. A subclass that varies must write them, and say that it has.
    virtual Flight spectral_flight(const Ray& ray, Spectrum throughput, Vec2 u, Rng& rng,
                                   const spectral::Wavelengths& wavelengths) const;
    virtual Spectrum spectral_transmittance(const Ray& ray, Rng& /*rng*/,
                                            const spectral::Wavelengths& wavelengths) const {
        return transmittance(ray.reach, wavelengths);
    }
    virtual bool follows_wavelengths() const { return is_homogeneous_; }

    /// This is empty for a medium that has no end of its own.
    virtual Bounds bounds() const { return {}; }

    bool is_homogeneous() const { return is_homogeneous_; }
    bool scatters() const { return !sigma_s_.is_black(); }
    bool emits() const { return !emission_.is_black(); }
    /// If so, `transmittance` says all that it does.
    bool follows_beers_law() const { return is_homogeneous_ && !scatters() && !emits(); }

    const media::PhaseFunction& phase() const { return *phase_; }

    // What follows holds for a homogeneous medium.

    Spectrum sigma_t() const { return sigma_t_; }
    Spectrum sigma_s() const { return sigma_s_; }

    /// The distance may be infinite.
    Spectrum transmittance(float distance, const spectral::Wavelengths& wavelengths = {}) const;

    struct Coefficients {
        Spectrum sigma_t;
        Spectrum sigma_s;
        Spectrum emission;
    };

    Coefficients coefficients(const spectral::Wavelengths& wavelengths) const {
        return wavelengths.is_spectral ? spectral_coefficients(wavelengths)
                                       : Coefficients{sigma_t_, sigma_s_, emission_};
    }

protected:
    /// By default each of its settings is lifted, or read from its curve.
    virtual Coefficients spectral_coefficients(const spectral::Wavelengths& wavelengths) const;

    /// Gives the phase function that the settings name, or null.
    static const media::PhaseFunction* phase_of(const Settings& settings, Builder& builder);

    bool is_homogeneous_ = true;

private:
    Spectrum sigma_t_;
    Spectrum sigma_s_;
    Spectrum emission_;
    Spectrum albedo_;
    float density_scale_;
    decltype(Settings::curves) curves_;
    const media::PhaseFunction* phase_;
};

}  // namespace nacre
