// Patterns that fill space. They are read at a point of the shapegroup for an instance, and of the world otherwise.

#include "core/scene/registration.h"
#include "core/texture/texture.h"

namespace nacre {
namespace {

/// Perlin 2002, "Improving Noise", with a table of 16: the one that METU's course uses.
class Perlin final : public Texture {
public:
    struct Settings {
        float frequency = 1;
        int octaves = 1;
        bool absolute = false;

        void declare(Parameters& parameters) {
            parameters.add(frequency, "frequency", "cells in a unit of length");
            parameters.add(octaves, "octaves", "each twice as fine and half as strong as the last", {1, 16});
            parameters.add(absolute, "absolute", "gives |noise|, which has veins, in place of (noise + 1) / 2");
        }
    };

    explicit Perlin(const Settings& settings) : settings_(settings) {}

    Spectrum colour(const Surface& surface) const override {
        double sum = 0;
        for (int octave = 0; octave < settings_.octaves; ++octave) {
            sum += std::ldexp(noise(Vec3d(surface.local_position) * std::ldexp(double{settings_.frequency}, octave)),
                              -octave);
        }
        return static_cast<float>(settings_.absolute ? std::abs(sum) : (sum + 1) / 2);
    }

    Spectrum mean() const override { return settings_.absolute ? 0.22f : 0.5f; }
    bool needs_uv() const override { return false; }

private:
    static const Vec3d& gradient_at(const Vec3d& corner) {
        constexpr std::array<int, 16> order{4, 10, 11, 15, 14, 5, 13, 1, 6, 9, 3, 7, 8, 2, 0, 12};
        static constexpr std::array<Vec3d, 16> gradients{{{1, 1, 0},
                                                          {-1, 1, 0},
                                                          {1, -1, 0},
                                                          {-1, -1, 0},
                                                          {1, 0, 1},
                                                          {-1, 0, 1},
                                                          {1, 0, -1},
                                                          {-1, 0, -1},
                                                          {0, 1, 1},
                                                          {0, -1, 1},
                                                          {0, 1, -1},
                                                          {0, -1, -1},
                                                          {1, 1, 0},
                                                          {-1, 1, 0},
                                                          {0, -1, 1},
                                                          {0, -1, -1}}};
        const auto shuffle = [&](double whole) {
            return order[static_cast<size_t>(std::min(std::abs(whole), 1e18)) % 16];
        };
        return gradients[shuffle(corner.x + shuffle(corner.y + shuffle(corner.z)))];
    }

    static double noise(const Vec3d& point) {
        const auto fade = [](double t) { return 1 - t * t * t * (10 - t * (15 - 6 * t)); };
        const Vec3d cell{std::floor(point.x), std::floor(point.y), std::floor(point.z)};
        double sum = 0;
        for (int bits = 0; bits < 8; ++bits) {
            const Vec3d corner = cell + Vec3d(Vector3<int>{bits & 1, bits >> 1 & 1, bits >> 2});
            const Vec3d distance = abs(point - corner);
            sum += dot(gradient_at(corner), point - corner) * fade(distance.x) * fade(distance.y) * fade(distance.z);
        }
        return sum;
    }

    Settings settings_;
};

class SolidCheckerboard final : public Texture {
public:
    struct Settings {
        Spectrum even = 1;
        Spectrum odd = 0;
        float frequency = 1;
        float offset = 0;

        void declare(Parameters& parameters) {
            parameters.add(even, "even", "the cube at the origin, which is twice as wide as the others");
            parameters.add(odd, "odd", "its neighbours");
            parameters.add(frequency, "frequency", "cubes in a unit of length");
            parameters.add(offset, "offset", "is added to each coordinate first");
        }
    };

    explicit SolidCheckerboard(const Settings& settings) : settings_(settings) {}

    Spectrum colour(const Surface& surface) const override {
        const auto cube = [&](float coordinate) {
            return std::trunc(double{(coordinate + settings_.offset) * settings_.frequency});
        };
        const auto [x, y, z] = surface.local_position;
        return std::fmod(cube(x) + cube(y) + cube(z), 2) == 0 ? settings_.even : settings_.odd;
    }

    Spectrum mean() const override { return (settings_.even + settings_.odd) / 2; }
    bool needs_uv() const override { return false; }

private:
    Settings settings_;
};

const Registration<Perlin> perlin("perlin", "grey noise that fills space");
const Registration<SolidCheckerboard> solid_checkerboard("solidcheckerboard", "cubes that fill space");

}  // namespace
}  // namespace nacre
