#include <fmt/format.h>

#include "bsdf/measured/half_difference.h"
#include "bsdf/registration.h"

namespace nacre::tabulation {
namespace {

/// Interpolates linearly between uneven knots.
class TabulatedBrdf final : public Brdf {
public:
    TabulatedBrdf(const std::array<std::span<const float>, axis_count>& knots, std::span<const float> values)
        : knots_(knots), values_(values), folds_(knots[phi_d].back() < 1.001f * pi) {}

    Spectrum eval(const Vec3& wo, const Vec3& wi) const override {
        Coordinates at = coordinates_of(wo, wi);
        if (folds_ && at[phi_d] > std::numbers::pi) at[phi_d] -= std::numbers::pi;
        return interpolate(at);
    }

private:
    Spectrum interpolate(const Coordinates& at) const {
        struct Corner {
            size_t index;
            float weight;
        };
        std::array<Corner, 1 << axis_count> corners{{{0, 1}}};
        size_t count = 1;
        for (size_t axis = 0; axis < axis_count; ++axis) {
            const std::span<const float> knots = knots_[axis];
            if (knots.size() == 1) continue;
            const auto x = static_cast<float>(at[axis]);
            const size_t below = std::upper_bound(knots.begin() + 1, knots.end() - 1, x) - knots.begin() - 1;
            const float share = std::clamp((x - knots[below]) / (knots[below + 1] - knots[below]), 0.f, 1.f);
            for (size_t i = 0; i < count; ++i) {
                const auto [index, weight] = corners[i];
                corners[i] = {index * knots.size() + below, weight * (1 - share)};
                corners[i + count] = {index * knots.size() + below + 1, weight * share};
            }
            count *= 2;
        }
        Spectrum sum;
        for (const auto& [index, weight] : std::span(corners).first(count))
            sum += Spectrum(values_[3 * index], values_[3 * index + 1], values_[3 * index + 2]) * weight;
        return sum;
    }

    std::array<std::span<const float>, axis_count> knots_;
    std::span<const float> values_;
    bool folds_;
};

struct Tabulated {
    std::array<const memory::Array*, axis_count> knots{};
    const memory::Array* values = nullptr;
    const Bsdf* bsdf = nullptr;

    void declare(Parameters& parameters) {
        constexpr std::array<std::string_view, axis_count> help{
            "rising knots of the half vector's polar angle, in radians",
            "those of the difference angle, as shares of the one that reaches the horizon",
            "those of the difference's azimuth; they end at pi if it is reciprocal",
            "those of the half vector's azimuth; one if it is isotropic"};
        for (size_t axis = 0; axis < axis_count; ++axis)
            parameters.add(knots[axis], axis_names[axis], help[axis]).required();
        parameters.add(values, "values", "red, green and blue of f at each knot; the last axis runs fastest")
            .required();
    }

    void prepare(const Preparation& preparation) {
        std::array<std::span<const float>, axis_count> axes;
        double needed = Spectrum::channels;
        for (size_t axis = 0; axis < axis_count; ++axis) {
            axes[axis] = knots[axis]->floats();
            const auto is_out_of_order = [](float a, float b) { return !(b - a > 0 && b - a < infinity); };
            if (axes[axis].empty() || std::ranges::adjacent_find(axes[axis], is_out_of_order) != axes[axis].end())
                throw InputError(fmt::format("'{}' should be one or more rising numbers", axis_names[axis]));
            needed *= static_cast<double>(axes[axis].size());
        }
        if (static_cast<double>(values->size()) != needed)
            throw InputError(fmt::format("its knots need {} values, but it has {}", needed, values->size()));
        if (!std::ranges::all_of(values->floats(), [](float value) { return value >= 0 && value < infinity; }))
            throw InputError("its values should be finite, and not negative");

        Builder& builder = preparation.builder();
        const Brdf& brdf = builder.keep<TabulatedBrdf>(axes, values->floats());
        bsdf = &brdf;
        if (builder.purpose() == Builder::Purpose::rendering)
            bsdf = &builder.keep<TableSampled>(brdf, builder.keep<HalfVectorTable>(brdf, axes[phi_h].size() == 1));
    }

    const Bsdf& build(Arena& /*arena*/) const { return *bsdf; }
};

const BsdfRegistration<Tabulated> registration("tabulated", "a BRDF as a table, which Python's `tabulate` makes",
                                               {.isotropic = false});

}  // namespace
}  // namespace nacre::tabulation
