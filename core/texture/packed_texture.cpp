#include "core/texture/packed_texture.h"

namespace nacre {
namespace {

template <class Result, class Read>
Result read_each(const TexturePoints& points, Mask wanted, Read read) {
    Result result{};
    wanted.for_each([&](uint32_t lane) { result.set(lane, read(points.surface(lane))); });
    return result;
}

const Surface anywhere;

}  // namespace

TextureReader::TextureReader(const Texture& texture)
    : texture_(&texture), packed_(dynamic_cast<const PackedTexture*>(&texture)), is_constant_(texture.is_constant()) {}

SpectrumPack TextureReader::colours(const TexturePoints& points, Mask wanted) const {
    if (packed_ != nullptr) return packed_->colours(points, wanted);
    if (is_constant_) return SpectrumPack(texture_->colour(anywhere));
    return read_each<SpectrumPack>(points, wanted, [&](const Surface& surface) { return texture_->colour(surface); });
}

SpectrumPack TextureReader::spectra(const TexturePoints& points, Mask wanted, spectral::SpectrumType type) const {
    if (points.wavelengths == nullptr) return colours(points, wanted);
    if (packed_ != nullptr) return packed_->spectra(points, wanted, type);
    if (const spectral::Curve* curve = texture_->spectral_curve()) return (*points.wavelengths)(*curve);
    if (is_constant_ && type != spectral::SpectrumType::absorption)
        return points.wavelengths->lift(spectral::SigmoidSpectrum<float>::of(texture_->colour(anywhere), type), type);
    return read_each<SpectrumPack>(points, wanted,
                                   [&](const Surface& surface) { return texture_->spectral_colour(surface, type); });
}

Floats TextureReader::scalars(const TexturePoints& points, Mask wanted) const {
    if (packed_ != nullptr) return packed_->scalars(points, wanted);
    if (is_constant_) return texture_->scalar(anywhere);
    return read_each<Floats>(points, wanted, [&](const Surface& surface) { return texture_->scalar(surface); });
}

Vec2Pack TextureReader::gradients(const TexturePoints& points, Mask wanted) const {
    if (packed_ != nullptr) return packed_->gradients(points, wanted);
    return read_each<Vec2Pack>(points, wanted, [&](const Surface& surface) { return texture_->gradient(surface); });
}

}  // namespace nacre
