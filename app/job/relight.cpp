#include "app/job/relight.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

#include "app/job/scene_options.h"
#include "core/text/words.h"

namespace nacre::compositing {
namespace {

Spectrum factor_in(std::string_view text) {
    const std::vector<double> numbers = parse_numbers(text);
    // Two numbers are more likely one with a decimal comma.
    if ((numbers.size() != 1 && numbers.size() != 3) || std::ranges::min(numbers) < 0 ||
        std::ranges::max(numbers) > 1e12)
        throw InputError(
            fmt::format("'{}' should be one factor or R,G,B, each from 0 to 1e12{}", text, comma_hint(text)));
    return Spectrum::generate([&](int channel) { return static_cast<float>(numbers[channel % numbers.size()]); });
}

}  // namespace

std::vector<std::string> relight(LayeredImage& image, std::span<const std::string> scales) {
    std::vector<std::string> dropped;
    std::erase_if(image.layers, [&](const ImageLayer& layer) {
        const bool is_stale = layer.name == "variance" || layer.name.starts_with("S0.");
        if (is_stale) dropped.push_back(layer.name);
        return is_stale;
    });
    for (const char* key : {"spectralLayoutVersion", "emissiveUnits", "nacre:bands"}) image.metadata.erase(key);

    std::map<std::string, Picture*> lights;
    for (ImageLayer& layer : image.layers) {
        if (layer.name.starts_with(LayeredImage::light_prefix))
            lights[layer.name.substr(LayeredImage::light_prefix.size())] = &layer.picture;
    }
    if (lights.empty()) throw InputError("it has no light layers, which a render keeps only with --aov lights");

    for (const std::string& scale : scales) {
        const SourcePosition option{"--scale " + scale};
        const size_t equals = scale.rfind('=');
        if (equals == std::string::npos) throw InputError(option, "it should be NAME=FACTOR");
        std::string name = scale.substr(0, equals);
        std::ranges::replace(name, '.', '_');
        if (!lights.contains(name)) name = std::string(trim(name));
        if (!lights.contains(name) && name.starts_with(LayeredImage::light_prefix))
            name.erase(0, LayeredImage::light_prefix.size());
        const auto light = lights.find(name);
        if (light == lights.end()) {
            std::vector<std::string> names;
            names.reserve(lights.size());
            for (const auto& [known, picture] : lights) names.push_back(known);
            throw InputError(option, fmt::format("there is no such light layer, only {}", fmt::join(names, ", ")));
        }
        const Spectrum factor = blame(option, "", [&] { return factor_in(scale.substr(equals + 1)); });
        for (Spectrum& pixel : light->second->pixels) pixel *= factor;
        std::string& record = image.metadata["nacre:relit"];
        record += (record.empty() ? "" : "; ") + scale;
    }

    std::ranges::fill(image.picture.pixels, 0);
    for (const auto& [name, light] : lights)
        std::ranges::transform(image.picture.pixels, light->pixels, image.picture.pixels.begin(), std::plus());
    // Only the picture was denoised, and never its layers.
    remove_bias(image.metadata, denoising_bias);
    return dropped;
}

}  // namespace nacre::compositing
