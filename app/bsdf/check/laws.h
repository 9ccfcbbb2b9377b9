#pragma once

#include <array>
#include <string>

#include "bsdf/material.h"
#include "core/scene/registry.h"

// What every BSDF must obey.

namespace nacre {

enum class Law : uint8_t {
    finite,
    reciprocity,
    isotropy,
    energy,
    normalisation,
    sampling,
    weights,
    transport,
    variance,
    lossless,
    wavelengths
};

struct LawName {
    std::string_view name;
    std::string_view meaning;
    std::string_view usual_causes;
};
inline constexpr std::array<LawName, 11> law_names{{
    {"finite", "values, densities and weights are finite and not negative, at the horizon too",
     "a division by a cosine near 0; a root or a power of a number that rounding has made negative"},
    {"reciprocity", "f is the same with its directions swapped, allowing for the squared ratio of the indices",
     "a cosine left in f; masking or Fresnel of one direction only; a wrong power of the index, or a sample's eta left "
     "at 1"},
    {"isotropy", "f is the same when turned about the normal", "x or y of a direction is used alone"},
    {"energy", "no more light leaves than arrives",
     "a missing 1/pi; lobes that are summed with no share for each; a wrong power of the index, which importance never "
     "has"},
    {"normalisation", "the pdf integrates to the share of samples that succeed",
     "a missing Jacobian or cosine; a wrong power of the index in a refraction's Jacobian; a lobe's chance left out"},
    {"sampling", "the samples follow the pdf, by a chi-square test, and bring the light of f to 1%",
     "the samples use another roughness or exponent than the pdf; a lobe is picked with another chance than the pdf "
     "says; "
     "a random number is used twice"},
    {"weights", "a sample's weight is f cos / pdf",
     "a factor that is in f but not in the weight; a walk that is cut short, or roulette that is not divided out"},
    {"transport", "paths from the camera and from the lights see the same scattering",
     "a wrong power of the index: only radiance is divided by eta squared; context.transport is ignored"},
    {"variance", "the samples reach all of f, with weights of a bounded spread", "a lobe of f is never sampled"},
    {"lossless", "with white colours, as much light leaves as arrives",
     "light that bounces between facets or layers is dropped; total internal reflection is lost; a wrong power of the "
     "index"},
    {"wavelengths", "f at a wavelength is the same in any channel, and beside any others",
     "an RGB constant or a luminance in the formula"},
}};

/// How a BSDF stands with one law.
struct Finding {
    Law law;
    /// Above 1 the law is broken, and the more so the higher it is.
    double severity = 0;
    /// What was measured.
    std::string detail;
    Vec3 wo;
    std::optional<Vec3> wi;
    /// Where the numbers show one.
    std::string cause;

    bool holds() const { return severity <= 1; }
};

/// Whether to leave out the laws that need many samples or many digits, which the ends of a range may lack.
/// `closely` tests them all, and spends more on a noisy model.
enum class Depth : uint8_t { all_laws, finite_and_energy, closely };

/// The worst finding for each law that applies, over several directions of view. If it is not finite, only that.
std::vector<Finding> test_laws(const Bsdf& bsdf, const Traits& traits, Depth depth, uint64_t seed);

/// Does the same for a phase function, which a media::PhaseBsdf holds.
std::vector<Finding> test_phase_laws(const Bsdf& phase, Depth depth, uint64_t seed);

/// Tests that law alone. The BSDF's colours must be white.
Finding test_lossless(const Bsdf& bsdf, uint64_t seed);

/// Tests that law alone. The material must have been built for wavelengths.
Finding test_wavelengths(const Material& material);

/// Replaces the finding of the same law if this one is worse, or else adds it. Returns whether it was kept.
bool keep_worst(std::vector<Finding>& findings, const Finding& finding);

}  // namespace nacre
