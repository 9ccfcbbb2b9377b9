#include "lights/simd/packed_sky.h"

namespace nacre {

bool PackedSky::serves(const Environment& sky) {
    return dynamic_cast<const HasSkyMap*>(&sky) != nullptr || dynamic_cast<const EvenSky*>(&sky) != nullptr;
}

PackedSky::PackedSky(const Environment& sky) : even_radiance_(sky.look({0, 0, 1}).radiance) {
    if (const auto* holder = dynamic_cast<const HasSkyMap*>(&sky)) {
        map_ = &holder->sky_map();
        cells_.emplace(map_->cells);
    }
}

PackedSky::View PackedSky::sample(const Vec2Pack& u) const {
    if (map_ == nullptr)
        return {below_pole(2 * u.x, sin_cos_turns(u.y)), SpectrumPack::all(even_radiance_), sphere_pdf, u};
    const PackedGrid::Point point = cells_->sample(u);
    const SinCosPack theta = sin_cos_turns(point.position.y / static_cast<float>(2 * map_->rows_of_cells));
    const SinCosPack phi = sin_cos_turns((point.position.x + 0.5f) / static_cast<float>(map_->picture.width));
    return view(frame().to_world({theta.sin * phi.sin, theta.cos, -theta.sin * phi.cos}), point, theta.sin);
}

PackedSky::View PackedSky::look(const Vec3Pack& direction) const {
    if (map_ == nullptr) {
        const Floats turns = angle_of(direction.y, direction.x) * (inv_pi / 2);
        return {direction,
                SpectrumPack::all(even_radiance_),
                sphere_pdf,
                {abs(1 - direction.z) * 0.5f, select(turns < 0, turns + 1, turns)}};
    }
    const auto [x, y, z] = frame().to_local(direction);
    const Floats sin_theta = sqrt(x * x + z * z);
    const auto width = static_cast<float>(map_->picture.width);
    const Floats across = angle_of(x, -z) * (inv_pi / 2 * width) - 0.5f;
    const Vec2Pack position{select(across < 0, across + width, across),
                            angle_of(sin_theta, y) * (inv_pi * static_cast<float>(map_->rows_of_cells))};
    return view(direction, cells_->find(position), sin_theta);
}

PackedSky::View PackedSky::view(const Vec3Pack& direction, const PackedGrid::Point& point, Floats sin_theta) const {
    const Picture& picture = map_->picture;
    const Uints left = truncate(clamp(point.position.x, 0, static_cast<float>(picture.width - 1)));
    const Uints top = truncate(clamp(point.position.y, 0, static_cast<float>(map_->rows_of_cells - 1)));
    const Uints right = select(left + 1 == picture.width, 0, left + 1);
    const Uints bottom = min(top + 1, picture.height - 1);
    const auto texels = [&](Uints x, Uints y) __attribute__((always_inline)) {
        const Uints index = y * picture.width + x;
        return gather_spectra([&](uint32_t lane) { return picture.pixels[index[lane]]; });
    };
    const Floats across = point.position.x - to_floats(left);
    const Floats down = point.position.y - to_floats(top);
    const auto blend = [&](Floats a, Floats b, Floats c, Floats d) {
        return max(mix(mix(a, b, across), mix(c, d, across), down), 0);
    };
    return {
        direction,
        SpectrumPack::map(blend, texels(left, top), texels(right, top), texels(left, bottom), texels(right, bottom)),
        select(sin_theta > 0, point.probability / (map_->cell_extent * sin_theta), 0), point.numbers};
}

}  // namespace nacre
