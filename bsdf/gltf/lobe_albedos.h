#pragma once

#include <array>

#include "core/simd/rows.h"

namespace nacre::gltf {

/// Gives the sheen of Estevez and Kulla 2017, with Neubelt and Pettineo's visibility, for a white colour.
template <class Real>
Real sheen_lobe(Real roughness, const Vector3<Real>& wo, const Vector3<Real>& wi) {
    using namespace generic;
    const Real exponent = 1 / sqr(max(roughness, 0.1f));
    const Vector3<Real> h = normalize(wo + wi);
    const Real density = (2 + exponent) / (2 * pi) * exp(exponent / 2 * log(max(sqr(h.x) + sqr(h.y), 1e-20f)));
    return density / (4 * (wo.z + wi.z - wo.z * wi.z));
}

/// The albedos of glTF's lobes, by roughness and direction.
class LobeAlbedos {
public:
    template <class Real>
    struct Albedos {
        /// GGX with Schlick's Fresnel term reflects f0 x `head_on` + f90 x `grazing` (Karis 2013).
        Real head_on;
        Real grazing;
        Real sheen;
    };

    /// It is worked out on first use.
    static const LobeAlbedos& get();

    template <class Real>
    Albedos<Real> at(Real roughness, Real cosine) const {
        using namespace generic;
        const Real position = sqrt(clamp(cosine, 0, 1)) * (cosines - 1);
        const Index<Real> column = min(to_index(position), cosines - 2);
        return unpack<Real>(
            mix(in_column(roughness, column), in_column(roughness, column + 1), position - to_real(column)));
    }

    /// Gives the mean over the hemisphere, weighted by the cosine.
    template <class Real>
    Albedos<Real> mean(Real roughness) const {
        return unpack<Real>(in_column(roughness, generic::Index<Real>(cosines)));
    }

private:
    static constexpr uint32_t roughnesses = 41;
    /// They are even in the root of the cosine. One more column holds the means.
    static constexpr uint32_t cosines = 48;

    LobeAlbedos();

    template <class Real>
    generic::Color<Real> in_column(Real roughness, generic::Index<Real> column) const {
        using namespace generic;
        const Real position = clamp(roughness, 0, 1) * (roughnesses - 1);
        const Index<Real> row = min(to_index(position), roughnesses - 2);
        const auto entry = [&](uint32_t index) { return table_[index]; };
        const Index<Real> first = column * roughnesses + row;
        return mix(look_up_color(first, entry), look_up_color(first + 1, entry), position - to_real(row));
    }

    template <class Real>
    static Albedos<Real> unpack(const generic::Color<Real>& entry) {
        using generic::channels_of;
        const auto [head_on, grazing, sheen] = channels_of(entry);
        return {head_on, grazing, sheen};
    }

    std::array<Spectrum, size_t{roughnesses} * (cosines + 1)> table_{};
};

}  // namespace nacre::gltf
