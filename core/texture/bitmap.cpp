#include <array>
#include <span>
#include <utility>

#include "core/scene/registration.h"
#include "core/simd/rows.h"
#include "core/text/words.h"
#include "core/texture/image.h"
#include "core/texture/packed_texture.h"

namespace nacre {
namespace {

enum class Filtering { bilinear, nearest, bilinear_from_corners };
enum class Grey { none, mean, luminance };
enum class Wrapping { repeat, mirror, clamp, zero, one };

/// Two neighbouring texels along one axis, and how far the point lies from the first to the second.
template <class Real>
struct Span {
    generic::Index<Real> first;
    generic::Index<Real> second;
    Real weight;
};

/// The four texels round a point, and where the point lies between them.
template <class Real>
struct Patch {
    Real across;
    Real down;
    std::array<generic::Color<Real>, 4> corners;

    generic::Color<Real> colour() const {
        return mix(mix(corners[0], corners[1], across), mix(corners[2], corners[3], across), down);
    }
};

class Bitmap final : public Texture, public PackedTexture {
public:
    struct Settings {
        std::string_view filename;
        Transform to_uv;
        Filtering filter_type = Filtering::bilinear;
        Wrapping wrap_mode = Wrapping::repeat;
        Wrapping wrap_mode_u = wrap_mode;
        Wrapping wrap_mode_v = wrap_mode;
        bool raw = false;
        float gamma = 0;
        std::string_view channel;
        Grey grey = Grey::none;

        void declare(Parameters& parameters) {
            parameters.add(filename, "filename", "any image that OpenImageIO reads; v = 0 is its top row").required();
            parameters.add(to_uv, "to_uv", "acts on the texture coordinates");
            parameters.choice(filter_type, "filter_type", "between texels; the last puts each at its top left corner",
                              {"bilinear", "nearest", "bilinear_from_corners"});
            const std::vector<std::string_view> modes{"repeat", "mirror", "clamp", "zero", "one"};
            parameters.choice(wrap_mode, "wrap_mode", "outside the unit square", modes);
            parameters.choice(wrap_mode_u, "wrap_mode_u", "to its left and right", modes).otherwise("wrap_mode");
            parameters.choice(wrap_mode_v, "wrap_mode_v", "above and below it", modes).otherwise("wrap_mode");
            parameters.add(raw, "raw", "takes integer texels as linear, not as sRGB, and keeps negative floats");
            parameters.add(gamma, "gamma",
                           "the power that makes its texels linear; -1 is the sRGB curve, and 0 goes by the file",
                           {-1, 10});
            parameters.add(channel, "channel", "r, g, b or a as grey, or a layer or a channel of an EXR");
            parameters.choice(grey, "grey", "puts this of its three channels in each", {"none", "mean", "luminance"});
            parameters.ignore("accel");
            parameters.ignore("format");
        }
    };

    Bitmap(const Settings& settings, Builder& builder)
        : image_(load(settings, builder.assets())),
          to_uv_(settings.to_uv),
          filtering_(settings.filter_type),
          grey_(settings.grey),
          wrap_u_(settings.wrap_mode_u),
          wrap_v_(settings.wrap_mode_v) {
        const bool is_linear = settings.raw || equal_ignoring_case(settings.channel, "a");
        // Texels stay as small as their file has them, and are decoded as they are read.
        if (!std::holds_alternative<std::vector<float>>(image_->texels)) {
            linear_ = decoding_table(std::holds_alternative<std::vector<uint8_t>>(image_->texels) ? 1 << 8 : 1 << 16,
                                     is_linear || settings.gamma != 0);
            if (settings.gamma != 0)
                linear_ = std::get<std::vector<float>>(with_gamma({.texels = linear_}, settings.gamma).texels);
        }
        const auto survey = [&](const auto& texels) {
            mean_ = average(texels);
            bytes_ = std::as_bytes(std::span(texels)).data();
            texel_bytes_ = sizeof texels[0] * image_->channels;
        };
        std::visit(survey, image_->texels);
        const auto* floats = std::get_if<std::vector<float>>(&image_->texels);
        hides_negatives_ = !settings.raw && floats != nullptr && std::ranges::min(*floats) < 0;
    }

    Spectrum colour(const Surface& surface) const override { return filtered<float>(surface.uv); }
    SpectrumPack colours(const TexturePoints& points, Mask /*wanted*/) const override {
        return filtered<Floats>(points.uv);
    }

    /// This is right for the default wrapping and filter, and harmless for the others.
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

    Vec2 gradient(const Surface& surface) const override { return slope<float>(surface.uv); }
    Vec2Pack gradients(const TexturePoints& points, Mask /*wanted*/) const override { return slope<Floats>(points.uv); }

    Spectrum mean() const override { return mean_; }
    Vec2 texel_size() const override {
        return {1 / static_cast<float>(image_->width), 1 / static_cast<float>(image_->height)};
    }

private:
    static std::shared_ptr<const Image> load(const Settings& settings, Assets& assets) {
        auto image = settings.channel.empty() ? assets.image(settings.filename)
                                              : assets.image_channel(settings.filename, settings.channel);
        return settings.gamma == 0 || !std::holds_alternative<std::vector<float>>(image->texels)
                   ? image
                   : std::make_shared<const Image>(with_gamma(*image, settings.gamma));
    }

