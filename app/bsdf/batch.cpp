#include "app/bsdf/batch.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "app/bsdf/directions.h"
#include "app/bsdf/loaded_bsdf.h"
#include "app/job/signals.h"
#include "bsdf/packed_evaluation.h"

namespace nacre::batch {
namespace {

constexpr size_t block_size = 256;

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

void read_directions(const Rows& rows, size_t first, std::span<Vec3> directions, const char* name) {
    const auto read = [&](auto numbers) {
        for (size_t i = 0; i < directions.size(); ++i) directions[i] = direction_in(numbers, first + i, name);
    };
    std::visit(read, rows);
}

void store(std::span<float> results, size_t row, Spectrum value) {
    for (int channel = 0; channel < Spectrum::channels; ++channel) results[3 * row + channel] = value[channel];
}

uint64_t seed_of(const Request& request, size_t row) { return Rng(request.seed).bits() + row; }

/// Calls `work` with the BSDF, and with the first row of each block and its directions.
template <class Work>
void for_each_block(const Request& request, const Rows& wo, bool is_slow, Work work) {
    Arena arena;
    const Bsdf& bsdf = request.material.typical_at(request.wavelengths, arena);
    const size_t size = is_slow ? 1 : block_size;
    tbb::parallel_for(size_t{0}, request.rows, size, [&](size_t first) {
        signals::throw_if_stopped();
        std::array<Vec3, block_size> room;
        const std::span<Vec3> directions = std::span(room).first(std::min(size, request.rows - first));
        read_directions(wo, first, directions, "wo");
        work(bsdf, first, directions);
    });
}

}  // namespace

void evaluate(const Request& request, Rows wo, Rows wi, std::span<float> f, std::span<float> pdf) {
    const bool averages = has(request.material.typical().lobes(), Lobe::stochastic) && !f.empty();
    for_each_block(request, wo, averages, [&](const Bsdf& bsdf, size_t first, std::span<const Vec3> to_viewer) {
        std::array<Vec3, block_size> to_light;
        std::array<BsdfValue, block_size> room;
        const std::span<BsdfValue> values = std::span(room).first(to_viewer.size());
        read_directions(wi, first, std::span(to_light).first(values.size()), "wi");
        if (request.wavelengths.is_spectral || !evaluate_in_packs(request.material, to_viewer, to_light, values)) {
            for (size_t i = 0; i < values.size(); ++i) {
                const uint64_t seed = seed_of(request, first + i);
                if (to_light[i] == Vec3{}) continue;
                Rng rng(seed);
                values[i] = bsdf.evaluate(to_viewer[i], to_light[i], {.rng = &rng});
                if (averages) values[i].f = mean_value(bsdf, to_viewer[i], to_light[i], request.estimates, seed);
            }
        }
        for (size_t i = 0; i < values.size(); ++i) {
            if (to_light[i] == Vec3{}) values[i] = {};
        }
        for (size_t i = 0; i < values.size() && !f.empty(); ++i) store(f, first + i, values[i].f);
        for (size_t i = 0; i < values.size() && !pdf.empty(); ++i) pdf[first + i] = values[i].pdf;
    });
}

void sample(const Request& request, Rows wo, Rows u, std::span<float> wi, std::span<float> weight,
            std::span<float> pdf) {
    for_each_block(request, wo, false, [&](const Bsdf& bsdf, size_t first, std::span<const Vec3> to_viewer) {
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
    for_each_block(request, w, true, [&](const Bsdf& bsdf, size_t row, std::span<const Vec3> direction) {
        store(albedo, row, workbench::mean_albedo(bsdf, direction[0], request.estimates, request.seed));
    });
}

}  // namespace nacre::batch
