#include "lights/simd/packed_sky.h"

#include "lights/sky_map_formulas.h"

namespace nacre {

bool PackedSky::serves(const Environment& sky) {
    return dynamic_cast<const HasSkyMap*>(&sky) != nullptr || dynamic_cast<const EvenSky*>(&sky) != nullptr;
}

PackedSky::PackedSky(const Environment& sky)
    : even_radiance_(sky.look({0, 0, 1}).radiance), illuminant_(sky.illuminant()) {
    if (const auto* holder = dynamic_cast<const HasSkyMap*>(&sky)) {
        map_ = &holder->sky_map();
        cells_.emplace(map_->cells);
    }
}

PackedSky::View PackedSky::sample(const Vec2Pack& u) const {
    if (map_ == nullptr) return {generic::sample_cap(u, Floats(2)), SpectrumPack(even_radiance_), sphere_pdf, u};
    const generic::GridPoint<Floats> cell = cells_->sample(u);
    const auto point = generic::SkyPoint<Floats>::at(*map_, cell.position);
    return {point.direction, point.radiance(*map_), point.pdf(*map_, cell.probability), u};
}

PackedSky::View PackedSky::look(const Vec3Pack& direction) const {
    if (map_ == nullptr) {
        return {direction,
                SpectrumPack(even_radiance_),
                sphere_pdf,
                {abs(1 - direction.z) * 0.5f, generic::turns_of(direction.y, direction.x)}};
    }
    const auto point = generic::SkyPoint<Floats>::towards(*map_, direction);
    const generic::GridPoint<Floats> cell = cells_->find(point.position);
    return {direction, point.radiance(*map_), point.pdf(*map_, cell.probability), cell.numbers};
}

}  // namespace nacre
