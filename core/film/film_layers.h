// What a film may gather beside its picture, for a compositor.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace nacre::compositing {

inline constexpr size_t most_light_layers = 32;

/// What a scene's <film> asks for.
struct Request {
    bool alpha = false;
    /// Camera rays then see neither an environment nor a background.
    bool hides_sky = false;
    bool lights = false;
    bool objects = false;
    bool materials = false;
    /// No path adds more than this to a channel. At 0 there is no limit.
    float clamp = 0;
};

/// The names of the things that one Cryptomatte tells apart.
struct Matte {
    /// This is "object" or "material".
    std::string kind;
    std::vector<std::string> names;

    friend bool operator==(const Matte&, const Matte&) = default;
};

/// The layers of one render. A pixel has one sum for alpha, and after it three for each light layer.
struct Layers {
    bool alpha = false;
    std::vector<std::string> lights;
    std::vector<Matte> mattes;

    int first_sum_of_light(size_t layer) const { return (alpha ? 1 : 0) + 3 * static_cast<int>(layer); }
    int sum_count() const { return first_sum_of_light(lights.size()); }

    friend bool operator==(const Layers&, const Layers&) = default;
};

/// How much of one pixel each of a few things covers, summed over its samples. An id of 0 marks a free place.
struct Coverages {
    static constexpr size_t places = 8;
    std::array<double, places> sums{};
    std::array<uint32_t, places> ids{};

    /// Once all places are taken, a new id replaces the one that covers least.
    void add(uint32_t id, double coverage);

    friend bool operator==(const Coverages&, const Coverages&) = default;
};

/// Gives the bits of the float that stands for a name in the Cryptomatte specification (Friedman and Jones 2015). They
/// are never 0.
uint32_t cryptomatte_id(std::string_view name);

/// Appleby's MurmurHash3, in its 32-bit form with a seed of 0.
uint32_t murmur_hash3(std::string_view bytes);

}  // namespace nacre::compositing
