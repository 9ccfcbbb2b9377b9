#pragma once

#include <string>
#include <vector>

#include "app/bsdf/check/chi_square.h"
#include "bsdf/bsdf.h"

// Guesses at the classic mistake behind a broken law. Each is empty where the numbers show none.

namespace nacre {

/// A pair of directions at which something is `ratio` times what it should be.
struct Discrepancy {
    Vec3 wo;
    Vec3 wi;
    float eta;
    double ratio;
};

std::string cause_of_factor(double factor);
std::string cause_of_discrepancies(const std::vector<Discrepancy>& all);
/// `eta` is the index beyond a refraction over that before it.
std::string cause_of_index_power(double factor, float eta);
std::string cause_of_gain(double albedo);

/// Tries the classic corrections on the pdf, until the samples follow it.
std::string cause_of_wrong_pdf(const SampledSphere& samples, const Bsdf& bsdf, const Vec3& wo);

}  // namespace nacre
