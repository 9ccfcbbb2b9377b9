#pragma once

#include <cstdint>

namespace nacre {

/// Ways of scattering, as flags.
enum class Lobe : uint8_t {
    none = 0,
    diffuse_reflection = 1,
    glossy_reflection = 2,
    delta_reflection = 4,
    diffuse_transmission = 8,
    glossy_transmission = 16,
    delta_transmission = 32,
    /// Straight on, as through a hole or a thin pane. A delta lobe that shadow rays can follow.
    pass_through = 64,
    /// Not a lobe: it marks a BSDF whose value is a random estimate, and whose pdf is only approximate.
    stochastic = 128,

    smooth = diffuse_reflection | glossy_reflection | diffuse_transmission | glossy_transmission,
    delta = delta_reflection | delta_transmission | pass_through,
    reflection = diffuse_reflection | glossy_reflection | delta_reflection,
    transmission = diffuse_transmission | glossy_transmission | delta_transmission | pass_through,
};

// NOLINTBEGIN(*EnumCastOutOfRange)
constexpr Lobe operator|(Lobe a, Lobe b) {
    return static_cast<Lobe>(static_cast<uint8_t>(a) | static_cast<uint8_t>(b));
}
constexpr Lobe operator&(Lobe a, Lobe b) {
    return static_cast<Lobe>(static_cast<uint8_t>(a) & static_cast<uint8_t>(b));
}
// NOLINTEND(*EnumCastOutOfRange)

/// Whether `lobes` includes any of `wanted`.
constexpr bool has(Lobe lobes, Lobe wanted) { return (lobes & wanted) != Lobe::none; }

}  // namespace nacre
