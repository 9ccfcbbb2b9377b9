#pragma once

#include "core/simd/search.h"
#include "integrators/guided/guide.h"

namespace nacre {

/// The densities that cells have learned, with a cell for each lane.
struct CellPack {
    const Cell* cells;
    Uints index;

    const Cell& operator[](uint32_t lane) const { return cells[index[lane]]; }

    PickPack pick_light_group(Floats u) const {
        return pick_among<LightSet::group_count>(u, [&](uint32_t lane) { return &(*this)[lane].groups; });
    }

    Vec3Pack sample_lobes(Floats choice, const Vec2Pack& u) const {
        const Uints lobe =
            pick_among<lane_count>(choice, [&](uint32_t lane) { return &(*this)[lane].lobes.chances(); }).index;
        const auto [x, y, z, sharpness] = gather_quads([&](uint32_t lane) {
            const auto [mean, own_sharpness] = (*this)[lane].lobes.shape(lobe[lane]);
            return Quad{mean.x, mean.y, mean.z, own_sharpness};
        });
        const Floats drop = (1 / sqrt(1 - u.x * LobeMixture::within_sphere(sharpness)) - 1) / sharpness;
        return generic::frame_around(Vec3Pack{x, y, z}).to_world(generic::below_pole(min(drop, 2), u.y));
    }

    Floats lobes_pdf(const Vec3Pack& direction) const {
        const Columns sums = gather_quads([&](uint32_t lane) {
            const Lanes terms = (*this)[lane].lobes.terms(lane_of(direction, lane));
            return quad_at(terms.data()) + quad_at(&terms[4]);
        });
        return (sums[0] + sums[1]) + (sums[2] + sums[3]);
    }

    /// Gives the density of a ray that the lobes give with the chance `share`, and otherwise the BSDF.
    Floats mixed_pdf(const Vec3Pack& direction, Floats bsdf_pdf, Floats share) const {
        const Mask is_guided = share > 0;
        return any(is_guided) ? select(is_guided, mix(bsdf_pdf, lobes_pdf(direction), share), bsdf_pdf) : bsdf_pdf;
    }

    Mask warps_sky() const {
        return Uints::generate([&](uint32_t lane) { return (*this)[lane].warps_sky; }) != 0;
    }

    struct Warped {
        Vec2Pack numbers;
        Floats density;
    };

    Warped warp_sky(const Vec2Pack& u, Mask wanted) const {
        const Mask warps = any(wanted) ? wanted && warps_sky() : wanted;
        if (!any(warps)) return {u, 1};
        const PickPack row = pick_among<lane_count>(u.y, [&](uint32_t lane) { return &(*this)[lane].sky.rows; });
        const PickPack column =
            pick_among<lane_count>(u.x, [&](uint32_t lane) { return &(*this)[lane].sky.columns[row.index[lane]]; });
        // Rounding must not carry it into the next part.
        const auto within = [&](const PickPack& pick, Floats own) {
            return select(warps, (to_real(pick.index) + min(pick.remainder(own), 0.999999f)) * (1.f / lane_count), own);
        };
        return {{within(column, u.x), within(row, u.y)},
                select(warps, float{sqr(lane_count)} * row.probability() * column.probability(), 1)};
    }
};

}  // namespace nacre
