#include "core/colour/rgb_to_spectrum.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "core/colour/cie.h"
#include "core/simd/pack.h"

namespace nacre::spectral {

namespace {

using Table = RgbToSpectrumTable;

/// Finds the coefficients of a colour by Newton's method.
class SigmoidFit {
public:
    SigmoidFit() {
        Spectrum white;
        std::array<Spectrum, samples> weights;
        const auto nanometres = [](size_t sample) {
            return cie::shortest_wavelength + 5.0 * static_cast<double>(sample);
        };
        for (size_t i = 0; i < samples; ++i)
            white += weights[i] = cie::xyz_to_rgb(cie::matching(nanometres(i)) * cie::daylight(nanometres(i)));
        for (uint32_t i = 0; i < samples; ++i) {
            Part& part = parts_[i / pack_size];
            part.argument.set(i % pack_size, Table::argument_of(static_cast<float>(nanometres(i))));
            for (int channel = 0; channel < 3; ++channel)
                part.weights[channel].set(i % pack_size, weights[i][channel] / white[channel]);
        }
    }

    /// Goes from `guess` as near to the colour as it can.
    Vec3d solve(const Vec3d& rgb, Vec3d guess) const {
        Linearisation here = linearise(guess);
        for (int iteration = 0; iteration < 30; ++iteration) {
            const Vec3d miss = rgb - here.colour;
            if (length(miss) < 2e-4 * max_component(rgb)) break;
            const auto& [a, b, c] = here.derivatives;
            Vec3d step =
                Vec3d{dot(miss, cross(b, c)), dot(miss, cross(c, a)), dot(miss, cross(a, b))} / dot(a, cross(b, c));
            int halvings_left = 8;
            for (; halvings_left > 0; --halvings_left, step = step / 2.0) {
                here = linearise(guess + step);
                if (length(rgb - here.colour) < length(miss)) break;
            }
            if (halvings_left == 0) break;
            guess += step;
        }
        return guess;
    }

private:
    static constexpr size_t samples = 96;

    struct Part {
        Floats argument = 0;
        std::array<Floats, 3> weights{};
    };

    struct Linearisation {
        Vec3d colour;
        /// There is one for each coefficient.
        std::array<Vec3d, 3> derivatives;
    };

    Linearisation linearise(const Vec3d& coefficients) const {
        const auto [constant, linear, quadratic] = Vec3(coefficients);
        std::array<std::array<Floats, 3>, 4> sums{};
        for (const auto& [t, weights] : parts_) {
            const Floats x = (t * quadratic + linear) * t + constant;
            const Floats root = 1 / sqrt(x * x + 1);
            const Floats slope = 0.5f * root * root * root;
            const std::array terms{0.5f * (x * root + 1), slope, slope * t, slope * t * t};
            for (size_t i = 0; i < 12; ++i) sums[i / 3][i % 3] += terms[i / 3] * weights[i % 3];
        }
        const auto total = [&](size_t term) {
            Vec3 sum;
            for (uint32_t lane = 0; lane < pack_size; ++lane)
                sum += Vec3{sums[term][0][lane], sums[term][1][lane], sums[term][2][lane]};
            return Vec3d(sum);
        };
        return {total(0), {total(1), total(2), total(3)}};
    }

    std::array<Part, samples / pack_size> parts_;
};

/// Undoes Table::position_of.
double value_at(uint32_t node) {
    const double share = node / (Table::side - 1.0);
    return sqr(share) / (sqr(share) + sqr(1 - share));
}

}  // namespace

const RgbToSpectrumTable& RgbToSpectrumTable::get() {
    static const RgbToSpectrumTable table;
    return table;
}

RgbToSpectrumTable::RgbToSpectrumTable() : coefficients_(size_t{3} * side * side * side) {
    const SigmoidFit fit;
    const auto fill_column = [&](uint32_t column) {
        const uint32_t largest = column / side / side;
        std::array<double, 3> hue{};
        hue[largest] = 1;
        hue[(largest + 1) % 3] = value_at(column / side % side);
        hue[(largest + 2) % 3] = value_at(column % side);
        // Each fit starts from its neighbour's, outwards from the middle, where a flat spectrum is near enough.
        const auto fill = [&](uint32_t node, const Vec3d& guess) {
            // White would need infinite coefficients.
            const double height = mix(double{darkest}, 0.9995, value_at(node));
            const Vec3d found = fit.solve(Vec3d{hue[0], hue[1], hue[2]} * height, guess);
            const auto [constant, linear, quadratic] = Vec3(found);
            coefficients_[column * side + node] = {constant, linear, quadratic};
            return found;
        };
        const Vec3d middle = fill(side / 2, {});
        Vec3d guess = middle;
        for (uint32_t node = side / 2 + 1; node < side; ++node) guess = fill(node, guess);
        guess = middle;
        for (uint32_t node = side / 2; node-- > 0;) guess = fill(node, guess);
    };
    // A thread that waits here must not take up other work that needs the table.
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(0u, 3 * side * side, fill_column); });
}

}  // namespace nacre::spectral
