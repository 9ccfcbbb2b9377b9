// Between directions and the points of a SkyMap, for one or a pack. Points are counted in cells, from the first texel.
#pragma once

#include "core/math/trigonometry.h"
#include "lights/sky_map.h"

namespace nacre::generic {

template <class Real>
struct SkyPoint {
    Pair<Real> position;
    Vector3<Real> direction;
    Real sin_theta;
    /// This is the solid angle in the world over that on the map.
    Real spread;

    static SkyPoint at(const SkyMap& map, const Pair<Real>& position) {
        const Angle<Real> theta = generic::sin_cos_turns(position.y / static_cast<float>(2 * map.rows_of_cells));
        const Angle<Real> phi = generic::sin_cos_turns((position.x + 0.5f) / static_cast<float>(map.picture.width));
        Vector3<Real> local{theta.sin * phi.sin, theta.cos, -theta.sin * phi.cos};
        const Real spread = map.stretch ? 1 / carry(map.stretch->outwards, local) : 1;
        return {position, frame_of(map).to_world(local), theta.sin, spread};
    }

    static SkyPoint towards(const SkyMap& map, const Vector3<Real>& direction) {
        Vector3<Real> local = frame_of(map).to_local(direction);
        const Real spread = map.stretch ? carry(map.stretch->inwards, local) : 1;
        const auto [x, y, z] = local;
        const Real sin_theta = sqrt(x * x + z * z);
        const auto width = static_cast<float>(map.picture.width);
        const Real across = generic::turns_of(x, -z) * width - 0.5f;
        const Real down = generic::angle_of(sin_theta, y) * (inv_pi * static_cast<float>(map.rows_of_cells));
        return {{select(across < 0, across + width, across), down}, direction, sin_theta, spread};
    }

    /// Maps a direction, and returns the factor by which solid angles shrink there.
    static Real carry(const Affine<float>& by, Vector3<Real>& direction) {
        const Vector3<Real> carried = combine(Vector3<Real>(by.x), Vector3<Real>(by.y), Vector3<Real>(by.z), direction);
        const Real size = length(carried);
        direction = carried / size;
        return size * size * size;
    }

    static Basis<Real> frame_of(const SkyMap& map) {
        return {Vector3<Real>(map.frame.s), Vector3<Real>(map.frame.t), Vector3<Real>(map.frame.n)};
    }

    Index<Real> column(const SkyMap& map) const {
        return to_index(clamp(position.x, 0, static_cast<float>(map.picture.width - 1)));
    }
    Index<Real> row(const SkyMap& map) const {
        return to_index(clamp(position.y, 0, static_cast<float>(map.rows_of_cells - 1)));
    }

    /// Takes the chance of its cell.
    Real pdf(const SkyMap& map, Real probability) const {
        return select(sin_theta > 0, probability / (map.cell_extent * sin_theta * spread), 0);
    }

    Color<Real> radiance(const SkyMap& map) const {
        const auto width = static_cast<uint32_t>(map.picture.width);
        const Index<Real> left = column(map);
        const Index<Real> top = row(map);
        const Index<Real> right = select(left + 1 == width, 0u, left + 1);
        const auto along = [&](Index<Real> y) __attribute__((always_inline)) {
            const auto texel = [&](uint32_t index) { return map.picture.pixels[index]; };
            return mix(look_up_color(y * width + left, texel), look_up_color(y * width + right, texel),
                       position.x - to_real(left));
        };
        return max(mix(along(top), along(min(top + 1, static_cast<uint32_t>(map.picture.height - 1))),
                       position.y - to_real(top)),
                   0);
    }
};

}  // namespace nacre::generic
