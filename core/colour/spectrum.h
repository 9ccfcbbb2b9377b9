#pragma once

#include <array>

#include "core/math/scalar.h"

namespace nacre {

/// A quantity that varies with wavelength: linear RGB with sRGB primaries, or in a spectral render its values at a
/// path's three Wavelengths. It fills one vector register.
class Spectrum {
public:
    static constexpr int channels = 3;

    constexpr Spectrum() : lanes_{} {}
    /// Implicit, so that formulas mix numbers and colours as they do on paper.
    constexpr Spectrum(float grey) : lanes_{grey, grey, grey, grey} {}
    constexpr Spectrum(float red, float green, float blue) : lanes_{red, green, blue, blue} {}

    float operator[](int channel) const { return lanes_[channel]; }

    float luminance() const { return 0.212671f * lanes_[0] + 0.715160f * lanes_[1] + 0.072169f * lanes_[2]; }
    float mean() const { return (lanes_[0] + lanes_[1] + lanes_[2]) * (1.f / 3); }
    float largest() const { return std::max({lanes_[0], lanes_[1], lanes_[2]}); }
    float smallest() const { return std::min({lanes_[0], lanes_[1], lanes_[2]}); }
    /// False for a NaN, which must travel on to be reported.
    bool is_black() const { return std::abs(lanes_[0]) + std::abs(lanes_[1]) + std::abs(lanes_[2]) == 0; }
    bool is_finite() const { return std::isfinite(lanes_[0]) && std::isfinite(lanes_[1]) && std::isfinite(lanes_[2]); }

    /// Applies a function of one number to each channel.
    template <class Function>
    Spectrum map(Function function) const {
        return {function(lanes_[0]), function(lanes_[1]), function(lanes_[2])};
    }

    /// The spectrum whose channel c is function(c).
    template <class Function>
    static Spectrum generate(Function function) {
        return {function(0), function(1), function(2)};
    }

    Spectrum operator-() const { return Spectrum(-lanes_); }
    Spectrum& operator+=(Spectrum other) { return *this = *this + other; }
    Spectrum& operator*=(Spectrum other) { return *this = *this * other; }
    Spectrum& operator/=(Spectrum other) { return *this = *this / other; }

    friend Spectrum operator+(Spectrum a, Spectrum b) { return Spectrum(a.lanes_ + b.lanes_); }
    friend Spectrum operator-(Spectrum a, Spectrum b) { return Spectrum(a.lanes_ - b.lanes_); }
    friend Spectrum operator*(Spectrum a, Spectrum b) { return Spectrum(a.lanes_ * b.lanes_); }
    friend Spectrum operator/(Spectrum a, Spectrum b) { return Spectrum(a.lanes_ / b.lanes_); }
    friend bool operator==(Spectrum a, Spectrum b) { return a[0] == b[0] && a[1] == b[1] && a[2] == b[2]; }

    friend Spectrum max(Spectrum a, Spectrum b) { return Spectrum(a.lanes_ < b.lanes_ ? b.lanes_ : a.lanes_); }
    friend Spectrum min(Spectrum a, Spectrum b) { return Spectrum(b.lanes_ < a.lanes_ ? b.lanes_ : a.lanes_); }
    friend Spectrum sqrt(Spectrum a) {
        return Spectrum(Lanes{std::sqrt(a[0]), std::sqrt(a[1]), std::sqrt(a[2]), std::sqrt(a[3])});
    }
    friend Spectrum exp(Spectrum a) {
        return a.map([](float x) { return std::exp(x); });
    }

private:
    using Lanes = float __attribute__((vector_size(16)));

    explicit Spectrum(Lanes lanes) : lanes_(lanes) {}

    Lanes lanes_;  // The fourth repeats the third, so it never holds a slow denormal of its own.
};

namespace generic {

inline std::array<float, 3> channels_of(Spectrum colour) { return {colour[0], colour[1], colour[2]}; }

}  // namespace generic

}  // namespace nacre
