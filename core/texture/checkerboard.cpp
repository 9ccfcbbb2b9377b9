#include "core/scene/registration.h"
#include "core/texture/constant_texture.h"
#include "core/texture/packed_texture.h"

namespace nacre {
namespace {

class Checkerboard final : public Texture, public PackedTexture {
public:
    struct Settings {
        const Texture* color0 = nullptr;
        const Texture* color1 = nullptr;
        Transform to_uv;

        void declare(Parameters& parameters) {
            parameters.add(color0, "color0", "the square at the origin; 0.4 if left out").read_spectrally();
            parameters.add(color1, "color1", "the other squares; 0.2 if left out").read_spectrally();
            parameters.add(to_uv, "to_uv", "acts on the texture coordinates");
        }
    };

    Checkerboard(const Settings& settings, Builder& builder)
        : first_(settings.color0 != nullptr ? *settings.color0 : builder.keep<ConstantTexture>(0.4f)),
          second_(settings.color1 != nullptr ? *settings.color1 : builder.keep<ConstantTexture>(0.2f)),
          to_uv_(settings.to_uv) {}

    Spectrum colour(const Surface& surface) const override {
        return (on_first<float>(surface.uv) ? first_ : second_).colour(surface);
    }
    Spectrum spectral_colour(const Surface& surface, spectral::SpectrumType type) const override {
        return (on_first<float>(surface.uv) ? first_ : second_).spectral_colour(surface, type);
    }

    // Mitsuba swaps the squares where a number is wanted, and its scenes are written for that.
    float scalar(const Surface& surface) const override {
        return (on_first<float>(surface.uv) ? second_ : first_).scalar(surface);
    }
    Spectrum mean() const override { return (first_.mean() + second_.mean()) / 2; }

    SpectrumPack colours(const TexturePoints& points, Mask wanted) const override {
        const Mask is_first = on_first<Floats>(points.uv);
        return select(is_first, first_reader_.colours(points, wanted && is_first),
                      second_reader_.colours(points, wanted && !is_first));
    }

    SpectrumPack spectra(const TexturePoints& points, Mask wanted, spectral::SpectrumType type) const override {
        const Mask is_first = on_first<Floats>(points.uv);
        return select(is_first, first_reader_.spectra(points, wanted && is_first, type),
                      second_reader_.spectra(points, wanted && !is_first, type));
    }

    Floats scalars(const TexturePoints& points, Mask wanted) const override {
        const Mask is_first = on_first<Floats>(points.uv);
        return select(is_first, second_reader_.scalars(points, wanted && is_first),
                      first_reader_.scalars(points, wanted && !is_first));
    }

private:
    template <class Real>
    generic::Bool<Real> on_first(const generic::Pair<Real>& uv) const {
        using std::floor;
        const auto [u, v] = to_uv_.apply(uv);
        return !((u - floor(u) > 0.5f) != (v - floor(v) > 0.5f));
    }

    const Texture& first_;
    const Texture& second_;
    TextureReader first_reader_{first_};
    TextureReader second_reader_{second_};
    UvTransform to_uv_;
};

const Registration<Checkerboard> registration("checkerboard", "2 x 2 squares in each unit of uv");

}  // namespace
}  // namespace nacre
