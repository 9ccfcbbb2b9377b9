#include "app/compare/flip.h"

#include <tbb/parallel_for.h>

#include "core/math/transform.h"

namespace nacre {
namespace {

constexpr float pixels_per_degree = 3840 * pi / 180;

/// To XYZ as shares of the white point.
const Affine<float> to_xyz = [] {
    const auto column = [](float x, float y, float z) { return Vec3{x / 0.950428545f, y, z / 1.088900371f}; };
    return Affine<float>{column(0.41238656f, 0.21263682f, 0.01933062f),
                         column(0.35759149f, 0.71518298f, 0.11919716f),
                         column(0.18045049f, 0.07218020f, 0.95037259f),
                         {}};
}();
const Affine<float> to_rgb = to_xyz.inverse();

template <class Function>
Picture generate(const Picture& like, Function function) {
    Picture result{like.width, like.height, std::vector<Spectrum>(like.pixels.size())};
    tbb::parallel_for(0, like.height, [&](int y) {
        for (int x = 0; x < like.width; ++x) result.pixels[static_cast<size_t>(y) * like.width + x] = function(x, y);
    });
    return result;
}

/// A weight for each channel at each offset from -radius to radius.
using Kernel = std::vector<Spectrum>;

Picture convolve(const Picture& picture, const Kernel& across, const Kernel& down) {
    const auto pass = [](const Picture& from, const Kernel& kernel, int step_x, int step_y) {
        const int radius = static_cast<int>(kernel.size() / 2);
        return generate(from, [&](int x, int y) {
            Spectrum sum;
            for (int i = -radius; i <= radius; ++i)
                sum += kernel[i + radius] * from.at(std::clamp(x + i * step_x, 0, from.width - 1),
                                                    std::clamp(y + i * step_y, 0, from.height - 1));
            return sum;
        });
    };
    return pass(pass(picture, across, 1, 0), down, 0, 1);
}

/// An opponent picture as the eye's contrast sensitivity blurs it. That of blue and yellow is a sum of two Gaussians.
Picture blurred(const Picture& opponent) {
    const int radius = static_cast<int>(std::ceil(3 * std::sqrt(0.04f / (2 * pi * pi)) * pixels_per_degree));
    Spectrum total;
    const auto gaussian = [&](Spectrum a, Spectrum b) {
        Kernel kernel;
        Spectrum sum;
        for (int i = -radius; i <= radius; ++i)
            sum += kernel.emplace_back(sqrt(a * sqrt(pi / b)) *
                                       exp(-sqr(pi * static_cast<float>(i) / pixels_per_degree) / b));
        total += sqr(sum);
        return convolve(opponent, kernel, kernel);
    };
    const Picture first = gaussian({1, 1, 34.1f}, {0.0047f, 0.0053f, 0.04f});
    const Picture second = gaussian({0, 0, 13.5f}, 0.025f);
    return generate(opponent, [&](int x, int y) { return (first.at(x, y) + second.at(x, y)) / total; });
}

/// The strengths of edges and of points in the first channel, as the first two channels.
Picture features(const Picture& opponent) {
    constexpr float deviation = 0.5f * 0.082f * pixels_per_degree;
    const int radius = static_cast<int>(std::ceil(3 * deviation));
    Kernel derivatives;
    Spectrum positive;
    Spectrum negative;
    for (int i = -radius; i <= radius; ++i) {
        const float x = static_cast<float>(i) / deviation;
        const Spectrum value = derivatives.emplace_back(Spectrum(-x, x * x - 1, 1) * std::exp(-x * x / 2));
        positive += max(value, 0);
        negative += max(-value, 0);
    }
    Kernel smoothing;
    for (Spectrum& value : derivatives) {
        value = max(value, 0) / positive - max(-value, 0) / max(negative, 1e-20f);
        smoothing.emplace_back(value[2]);
    }
    const Picture grey = generate(opponent, [&](int x, int y) { return Spectrum(opponent.at(x, y)[0]); });
    const Picture across = convolve(grey, derivatives, smoothing);
    const Picture down = convolve(grey, smoothing, derivatives);
    return generate(opponent, [&](int x, int y) { return sqrt(sqr(across.at(x, y)) + sqr(down.at(x, y))); });
}

Spectrum to_opponent(Spectrum rgb) {
    const auto [x, y, z] = to_xyz.vector({rgb[0], rgb[1], rgb[2]});
    return {y, x - y, y - z};
}

/// L*a*b* of the nearest colour in gamut, with less chroma in the dark (Hunt's effect).
Vec3 to_perceptual(Spectrum opponent) {
    const Vec3 rgb = to_rgb.vector({opponent[0] + opponent[1], opponent[0], opponent[0] - opponent[2]});
    const Vec3 xyz = to_xyz.vector(min(max(rgb, {}), {1, 1, 1}));
    const auto curve = [](float t) {
        constexpr float knee = 6.f / 29;
        return t > knee * knee * knee ? std::cbrt(t) : t / (3 * knee * knee) + 4.f / 29;
    };
    const float middle = curve(xyz.y);
    const float lightness = 116 * middle - 16;
    return {lightness, 5 * lightness * (curve(xyz.x) - middle), 2 * lightness * (middle - curve(xyz.z))};
}

float colour_distance(Spectrum a, Spectrum b) {
    const auto [lightness, red, yellow] = to_perceptual(a) - to_perceptual(b);
    return std::pow(std::abs(lightness) + std::sqrt(sqr(red) + sqr(yellow)), 0.7f);
}

/// Narkowicz's fit of the ACES curve is a ratio of two quadratics, whose coefficients these are.
constexpr std::array aces_above{0.6f * 0.6f * 2.51f, 0.6f * 0.03f, 0.f};
constexpr std::array aces_below{0.6f * 0.6f * 2.43f, 0.6f * 0.59f, 0.14f};

Picture exposed(const Picture& picture, float stops) {
    const float gain = std::exp2(stops);
    return generate(picture, [&](int x, int y) {
        const Spectrum value = min(max(picture.at(x, y), 0) * gain, 1e15f);
        const auto quadratic = [&](const std::array<float, 3>& c) { return (value * c[0] + c[1]) * value + c[2]; };
        return quadratic(aces_above) / quadratic(aces_below);
    });
}

}  // namespace

Picture flip_of_displayed(const Picture& picture, const Picture& reference) {
    const auto perceive = [](const Picture& linear) {
        const Picture opponent =
            generate(linear, [&](int x, int y) { return to_opponent(min(max(linear.at(x, y), 0), 1)); });
        return std::pair(blurred(opponent), features(opponent));
    };
    const auto seen = perceive(picture);
    const auto expected = perceive(reference);
    const float largest = colour_distance(to_opponent({0, 1, 0}), to_opponent({0, 0, 1}));
    return generate(picture, [&](int x, int y) {
        // The lowest 40% of the distances take 95% of the range.
        const float distance = colour_distance(seen.first.at(x, y), expected.first.at(x, y)) / largest;
        const float colour = distance < 0.4f ? distance * (0.95f / 0.4f) : 0.95f + (distance - 0.4f) * (0.05f / 0.6f);
        const Spectrum change = seen.second.at(x, y) - expected.second.at(x, y);
        const float feature =
            std::sqrt(std::max(std::abs(change[0]), std::abs(change[1])) / std::numbers::sqrt2_v<float>);
        return Spectrum(std::pow(colour, 1 - feature));
    });
}

Picture flip_of_radiance(const Picture& picture, const Picture& reference) {
    std::vector<float> luminances;
    luminances.reserve(reference.pixels.size());
    for (const Spectrum& pixel : reference.pixels)
        luminances.push_back(std::max(pixel.luminance(), std::numeric_limits<float>::epsilon()));
    std::ranges::sort(luminances);

    // The exposures run from the one that shows the brightest pixel at 0.85 to the one that so shows the median.
    const auto coefficient = [](size_t i) { return aces_above[i] - 0.85f * aces_below[i]; };
    const float half_slope = coefficient(1) / coefficient(0) / 2;
    const float bright = std::sqrt(sqr(half_slope) - coefficient(2) / coefficient(0)) - half_slope;
    const float first = std::log2(bright / luminances.back());
    const float last = std::log2(bright / luminances[luminances.size() / 2]);
    const int count = std::max(2, static_cast<int>(std::ceil(last - first)));

    Picture worst{picture.width, picture.height, std::vector<Spectrum>(picture.pixels.size())};
    for (int i = 0; i < count; ++i) {
        const float stops = mix(first, last, static_cast<float>(i) / static_cast<float>(count - 1));
        const Picture errors = flip_of_displayed(exposed(picture, stops), exposed(reference, stops));
        worst = generate(worst, [&](int x, int y) { return max(worst.at(x, y), errors.at(x, y)); });
    }
    return worst;
}

}  // namespace nacre
