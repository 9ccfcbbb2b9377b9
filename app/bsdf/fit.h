#pragma once

#include "app/bsdf/loaded_bsdf.h"

namespace nacre {

struct FitRequest {
    enum class Loss : uint8_t { log, cosine };

    /// The parameters that it gives stay as they are.
    std::string model;
    std::string target;
    Loss loss = Loss::log;
    /// Adds a Lambert lobe, whose colour is fitted too.
    bool diffuse = false;
    /// Each is PARAMETER or ID.PARAMETER. By default it frees those that pay for themselves.
    std::vector<std::string> free;
    /// Each is NAME=VALUE. It frees that parameter, and the fit ends no worse than these values.
    std::vector<std::string> start;
    /// Frees nothing, and only measures the residuals.
    bool only_scores = false;
    /// The search builds the model at most this often.
    size_t evaluations = 20000;
    uint64_t seed = 0;
};

struct Fit {
    NodePtr bsdf;
    /// The root mean square of the difference in ln(f cos + 0.01).
    double log_residual;
    /// The L2 norm of the difference in f cos, as a share of the target's.
    double cosine_residual;
    FitRequest::Loss loss = FitRequest::Loss::log;
    /// These were free. Each is a number or a Spectrum.
    std::vector<Property> parameters;
    size_t evaluations = 0;
    bool was_ended_by_budget = false;
    /// The diagnostics have had them too.
    std::vector<std::string> warnings;

    /// A <bsdf> element, with the residuals in a comment.
    std::string xml() const;
    std::string json() const;
};

/// Throws an InputError.
Fit fit_bsdf(const FitRequest& request, Diagnostics& diagnostics);
/// Takes these in place of the request's specs.
Fit fit_bsdf(const FitRequest& request, const SceneDescription& model, const SceneDescription& target,
             Diagnostics& diagnostics);

}  // namespace nacre
