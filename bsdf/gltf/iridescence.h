#pragma once

#include "bsdf/film/film_stack.h"
#include "bsdf/gltf/opaque_lobes.h"

namespace nacre::gltf {

/// Blends the reflectance of one film into the Fresnel terms.
struct Iridescence {
    const Inputs<float>* in = nullptr;
    float share = 0;
    FilmStack::Film film{};
    std::span<const FilmStack::Band> bands;

    /// `eta` is the index under the film.
    Spectrum reflectance(float cosine, Spectrum eta, bool from_front = true) const {
        return FilmStack({&film, 1}, bands).split(cosine, {1, eta, 0}, from_front, 1).reflected;
    }

    Spectrum opaque_reflectance(Spectrum bare, float cosine) const {
        if (share == 0) return bare;
        Spectrum filmed;
        if (const float weight = in->opaque_dielectric() * in->specular; weight > 0)
            filmed += reflectance(cosine, index_of(in->dielectric_f0())) * weight;
        if (in->metallic > 0) filmed += reflectance(cosine, index_of(in->base_color)) * in->metallic;
        return mix(bare, filmed, share);
    }

    /// Gives the f0 of a Schlick term that lies above the film's reflectance at any thickness, so that the matte base
    /// can be dimmed without an integral at each hit. The margin is what that term lacks of Fresnel's at 60 degrees.
    Spectrum highest_f0(Spectrum bare) const {
        if (share == 0) return bare;
        const float top = std::abs(film.eta - 1) / (film.eta + 1);
        const auto in_phase = [&](float eta) {
            const float bottom = std::abs(eta - film.eta) / (eta + film.eta);
            return std::min(sqr((top + bottom) / (1 + top * bottom)) + 0.03f, 1.f);
        };
        return mix(bare, index_of(bare).map(in_phase), share);
    }

private:
    static Spectrum index_of(Spectrum f0) {
        const Spectrum amplitude = sqrt(min(f0, 0.9999f));
        return (1 + amplitude) / (1 - amplitude);
    }
};

}  // namespace nacre::gltf
