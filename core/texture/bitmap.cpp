#include <array>
#include <span>
#include <utility>

#include "core/scene/registration.h"
#include "core/texture/image.h"
#include "core/texture/texture.h"

namespace nacre {
namespace {

enum class Filtering { bilinear, nearest, bilinear_from_corners };
enum class Wrapping { repeat, mirror, clamp };

/// Two neighbouring texels along one axis, and how far the point lies from the first to the second.
struct Span {
    int first;
    int second;
    float weight;
};

class Bitmap final : public Texture {
public:
    struct Settings {
        std::string_view filename;
        Transform to_uv;
        Filtering filter_type = Filtering::bilinear;
        Wrapping wrap_mode = Wrapping::repeat;
        bool raw = false;

        void declare(Parameters& parameters) {
            parameters.add(filename, "filename", "any image that OpenImageIO reads; v = 0 is its top row").required();
            parameters.add(to_uv, "to_uv", "acts on the texture coordinates");
            parameters.choice(filter_type, "filter_type", "between texels; the last puts each at its top left corner",
                              {"bilinear", "nearest", "bilinear_from_corners"});
            parameters.choice(wrap_mode, "wrap_mode", "outside the unit square", {"repeat", "mirror", "clamp"});
            parameters.add(raw, "raw", "takes integer texels as linear, not as sRGB");
            parameters.ignore("accel");
            parameters.ignore("format");
        }
    };

    Bitmap(const Settings& settings, Builder& builder)
        : image_(builder.assets().image(settings.filename)),
          to_uv_(settings.to_uv),
          filtering_(settings.filter_type),
          wrapping_(settings.wrap_mode) {
        // Texels stay as small as their file has them, and are decoded as they are read.
        if (std::holds_alternative<std::vector<uint8_t>>(image_->texels))
            linear_ = decoding_table(1 << 8, settings.raw);
        if (std::holds_alternative<std::vector<uint16_t>>(image_->texels))
            linear_ = decoding_table(1 << 16, settings.raw);
        const auto survey = [&](const auto& texels) {
            mean_ = average(texels);
            bytes_ = std::as_bytes(std::span(texels)).data();
            texel_bytes_ = sizeof texels[0] * image_->channels;
        };
        std::visit(survey, image_->texels);
    }

    Spectrum colour(const Surface& surface) const override {
        const auto [across, down, corners] = patch(surface);
        return mix(mix(corners[0], corners[1], across), mix(corners[2], corners[3], across), down);
    }

    /// Right for the default wrapping and filter, and harmless for the others.
    void prefetch(const Surface& surface) const override {
        const auto [u, v] = to_uv_(surface.uv);
        const auto first = [](float coordinate, int size) {
            const float position = (coordinate - std::floor(coordinate)) * static_cast<float>(size) - 0.5f;
            return position > 0 ? static_cast<size_t>(position) : 0;
        };
        const size_t row = first(v, image_->height);
        for (const size_t y : {row, std::min<size_t>(row + 1, image_->height - 1)})
            __builtin_prefetch(bytes_ + (y * image_->width + first(u, image_->width)) * texel_bytes_);
    }

    Vec2 gradient(const Surface& surface) const override {
        if (filtering_ == Filtering::nearest) return {};
        const auto [across, down, corners] = patch(surface);
        const float by_column = mix(corners[1] - corners[0], corners[3] - corners[2], down).luminance();
        const float by_row = mix(corners[2] - corners[0], corners[3] - corners[1], across).luminance();
        return to_uv_.pull_back(
            {by_column * static_cast<float>(image_->width), by_row * static_cast<float>(image_->height)});
    }

    Spectrum mean() const override { return mean_; }
    Vec2 texel_size() const override {
        return {1 / static_cast<float>(image_->width), 1 / static_cast<float>(image_->height)};
    }

private:
    struct Patch {
        float across;
        float down;
        std::array<Spectrum, 4> corners;
    };

    Patch patch(const Surface& surface) const {
        const auto [u, v] = to_uv_(surface.uv);
        const Span x = span(u, image_->width);
        const Span y = span(v, image_->height);
        const size_t top = static_cast<size_t>(y.first) * image_->width;
        const size_t bottom = static_cast<size_t>(y.second) * image_->width;
        const auto fetch = [&](const auto& texels) {
            return Patch{x.weight,
                         y.weight,
                         {texel(texels, top + x.first), texel(texels, top + x.second), texel(texels, bottom + x.first),
                          texel(texels, bottom + x.second)}};
        };
        return std::visit(fetch, image_->texels);
    }

    Span span(float coordinate, int size) const {
        if (wrapping_ == Wrapping::repeat) coordinate -= std::floor(coordinate);
        if (wrapping_ == Wrapping::mirror) {
            // Derivatives change sign in a mirrored copy, which swapping the two texels takes care of.
            coordinate -= 2 * std::floor(coordinate / 2);
            if (coordinate > 1) {
                const Span mirrored = span(2 - coordinate, size);
                return {mirrored.second, mirrored.first, 1 - mirrored.weight};
            }
        }
        const float position = (coordinate > 0 ? std::min(coordinate, 1.f) : 0) * static_cast<float>(size);
        if (filtering_ == Filtering::nearest) {
            const int nearest = std::min(static_cast<int>(position), size - 1);
            return {nearest, nearest, 0};
        }
        if (filtering_ == Filtering::bilinear_from_corners) {
            const int first = std::min(static_cast<int>(position), size - 1);
            return {first, std::min(first + 1, size - 1), position - static_cast<float>(first)};
        }
        const float below = std::floor(position - 0.5f);
        const int first = static_cast<int>(below);
        const int before_first = wrapping_ == Wrapping::repeat ? size - 1 : 0;
        return {first < 0 ? before_first : first, first + 1 < size ? first + 1 : size - 1 - before_first,
                position - 0.5f - below};
    }

    template <class Texel>
    Spectrum texel(const std::vector<Texel>& texels, size_t index) const {
        const auto linear = [&](size_t at) {
            if constexpr (std::is_integral_v<Texel>) {
                return linear_[texels[at]];
            } else {
                return texels[at];
            }
        };
        if (image_->channels == 1) return linear(index);
        return {linear(3 * index), linear(3 * index + 1), linear(3 * index + 2)};
    }

    template <class Texel>
    Spectrum average(const std::vector<Texel>& texels) const {
        Spectrum total;
        for (size_t row = 0; std::cmp_less(row, image_->height); ++row) {
            Spectrum sum;
            for (int column = 0; column < image_->width; ++column) sum += texel(texels, row * image_->width + column);
            total += sum / static_cast<float>(image_->width);
        }
        return total / static_cast<float>(image_->height);
    }

    std::shared_ptr<const Image> image_;
    const std::byte* bytes_ = nullptr;
    size_t texel_bytes_ = 0;
    std::vector<float> linear_;
    UvTransform to_uv_;
    Filtering filtering_;
    Wrapping wrapping_;
    Spectrum mean_;
};

const Registration<Bitmap> registration("bitmap",
                                        "an image; its alpha is dropped, and as a number it is its luminance");

}  // namespace
}  // namespace nacre
