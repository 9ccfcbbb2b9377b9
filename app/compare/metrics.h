#pragma once

#include <filesystem>
#include <span>

#include "core/texture/image.h"

namespace nacre {

/// Means over pixels and channels.
struct Errors {
    /// This is the mean of (value - reference)^2 / (reference^2 + 0.01).
    double relative_mse = 0;
    double mse = 0;
    double absolute = 0;
};

/// The pictures are of one size.
Errors errors_of(const Picture& picture, const Picture& reference);

/// What these variances add to the errors against this reference. They add nothing to `absolute`.
Errors errors_from(const Picture& variances, const Picture& reference);

double mean_value(const Picture& picture);

/// Throws an InputError about `file` unless its picture has this size.
void require_size(const Picture& picture, const std::filesystem::path& file, int width, int height,
                  const std::string& other);

struct Difference {
    Errors errors;
    /// Its form for high dynamic range, unless both files hold integers.
    Picture flip;
};

/// Throws an InputError.
Difference difference_of(const std::filesystem::path& image, const std::filesystem::path& reference);

}  // namespace nacre
