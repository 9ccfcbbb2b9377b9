#include "core/film/filter.h"
#include "core/sampling/distribution.h"
#include "core/sampling/warp.h"
#include "core/scene/registration.h"

namespace nacre {
namespace {

/// Far outside any picture, and within an int.
float bounded(float position) { return std::clamp(position, -1e6f, 1e6f); }

class Box final : public Filter {
public:
    struct Settings {
        bool centre_first = false;

        void declare(Parameters& parameters) {
            parameters.add(centre_first, "centre_first", "sends each pixel's first sample through its centre; biased");
        }
    };

    explicit Box(const Settings& settings) : centre_first_(settings.centre_first) {}

    Sample sample(Vec2 u) const override { return {u - Vec2{0.5f, 0.5f}}; }
    Share pick_pixel(float position, float /*u*/) const override {
        return {static_cast<int>(std::floor(bounded(position))), 1};
    }
    bool centres_first_sample() const override { return centre_first_; }

private:
    bool centre_first_;
};

/// Any other filter, in steps fine enough that no picture can show them. A Profile gives the radius and the function.
template <class Profile>
class Tabulated final : public Filter {
public:
    using Settings = Profile;

    explicit Tabulated(const Profile& profile) : step_(2 * profile.support() / steps) {
        std::vector<float> magnitudes;
        double integral = 0;
        for (int step = 0; step < steps; ++step) {
            const float value = profile(std::abs(offset_of(step, 0.5f)));
            integral += value;
            magnitudes.push_back(std::abs(value));
            weights_.push_back(std::copysign(1.f, value));
        }
        distribution_ = Distribution(magnitudes);
        for (float& weight : weights_) weight *= static_cast<float>(distribution_.total() / integral);
    }

    Sample sample(Vec2 u) const override {
        const auto x = distribution_.sample(u.x);
        const auto y = distribution_.sample(u.y);
        return {{offset_of(x.index, x.remainder), offset_of(y.index, y.remainder)},
                weights_[x.index] * weights_[y.index]};
    }

    Share pick_pixel(float position, float u) const override {
        const float centred = bounded(position) - 0.5f;
        const float radius = step_ * steps / 2;
        Share share{-1, 0};
        float total = 0;
        // Each pixel in turn replaces the choice so far, with its share of the total so far.
        for (float pixel = std::ceil(centred - radius); pixel <= centred + radius; ++pixel) {
            const int step = std::clamp(static_cast<int>((centred - pixel + radius) / step_), 0, steps - 1);
            const float magnitude = distribution_.probability(step) / step_;
            if (magnitude == 0) continue;
            total += magnitude;
            const float chance = magnitude / total;
            if (u < chance) share = {static_cast<int>(pixel), weights_[step]};
            u = u < chance ? reuse_sample(u, 0, chance) : reuse_sample(u, chance, 1 - chance);
        }
        return {share.pixel, share.weight * total};
    }

private:
    static constexpr int steps = 1024;

    float offset_of(uint32_t step, float within) const {
        return (static_cast<float>(step) + within - steps / 2.f) * step_;
    }

    float step_;
    Distribution distribution_;
    std::vector<float> weights_;
};

struct Tent {
    float radius = 1;

    void declare(Parameters& parameters) { parameters.add(radius, "radius", "in pixels", {1e-3, 100}); }
    float support() const { return radius; }
    float operator()(float x) const { return 1 - x / radius; }
};

struct Gaussian {
    float stddev = 0.5f;

    void declare(Parameters& parameters) { parameters.add(stddev, "stddev", "in pixels", {1e-3, 100}); }
    float support() const { return 4 * stddev; }
    float operator()(float x) const { return std::exp(-sqr(x / stddev) / 2) - std::exp(-8.f); }
};

/// Mitchell and Netravali 1988.
struct Mitchell {
    float b = 1.f / 3;
    float c = 1.f / 3;

    void declare(Parameters& parameters) {
        parameters.add(b, "B", "more blurs", unit_range);
        parameters.add(c, "C", "more rings", unit_range);
    }

    static float support() { return 2; }

    float operator()(float x) const {
        if (x < 1) return ((12 - 9 * b - 6 * c) * x + (12 * b + 6 * c - 18)) * x * x + 6 - 2 * b;
        return (((-b - 6 * c) * x + 6 * b + 30 * c) * x - 12 * b - 48 * c) * x + 8 * b + 24 * c;
    }
};

struct CatmullRom {
    void declare(Parameters&) {}
    static float support() { return Mitchell::support(); }
    float operator()(float x) const { return Mitchell{0, 0.5f}(x); }
};

struct Lanczos {
    int lobes = 3;

    void declare(Parameters& parameters) { parameters.add(lobes, "lobes", "the radius in pixels", {1, 16}); }
    float support() const { return static_cast<float>(lobes); }
    float operator()(float x) const { return std::sin(pi * x) * std::sin(pi * x / support()) / sqr(x); }
};

const Registration<Box> box("box", "each pixel's own square");
const Registration<Tabulated<Tent>> tent("tent", "falls linearly to its radius");
const Registration<Tabulated<Gaussian>> gaussian("gaussian", "the default; cut off at 4 standard deviations");
const Registration<Tabulated<Mitchell>> mitchell("mitchell", "a cubic with negative lobes");
const Registration<Tabulated<CatmullRom>> catmull_rom("catmullrom", "mitchell with B = 0 and C = 1/2");
const Registration<Tabulated<Lanczos>> lanczos("lanczos", "a windowed sinc");

}  // namespace
}  // namespace nacre
