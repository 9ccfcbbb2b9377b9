#include "bsdf/microfacet/smith_facets.h"

namespace nacre {
namespace {

struct QuadratureNode {
    float cosh;
    float weight;
};

/// A facet of slope t faces away from a direction once t > cot(theta). With t = cot(theta) cosh(s), the area that does
/// is a smooth and even integrand in s, on which the trapezoid rule converges exponentially.
const std::array<QuadratureNode, 128> quadrature = []() noexcept {
    constexpr double step = 0.2;
    std::array<QuadratureNode, 128> nodes{};
    for (size_t i = 0; i < nodes.size(); ++i) {
        const double s = step * static_cast<double>(i + 1);
        const double sinh = std::sinh(s);
        nodes[i] = {static_cast<float>(std::cosh(s)),
                    static_cast<float>(2 * step * (sinh - std::atan(sinh)) * sinh * std::cosh(s))};
    }
    return nodes;
}();

}  // namespace

float SmithFacets::hidden_area(float cosine) const {
    cosine = std::clamp(cosine, 1e-6f, 1.f);
    const float cotangent = cosine / std::max(safe_sqrt(1 - sqr(cosine)), 1e-6f);
    float sum = 0;
    for (const auto& [cosh, weight] : quadrature) {
        const float slope = cotangent * cosh;
        if (slope > 1e5f) break;
        const float cos_squared = 1 / (1 + sqr(slope));
        sum += weight * sqr(cotangent * cos_squared) * density(sqr(slope) * cos_squared, cos_squared);
    }
    return sum * cosine;
}

SmithFacets::Table SmithFacets::tabulate() const {
    Table table{};
    for (size_t node = 0; node < table.size(); ++node)
        table[node] = hidden_area(sqr(sqr(static_cast<float>(node) / (table.size() - 1))));
    return table;
}

float SmithFacets::masking(float cosine) const {
    if (table_ == nullptr) return cosine / (cosine + hidden_area(cosine));
    const float position = std::sqrt(std::sqrt(cosine)) * static_cast<float>(table_->size() - 1);
    const size_t below = std::min(static_cast<size_t>(position), table_->size() - 2);
    return cosine / (cosine + mix((*table_)[below], (*table_)[below + 1], position - static_cast<float>(below)));
}

}  // namespace nacre
