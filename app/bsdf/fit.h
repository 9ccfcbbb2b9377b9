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
    /// By default it frees those that pay for themselves.
    std::vector<std::string> free;
};

struct Fit {
    NodePtr bsdf;
    /// The root mean square of the difference in ln(f cos + 0.01).
    double log_residual;
    /// The L2 norm of the difference in f cos, as a share of the target's.
    double cosine_residual;

    /// A <bsdf> element, with the residuals in a comment.
    std::string xml() const;
};

/// Throws an InputError.
Fit fit_bsdf(const FitRequest& request, Diagnostics& diagnostics);

}  // namespace nacre
