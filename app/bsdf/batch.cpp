#include "app/bsdf/batch.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "app/bsdf/directions.h"
#include "app/bsdf/loaded_bsdf.h"
#include "app/job/signals.h"
#include "bsdf/packed_evaluation.h"

namespace nacre::batch {
namespace {

constexpr size_t block_size = 1024;

template <class Number>
Vector3<Number> row_of(std::span<const Number> numbers, size_t row) {
    const size_t first = numbers.size() == 3 ? 0 : 3 * row;
    return {numbers[first], numbers[first + 1], numbers[first + 2]};
}

[[gnu::noinline]] Vec3 normalised(const Vec3d& vector, const char* name, size_t row) {
    // That is the wi of a failed sample.
    if (vector == Vec3d{} && name == std::string_view("wi")) return {};
    if (!(length(vector) > 0 && length(vector) < unbounded))
        throw InputError(fmt::format("{}[{}] is {}, which is no direction", name, row, to_text(vector)));
    return Vec3(normalize(vector));
}

template <class Number>
Vec3 direction_in(std::span<const Number> numbers, size_t row, const char* name) {
    const Vector3<Number> vector = row_of(numbers, row);
    return std::abs(length_squared(vector) - 1) < 4e-7f ? Vec3(vector) : normalised(Vec3d(vector), name, row);
}

std::vector<Vec3> directions_in(const Rows& rows, size_t first, size_t count, const char* name) {
    std::vector<Vec3> directions(count);
    const auto read = [&](auto numbers) {
        for (size_t i = 0; i < count; ++i) directions[i] = direction_in(numbers, first + i, name);
    };
    std::visit(read, rows);
    return directions;
}

void store(std::span<float> results, size_t row, Spectrum value) {
    for (int channel = 0; channel < Spectrum::channels; ++channel) results[3 * row + channel] = value[channel];
}

uint64_t seed_of(const Request& request, size_t row) { return Rng(request.seed).bits() + row; }

std::span<const float> numbers_of(std::span<const Vec3> directions) {
    return {&directions.front().x, 3 * directions.size()};
}

/// Calls `work` with the BSDF, and with the first row of each block and its length.
template <class Work>
void for_each_block(const Request& request, bool is_slow, Work work) {
    Arena arena;
    const Bsdf& bsdf = request.material.typical_at(request.wavelengths, arena);
    const size_t size = is_slow ? 1 : block_size;
    tbb::parallel_for(size_t{0}, request.rows, size, [&](size_t first) {
        signals::throw_if_stopped();
        work(bsdf, first, std::min(size, request.rows - first));
    });
}

}  // namespace

void evaluate(const Request& request, Rows wo, Rows wi, std::span<float> f, std::span<float> pdf) {
    const bool averages = has(request.material.typical().lobes(), Lobe::stochastic) && !f.empty();
    for_each_block(request, averages, [&](const Bsdf& bsdf, size_t first, size_t count) {
        const auto part = [&](auto numbers, size_t width) {
            return numbers.empty() ? numbers : numbers.subspan(width * first, width * count);
        };
        const auto in_packs = [&](std::span<const float> to_viewer, std::span<const float> to_light) {
            return !request.wavelengths.is_spectral &&
                   evaluate_in_packs(request.material, to_viewer, to_light, part(f, 3), part(pdf, 1));
        };
        // Unit vectors of floats are read where they lie.
        const auto is_whole = [&](const Rows& rows) {
            return rows.index() == 0 && std::get<0>(rows).size() == 3 * request.rows;
        };
        if (is_whole(wo) && is_whole(wi) && in_packs(part(std::get<0>(wo), 3), part(std::get<0>(wi), 3))) return;
        const std::vector<Vec3> to_viewer = directions_in(wo, first, count, "wo");
        const std::vector<Vec3> to_light = directions_in(wi, first, count, "wi");
        if (in_packs(numbers_of(to_viewer), numbers_of(to_light))) return;
        for (size_t i = 0; i < count; ++i) {
            const uint64_t seed = seed_of(request, first + i);
            Rng rng(seed);
            const bool is_given = to_light[i] != Vec3{};
            BsdfValue value = is_given ? bsdf.evaluate(to_viewer[i], to_light[i], {.rng = &rng}) : BsdfValue{};
            if (averages && is_given) value.f = mean_value(bsdf, to_viewer[i], to_light[i], request.estimates, seed);
            if (!f.empty()) store(f, first + i, value.f);
            if (!pdf.empty()) pdf[first + i] = value.pdf;
        }
    });
}

void sample(const Request& request, Rows wo, Rows u, std::span<float> wi, std::span<float> weight,
            std::span<float> pdf) {
    for_each_block(request, false, [&](const Bsdf& bsdf, size_t first, size_t count) {
        const std::vector<Vec3> to_viewer = directions_in(wo, first, count, "wo");
        for (size_t row = first; row < first + to_viewer.size(); ++row) {
            const Vec3d given = std::visit([&](auto numbers) { return Vec3d(row_of(numbers, row)); }, u);
            const auto share = [&](double number) {
                if (!(number >= 0 && number <= 1))
                    throw InputError(fmt::format("u[{}] is {}, and should be from 0 to 1", row, to_text(given)));
                return std::min(static_cast<float>(number), almost_one);
            };
            Rng rng(Rng(seed_of(request, row)).bits());
            const BsdfSample drawn =
                bsdf.sample(to_viewer[row - first], {{share(given.x), share(given.y)}, share(given.z)}, {.rng = &rng})
                    .value_or(BsdfSample{});
            store(wi, row, {drawn.wi.x, drawn.wi.y, drawn.wi.z});
            store(weight, row, drawn.weight);
            pdf[row] = drawn.pdf;
        }
    });
}

void albedo(const Request& request, Rows w, std::span<float> albedo) {
    for_each_block(request, true, [&](const Bsdf& bsdf, size_t row, size_t /*count*/) {
        store(albedo, row,
              workbench::mean_albedo(bsdf, directions_in(w, row, 1, "wo")[0], request.estimates, request.seed));
    });
}

}  // namespace nacre::batch
