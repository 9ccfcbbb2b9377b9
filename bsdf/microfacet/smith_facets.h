#pragma once

#include <array>

#include "bsdf/microfacet/facets.h"

namespace nacre {

/// Any isotropic distribution of normals, with the separable Smith masking that follows from it by quadrature.
class SmithFacets : public Facets {
public:
    /// The area that faces away from a direction, over the fourth root of its cosine.
    using Table = std::array<float, 257>;

    /// Without a table, each evaluation integrates.
    explicit SmithFacets(const Table* table) : table_(table) {}

    Terms terms(const Vec3& wo, const Vec3& wi, const Vec3& h) const final {
        if (!sees_facet(wo, h) || !sees_facet(wi, h)) return {};
        const float normals = density(sqr(h.x) + sqr(h.y), sqr(h.z));
        return {normals * masking(std::abs(wo.z)) * masking(std::abs(wi.z)), normals * h.z};
    }

    Table tabulate() const;

protected:
    /// D, from the squared sine and cosine of the normal's angle. `sample_normal` must follow D cos.
    virtual float density(float sin_squared, float cos_squared) const = 0;

private:
    float hidden_area(float cosine) const;
    float masking(float cosine) const;

    const Table* table_;
};

}  // namespace nacre
