#pragma once

#include <array>
#include <vector>

#include "core/math/scalar.h"

namespace nacre {

/// The special functions of He, Torrance, Sillion and Greenberg's model. None depends on a material's parameters, so
/// one set of tables serves all, textured or not.
class HtsgTables {
public:
    struct Shadowing {
        /// S, the share that is lit.
        float lit;
        float erfc;
    };

    /// Made on first use.
    static const HtsgTables& get();

    /// It takes a = tau / (2 sigma0 tan theta).
    Shadowing shadowing(float a) const;
    /// (sigma / sigma0)^2 = 1 / (1 + x^2), where x exp(x^2 / 2) = c.
    float visible_variance(float c) const;
    /// T, the sum over m >= 1 of g^m exp(-g - e / m) / (m! m).
    float series(float g, float log_g, float e) const;

private:
    static constexpr int nodes = 2048;
    // The series is tabulated over ln g and the root of e / (1 + g).
    static constexpr float least_log_g = -12;
    static constexpr float rows_per_unit = 16;
    static constexpr int rows = 19 * 16 + 1;
    static constexpr float columns_per_unit = 20;
    static constexpr int columns = 12 * 20 + 1;

    HtsgTables();

    /// The nodes are even in a / (1 + a).
    std::array<Shadowing, nodes + 1> shadowing_{};
    /// The nodes are even in the root of ln(1 + c^2), up to 6.
    std::array<float, nodes + 1> variance_{};
    /// ln(T / g).
    std::vector<float> series_;
};

}  // namespace nacre
