// Each function builds a BSDF, with its sampling tables, that the builder keeps for the life of the scene.

#pragma once

#include "bsdf/brdf/specular_brdf.h"
#include "core/colour/wavelengths.h"
#include "core/scene/arena.h"
#include "core/scene/builder.h"
#include "core/scene/measured_data.h"

namespace nacre {

const Bsdf& make_measured(MerlData data, Builder& builder);
const Bsdf& make_measured(RglData data, Builder& builder);
const Bsdf& make_measured(KlemsData data, Builder& builder);

namespace spectral {

/// Gives one of those at a path's wavelengths: from its spectra if it has any, and otherwise lifted from RGB.
const Bsdf& measured_at(const Bsdf& measured, const Wavelengths& wavelengths, Arena& arena);

}  // namespace spectral

/// Measurements are not quite reciprocal, so a path from a light reads them the other way round.
class MeasuredBrdf : public SpecularBrdf {
public:
    MeasuredBrdf() : SpecularBrdf(1, {}) {}

    BsdfValue evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& context) const final {
        BsdfValue value = SpecularBrdf::evaluate(wo, wi, context);
        if (context.transport == Transport::importance) value.f = SpecularBrdf::evaluate(wi, wo, context).f;
        return value;
    }
};

}  // namespace nacre
