// A BSDF over arrays of directions, on all cores. A row's result does not depend on the threads or on the other rows.
#pragma once

#include <span>
#include <variant>

#include "bsdf/material.h"

namespace nacre::batch {

/// Rows of three numbers. A single row serves for all.
using Rows = std::variant<std::span<const float>, std::span<const double>>;

struct Request {
    const Material& material;
    size_t rows;
    spectral::Wavelengths wavelengths;
    /// A stochastic model's value is the mean of this many, and so is an albedo.
    int estimates = 1;
    uint64_t seed = 0;
};

// Directions are normalised, and one that cannot be is an InputError. A result has three numbers in a row, and a pdf
// one. They all throw once a stop is requested through signals.h.

/// Either result may be empty.
void evaluate(const Request& request, Rows wo, Rows wi, std::span<float> f, std::span<float> pdf);

/// `u` holds two numbers for the direction, and one for the lobe. A sample that fails is all zeros.
void sample(const Request& request, Rows wo, Rows u, std::span<float> wi, std::span<float> weight,
            std::span<float> pdf);

/// Gives the share of the light from `w` that is scattered.
void albedo(const Request& request, Rows w, std::span<float> albedo);

}  // namespace nacre::batch
