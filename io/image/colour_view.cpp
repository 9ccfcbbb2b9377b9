// A display and a view of an OpenColorIO configuration, as a tone map.
#include <OpenImageIO/color.h>
#include <OpenImageIO/imagebufalgo.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/film/tone_map.h"
#include "core/scene/registration.h"
#include "core/text/words.h"
#include "io/image/opening.h"

namespace nacre {
namespace {

/// The role scene_linear will not do, since in many configurations it has wider primaries than Nacre's pictures.
std::string linear_srgb_in(const OIIO::ColorConfig& config) {
    const std::vector<std::string> names = config.getColorSpaceNames();
    for (const char* name : {"Linear Rec.709 (sRGB)", "lin_rec709_scene", "lin_rec709_srgb", "lin_rec709", "lin_srgb",
                             "Linear Rec.709", "Linear BT.709", "Utility - Linear - sRGB"}) {
        if (std::ranges::count(names, name) > 0) return name;
    }
    throw InputError("the configuration has no usual name for linear sRGB; give that colour space as source=NAME");
}

/// Gives the name that is wanted, or by default the first, or else an InputError that lists them all.
std::string choose(std::string_view what, std::string_view wanted, const std::vector<std::string>& names) {
    const auto found = std::ranges::find_if(
        names, [&](const std::string& name) { return wanted.empty() || equal_ignoring_case(name, wanted); });
    if (found != names.end()) return *found;
    throw InputError(
        fmt::format("there is no {} '{}'; the configuration has '{}'", what, wanted, fmt::join(names, "', '")));
}

class ColourView final : public ToneMap {
public:
    struct Settings : ToneMap::Settings {
        std::string_view config;
        std::string_view display;
        std::string_view view;
        std::string_view source;

        void declare(Parameters& parameters) {
            parameters.add(config, "config",
                           "an .ocio file; by default that of $OCIO, or else the built-in one of ACES");
            parameters.add(display, "display", "by default the configuration's first");
            parameters.add(view, "view", "by default the display's first");
            parameters.add(source, "source", "the configuration's name for linear sRGB, if it is an unusual one");
            ToneMap::Settings::declare(parameters);
        }
    };

    explicit ColourView(const Settings& settings) : ToneMap(settings), config_(std::string(settings.config)) {
        if (const std::string error = config_.geterror(); !error.empty()) throw InputError(error);
        const std::string display = choose("display", settings.display, config_.getDisplayNames());
        const std::string view = choose("view", settings.view, config_.getViewNames(display));
        const std::string source = settings.source.empty()
                                       ? linear_srgb_in(config_)
                                       : choose("colour space", settings.source, config_.getColorSpaceNames());
        processor_ = config_.createDisplayTransform(display, view, source);
        if (!processor_) throw InputError(config_.geterror());
    }

private:
    void encode(std::vector<Spectrum>& pixels, float gain) const override {
        use_one_thread();
        for (Spectrum& pixel : pixels) pixel *= gain;
        // A Spectrum has a fourth float, which stands where alpha would.
        OIIO::ImageBuf row(OIIO::ImageSpec(static_cast<int>(pixels.size()), 1, sizeof(Spectrum) / sizeof(float),
                                           OIIO::TypeDesc::FLOAT),
                           pixels.data());
        const OIIO::ROI colours(0, static_cast<int>(pixels.size()), 0, 1, 0, 1, 0, Spectrum::channels);
        if (!OIIO::ImageBufAlgo::colorconvert(row, row, processor_.get(), false, colours))
            throw InputError(row.geterror());
        for (Spectrum& pixel : pixels) pixel = pixel.is_finite() ? max(pixel, 0) : 0;
    }

    OIIO::ColorConfig config_;
    OIIO::ColorProcessorHandle processor_;
};

const Registration<ColourView> registration("ocio", "a view of an OpenColorIO configuration");

}  // namespace
}  // namespace nacre
