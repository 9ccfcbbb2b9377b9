#include "app/compare/ensemble.h"

#include <algorithm>

#include "core/math/statistics.h"

namespace nacre {
namespace {

double sum_over(const Picture& picture, const Window& region, int channel) {
    double sum = 0;
    for (int y = region.y; y < region.y + region.height; ++y) {
        for (int x = region.x; x < region.x + region.width; ++x) sum += picture.at(x, y)[channel];
    }
    return sum;
}

constexpr int square_side = 32;

/// Gives the variance of the sums of a square's blocks of 8 x 8, over that of its pixels.
double correlation_in(const Window& square, std::span<const Picture> pictures, const Picture& variance) {
    double together = 0;
    double apart = 0;
    for (int y = 0; y < square.height; y += 8) {
        for (int x = 0; x < square.width; x += 8) {
            const Window block{square.x + x, square.y + y, std::min(8, square.width - x),
                               std::min(8, square.height - y)};
            for (int channel = 0; channel < Spectrum::channels; ++channel) {
                Estimate sums;
                for (const Picture& picture : pictures)
                    sums.add(sum_over(picture, block, channel) - sum_over(pictures[0], block, channel));
                together += sums.variance();
                apart += sum_over(variance, block, channel);
            }
        }
    }
    return apart > 0 ? together / apart : 1;
}

}  // namespace

Ensemble::Ensemble(std::span<const Picture> pictures)
    : mean(pictures[0]), variance(mean), runs(static_cast<int>(pictures.size())) {
    const auto count = static_cast<float>(runs);
    double second_moment = 0;
    double third_moment = 0;
    for (size_t i = 0; i < mean.pixels.size(); ++i) {
        Spectrum sum;
        Spectrum squares;
        for (const Picture& picture : pictures) sum += picture.pixels[i];
        for (const Picture& picture : pictures) squares += sqr(picture.pixels[i] - sum / count);
        mean.pixels[i] = sum / count;
        variance.pixels[i] = squares / (count * std::max(count - 1, 1.f));
        second_moment += variance.pixels[i].mean();
        for (const Picture& picture : pictures) third_moment += std::pow((picture.pixels[i] - sum / count).mean(), 3);
    }

    if (runs > 2 && second_moment > 0)
        firefly = std::max(third_moment, 0.0) / (count * (count - 1) * (count - 2)) / second_moment;

    Estimate ratio;
    for (const Window& region : regions_of(mean, 4)) {
        for (int channel = 0; channel < Spectrum::channels; ++channel) {
            Estimate sums;
            for (const Picture& picture : pictures)
                sums.add(sum_over(picture, region, channel) - sum_over(mean, region, channel));
            if (const double apart = sum_over(variance, region, channel); apart > 0) ratio.add(sums.variance() / apart);
        }
    }
    if (ratio.count > 0) correlation = std::max(ratio.mean(), 1.0);

    for (int y = 0; y < mean.height; y += square_side) {
        for (int x = 0; x < mean.width; x += square_side) {
            const Window square{x, y, std::min(square_side, mean.width - x), std::min(square_side, mean.height - y)};
            local_correlations_.push_back(correlation_in(square, pictures, variance));
        }
    }
}

double Ensemble::correlation_at(int x, int y) const {
    const double local = local_correlations_[y / square_side * ((mean.width - 1) / square_side + 1) + x / square_side];
    // Independent pixels give up to about 2 by chance.
    return local > 2 ? std::max(local, correlation) : correlation;
}

std::vector<Window> regions_of(const Picture& picture, int side) {
    std::vector<Window> regions;
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            const int x = picture.width * column / side;
            const int y = picture.height * row / side;
            const Window region{x, y, picture.width * (column + 1) / side - x, picture.height * (row + 1) / side - y};
            if (region.pixels() > 0) regions.push_back(region);
        }
    }
    return regions;
}

}  // namespace nacre
