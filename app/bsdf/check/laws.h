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
};

inline constexpr std::array<LawName, 11> law_names{{
    {"finite", "values, densities and weights are finite and not negative, at the horizon too"},
    {"reciprocity", "f is the same with its directions swapped, allowing for the squared ratio of the indices"},
    {"isotropy", "f is the same when turned about the normal"},
    {"energy", "no more light leaves than arrives"},
    {"normalisation", "the pdf integrates to the share of samples that succeed"},
    {"sampling", "the samples follow the pdf, by a chi-square test"},
    {"weights", "a sample's weight is f cos / pdf"},
    {"transport", "paths from the camera and from the lights see the same scattering"},
    {"variance", "the samples reach all of f, with weights of a bounded spread"},
    {"lossless", "a phase function integrates to 1"},
    {"wavelengths", "f at a wavelength is the same in any channel, and beside any others"},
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
enum class Depth : uint8_t { all_laws, finite_and_energy };

/// The worst finding for each law that applies, over several directions of view. If it is not finite, only that.
std::vector<Finding> test_laws(const Bsdf& bsdf, const Traits& traits, Depth depth, uint64_t seed);

/// Does the same for a phase function, which a media::PhaseBsdf holds.
std::vector<Finding> test_phase_laws(const Bsdf& phase, Depth depth, uint64_t seed);

/// Tests that law alone. The material must have been built for wavelengths.
Finding test_wavelengths(const Material& material);

/// Replaces the finding of the same law if this one is worse, or else adds it. Returns whether it was kept.
bool keep_worst(std::vector<Finding>& findings, const Finding& finding);

}  // namespace nacre