    /// A negative texel must not take light from its neighbours. A height's slope keeps it.
    template <class Real>
    generic::Color<Real> filtered(const generic::Pair<Real>& uv) const {
        Patch<Real> around = patch<Real>(uv);
        if (hides_negatives_) [[unlikely]] {
            for (generic::Color<Real>& corner : around.corners) corner = max(corner, 0);
        }
        return around.colour();
    }

    template <class Real>
    generic::Pair<Real> slope(const generic::Pair<Real>& uv) const {
        if (filtering_ == Filtering::nearest) return {};
        const auto [across, down, corners] = patch<Real>(uv);
        const Real by_column = mix(corners[1] - corners[0], corners[3] - corners[2], down).luminance();
        const Real by_row = mix(corners[2] - corners[0], corners[3] - corners[1], across).luminance();
        return to_uv_.apply_transpose(generic::Pair<Real>{by_column * static_cast<float>(image_->width),
                                                          by_row * static_cast<float>(image_->height)});
    }

    /// Any coordinates, even NaN, give texels of the image.
    template <class Real>
    Patch<Real> patch(const generic::Pair<Real>& uv) const {
        using generic::look_up_color;
        using generic::select;
        const auto [u, v] = to_uv_.apply(uv);
        const Span<Real> x = span(u, image_->width, wrap_u_);
        const Span<Real> y = span(v, image_->height, wrap_v_);
        const generic::Index<Real> top = y.first * image_->width;
        const generic::Index<Real> bottom = y.second * image_->width;
        const auto fetch = [&](const auto& texels) {
            const auto at = [&](generic::Index<Real> index) {
                return look_up_color(index,
                                     [&](uint32_t own) __attribute__((always_inline)) { return texel(texels, own); });
            };
            return Patch<Real>{x.weight,
                               y.weight,
                               {at(top + x.first), at(top + x.second), at(bottom + x.first), at(bottom + x.second)}};
        };
        Patch<Real> around = std::visit(fetch, image_->texels);
        for (const auto& [coordinate, wrapping] : {std::pair(u, wrap_u_), std::pair(v, wrap_v_)}) {
            if (wrapping != Wrapping::zero && wrapping != Wrapping::one) [[likely]]
                continue;
            const generic::Color<Real> border(wrapping == Wrapping::one ? 1.f : 0.f);
            for (generic::Color<Real>& corner : around.corners)
                corner = select(coordinate < 0 || coordinate > 1, border, corner);
        }
        return around;
    }

    template <class Real>
    [[gnu::always_inline]] Span<Real> span(Real coordinate, int size, Wrapping wrapping) const {
        using namespace generic;
        if (wrapping == Wrapping::repeat) coordinate = coordinate - floor(coordinate);
        if (wrapping != Wrapping::mirror) return span_within(coordinate, size, wrapping);
        coordinate = coordinate - 2 * floor(coordinate / 2);
        const Bool<Real> is_mirrored = coordinate > 1;
        const auto [first, second, weight] =
            span_within(select(is_mirrored, 2 - coordinate, coordinate), size, wrapping);
        // Derivatives change sign in a mirrored copy, which swapping the two texels takes care of.
        return {select(is_mirrored, second, first), select(is_mirrored, first, second),
                select(is_mirrored, 1 - weight, weight)};
    }

    template <class Real>
    [[gnu::always_inline]] Span<Real> span_within(Real coordinate, int size, Wrapping wrapping) const {
        using namespace generic;
        const auto last = static_cast<uint32_t>(size - 1);
        const Real position = clamp(coordinate, 0, 1) * static_cast<float>(size);
        if (filtering_ != Filtering::bilinear) {
            const Index<Real> first = min(to_index(position), last);
            if (filtering_ == Filtering::nearest) return {first, first, 0};
            return {first, min(first + 1, last), position - to_real(first)};
        }
        const Real below = floor(position - 0.5f);
        const Index<Real> second = to_index(below + 1);
        const uint32_t before_first = wrapping == Wrapping::repeat ? last : 0;
        return {select(second == 0, before_first, second - 1), select(second > last, last - before_first, second),
                position - 0.5f - below};
    }

    template <class Texel>
    [[gnu::always_inline]] Spectrum texel(const std::vector<Texel>& texels, size_t index) const {
        const auto linear = [&](size_t at) {
            if constexpr (std::is_integral_v<Texel>) {
                return linear_[texels[at]];
            } else {
                return texels[at];
            }
        };
        if (image_->channels == 1) return linear(index);
        const Spectrum colour{linear(3 * index), linear(3 * index + 1), linear(3 * index + 2)};
        if (grey_ == Grey::none) [[likely]]
            return colour;
        return grey_ == Grey::mean ? colour.mean() : colour.luminance();
    }

    template <class Texel>
    Spectrum average(const std::vector<Texel>& texels) const {
        Spectrum total;
        for (size_t row = 0; std::cmp_less(row, image_->height); ++row) {
            Spectrum sum;
            for (int column = 0; column < image_->width; ++column)
                sum += max(texel(texels, row * image_->width + column), 0);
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
    Grey grey_;
    Wrapping wrap_u_;
    Wrapping wrap_v_;
    Spectrum mean_;
    bool hides_negatives_;
};

const Registration<Bitmap> registration("bitmap",
                                        "an image; its alpha is dropped, and as a number it is its luminance");

}  // namespace
}  // namespace nacre
