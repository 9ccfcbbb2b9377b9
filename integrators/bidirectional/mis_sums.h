#pragma once

#include <algorithm>

#include "integrators/bidirectional/walk.h"

namespace nacre::bidirectional {

/// What a subpath adds to the denominator of a weight: the squared densities of the strategies that make fewer of its
/// vertices, over its own. The sums are carried along the path, so a weight takes constant time (Georgiev 2012,
/// "Implementing Vertex Connection and Merging"). Each still lacks the density with which the other side reaches it.
struct MisSums {
    /// This is the paper's dVCM: the term of the strategy that connects across the newest segment.
    double d_vcm = 0;
    /// This is its dVC: the terms of those beyond, which also need the density of going back along that segment.
    double d_vc = 0;
    /// This is the term of merging at the newest vertex. It stays apart until the next, since light that comes straight
    /// from a lamp is not merged.
    double merging = 0;

    bool any() const { return d_vcm + d_vc > 0; }
    /// This leaves out merging at the newest vertex.
    double sum(double backwards_pdf) const { return d_vcm + sqr(backwards_pdf) * d_vc; }

    /// Converts from solid angle at the segment's start to area at its end.
    MisSums arrived(double distance_squared, double cosine) const {
        const double per_cosine = 1 / sqr(std::max(cosine, 1e-12));
        return {d_vcm * sqr(distance_squared) * per_cosine, (d_vc + merging) * per_cosine};
    }

    /// Gives the density with which a path from the other end, arriving from `direction`, would go back along this one.
    double backwards_pdf(const WalkVertex& at, const Vec3& direction, Transport reverse) const {
        return d_vc > 0 ? at.seen_from(direction, reverse).evaluate(at.back).pdf : 0;
    }

    /// Gives the sums for the next segment. No connection can end on a delta lobe, whose densities in the two
    /// directions cancel.
    MisSums scattered(const WalkVertex& at, const BsdfSample& sample, Transport reverse) const {
        const double cosine = at.cosine(sample.wi);
        if (sample.is_delta()) return {0, sqr(cosine) * d_vc};
        const double per_pdf = 1 / std::max<double>(sample.pdf, 1e-12);
        return {sqr(per_pdf), sqr(cosine * per_pdf) * sum(backwards_pdf(at, sample.wi, reverse)),
                sqr(cosine * per_pdf) * merging};
    }
};

/// Gives the term of merging at a vertex. `area` is the paper's eta: the area of a search, times the photon paths.
/// Light tracing and light samples serve the two ends of a path with no bias, so nothing is merged there, nor in a
/// medium.
inline double merging_term(const WalkVertex& at, double area) {
    return at.segments > 1 && !at.is_in_medium ? sqr(area) : 0;
}

inline float weight_among(double rivals) { return rivals < unbounded ? static_cast<float>(1 / (1 + rivals)) : 0; }

/// Gives the sums at the vertex that a path from a light has just reached.
inline MisSums sums_on_arrival(const Scene& scene, const Emission& emission, const Walk& walk, const MisSums& leaving) {
    const WalkVertex& at = walk.vertex();
    if (at.segments > 1)
        return leaving.arrived(length_squared(at.surface.position - walk.from().position), at.cosine(at.back));
    // The other strategies at the start are sampling the light, and hitting it.
    const double per_density =
        1 / std::max<double>(emission.density(scene.lights(), scene.bounds(), at.surface.position), 1e-35);
    return MisSums{sqr(emission.direct_pdf(scene.lights(), at.surface) * per_density),
                   emission.can_be_hit() ? sqr(per_density) : 0}
        .arrived(1, at.cosine(at.back));
}

/// Follows a path from a light, and calls `visit(vertex, sums, bounce)` at each vertex that has a smooth lobe.
/// `draw(bounce)` gives the numbers for scattering, from 1. The sums are left empty unless `weighs`. Returns false for
/// a broken path.
template <class Draw, class Visit>
bool follow_light(Tracer& tracer, const Emission& emission, bool weighs, double merging_area, Draw draw, Visit visit) {
    Walk walk = Walk::from_light(tracer, emission);
    const WalkVertex& at = walk.vertex();
    MisSums leaving;
    for (uint32_t bounce = 1; at.segments < tracer.settings.most_segments() && walk.advance(); ++bounce) {
        MisSums mis;
        if (weighs) {
            mis = sums_on_arrival(tracer.scene, emission, walk, leaving);
            mis.merging = merging_term(at, merging_area);
        }
        if (at.is_smooth() && at.cosine(at.back) > 0) visit(at, mis, bounce);
        const auto step = walk.scatter(draw(bounce));
        if (!step) break;
        if (!step->crossed && weighs) leaving = mis.scattered(at, step->sample, Transport::radiance);
    }
    return !walk.is_broken();
}

}  // namespace nacre::bidirectional
