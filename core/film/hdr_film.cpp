#include <fmt/format.h>

#include "core/film/film_format.h"
#include "core/scene/coercion.h"
#include "core/scene/registration.h"
#include "core/text/words.h"

namespace nacre {
namespace {

enum class PixelFormat { rgb, rgba };

class HdrFilm final : public FilmFormat {
public:
    struct Settings {
        int width = 768;
        int height = 576;
        Window crop;
        std::string_view tonemap;
        std::string_view component_format = "float32";
        std::string_view bands;
        PixelFormat pixel_format = PixelFormat::rgb;
        bool transparent = false;
        std::string_view layers;
        float clamp = 0;
        Nodes filter;

        void declare(Parameters& parameters) {
            // A pixel's key packs each coordinate into 16 bits.
            constexpr double largest = 65536;
            parameters.add(width, "width", "in pixels", {1, largest});
            parameters.add(height, "height", "in pixels", {1, largest});
            parameters.add(crop.x, "crop_offset_x", "the first column rendered", {0, largest});
            parameters.add(crop.y, "crop_offset_y", "the first row rendered", {0, largest});
            parameters.add(crop.width, "crop_width", "columns rendered; 0 is all the rest", {0, largest});
            parameters.add(crop.height, "crop_height", "rows rendered; 0 is all the rest", {0, largest});
            parameters.add(tonemap, "tonemap", "for 8-bit images, as --tonemap spells it; srgb if left out");
            parameters.add(component_format, "component_format",
                           "float16 stores an EXR's picture in half floats, if its values fit");
            parameters.add(bands, "bands",
                           "N or N:FROM-TO: a spectral render's EXR also gets N bands, by default from 380 to 780 nm");
            parameters.choice(pixel_format, "pixel_format", "rgba adds alpha, which is 1 wherever a sky shows",
                              {"rgb", "rgba"});
            parameters.add(transparent, "transparent",
                           "adds alpha, and hides the sky from the camera, as --alpha does");
            parameters.add(layers, "layers", "any of lights, object and material, as --aov gathers them");
            parameters.add(clamp, "clamp", "the most that one path adds to a channel, or 0 for no limit; biased",
                           at_least(0));
            parameters.nested(filter, Filter::kind, "gaussian if left out", {0, 1});
            // The output's name decides its format, and filters always reach past the border.
            for (const auto* name : {"file_format", "sample_border"}) parameters.ignore(name);
        }
    };

    HdrFilm(const Settings& settings, Builder& builder)
        : FilmFormat(
              layout_of(settings),
              builder.build<Filter>(settings.filter.empty() ? *make_node("rfilter", "gaussian") : *settings.filter[0]),
              settings.tonemap, bands_of(settings, builder), request_of(settings)) {}

private:
    static FilmLayout layout_of(const Settings& settings) {
        Window crop = settings.crop;
        if (crop.width == 0) crop.width = settings.width - crop.x;
        if (crop.height == 0) crop.height = settings.height - crop.y;
        if (crop.width <= 0 || crop.height <= 0 || crop.x + crop.width > settings.width ||
            crop.y + crop.height > settings.height) {
            throw InputError(fmt::format("the crop {},{},{},{} does not fit in {}x{} pixels", crop.x, crop.y,
                                         crop.width, crop.height, settings.width, settings.height));
        }
        constexpr size_t most_pixels = 1 << 28;
        if (crop.pixels() > most_pixels)
            throw InputError(fmt::format("{}x{} is more than {} pixels; render it in parts, with --crop", crop.width,
                                         crop.height, most_pixels));
        return {settings.width, settings.height, crop};
    }

    static compositing::Request request_of(const Settings& settings) {
        constexpr std::array<std::string_view, 3> names{"lights", "object", "material"};
        std::array<bool, names.size()> asked{};
        for (const std::string_view name : split(settings.layers, ", "))
            asked[as_choice(std::string(name), names)] = true;
        return {.alpha = settings.transparent || settings.pixel_format == PixelFormat::rgba,
                .hides_sky = settings.transparent,
                .lights = asked[0],
                .objects = asked[1],
                .materials = asked[2],
                .clamp = settings.clamp};
    }

    static spectral::Bands bands_of(const Settings& settings, const Builder& builder) {
        if (settings.bands.empty()) return {};
        if (!builder.is_spectral()) throw InputError("only a spectral scene has bands");
        const spectral::Bands bands = spectral::Bands::parse(settings.bands);
        if (layout_of(settings).crop.pixels() * bands.count > size_t{1} << 31)
            throw InputError(fmt::format(
                "{} bands of so many pixels would take over 16 GB; render it in parts, with --crop", bands.count));
        return bands;
    }
};

const Registration<HdrFilm> registration("hdrfilm", "linear RGB");

}  // namespace
}  // namespace nacre
