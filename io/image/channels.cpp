#include "io/image/channels.h"

#include <fmt/ranges.h>

#include <map>

#include "core/math/transform.h"
#include "core/scene/input_error.h"
#include "core/text/words.h"

namespace nacre {
namespace {

/// The channels whose names are alike up to their last dot.
struct Layer {
    std::string name;
    int subimage;
    /// The key is the end of the name, in lower case.
    std::map<std::string, int> channels;

    std::optional<ChannelChoice> with(std::string_view names) const {
        ChannelChoice choice{subimage, {}, names == "y ry by"};
        for (const std::string_view one : split(names, " ")) {
            const auto found = channels.find(std::string(one));
            if (found == channels.end()) return std::nullopt;
            choice.channels.push_back(found->second);
        }
        return choice;
    }

    std::optional<ChannelChoice> picture() const {
        for (const std::string_view names :
             {"r g b", "red green blue", "channel0 channel1 channel2", "y ry by", "x y z", "y"}) {
            if (auto choice = with(names)) return choice;
        }
        if (channels.size() - channels.count("a") > 1) return std::nullopt;
        return ChannelChoice{subimage, {channels.rbegin()->second}};
    }

    /// These are the names that Blender, Nuke, Arnold and RenderMan give the finished picture.
    bool is_beauty() const {
        const std::string last = lower_case(name.substr(name.rfind('.') + 1));
        return std::ranges::count(split("combined rgba rgb beauty color ci", " "), last) > 0;
    }
};

std::vector<Layer> layers_of(OIIO::ImageInput& input) {
    std::vector<Layer> layers;
    for (int subimage = 0; input.seek_subimage(subimage, 0); ++subimage) {
        const OIIO::ImageSpec& spec = input.spec();
        const size_t first = layers.size();
        for (int channel = 0; channel < spec.nchannels; ++channel) {
            const std::string& whole = spec.channelnames[channel];
            const size_t dot = whole.rfind('.');
            const std::string name = dot != std::string::npos ? whole.substr(0, dot)
                                     : subimage > 0           ? std::string(spec.get_string_attribute("name"))
                                                              : "";
            auto layer = std::ranges::find(layers.begin() + static_cast<std::ptrdiff_t>(first), layers.end(), name,
                                           &Layer::name);
            if (layer == layers.end()) layer = layers.insert(layer, {name, subimage, {}});
            layer->channels[lower_case(whole.substr(dot + 1))] = channel;
        }
    }
    return layers;
}

std::optional<ChannelChoice> choose_in_exr(const std::vector<Layer>& layers, std::string_view wanted) {
    const Layer* main = nullptr;
    // Each rule that singles out a layer overrides those before it.
    const auto prefer = [&](auto holds) {
        if (std::ranges::count_if(layers, holds) == 1) main = &*std::ranges::find_if(layers, holds);
    };
    prefer([](const Layer&) { return true; });
    // Beside an alpha or a depth, a sole layer is the picture.
    if (layers.size() == 2 && (layers[0].name.empty() || layers[1].name.empty()))
        prefer([](const Layer& layer) { return !layer.name.empty(); });
    prefer(&Layer::is_beauty);
    prefer([](const Layer& layer) { return layer.name == "Composite.Combined"; });
    for (const Layer& layer : layers) {
        const std::optional own = layer.picture();
        // Beside other layers, a lone channel with no layer is a depth or an alpha, unless it is a luminance.
        if (layer.name.empty() && own && (own->channels.size() == 3 || layer.channels.contains("y"))) main = &layer;
    }
    if (wanted.empty()) return main != nullptr ? main->picture() : std::nullopt;
    if (const auto own = main != nullptr ? main->with(lower_case(wanted)) : std::nullopt) return own;
    const size_t dot = wanted.rfind('.');
    for (const Layer& layer : layers) {
        if (equal_ignoring_case(layer.name, wanted)) return layer.picture();
        if (!equal_ignoring_case(layer.name, dot == std::string_view::npos ? "" : wanted.substr(0, dot))) continue;
        if (auto choice = layer.with(lower_case(wanted.substr(dot + 1)))) return choice;
    }
    return std::nullopt;
}

/// These are x and y of red, green, blue and white.
using Chromaticities = std::array<float, 8>;
constexpr Chromaticities rec709{0.64f, 0.33f, 0.3f, 0.6f, 0.15f, 0.06f, 0.3127f, 0.329f};

bool are_alike(const Chromaticities& a, const Chromaticities& b) {
    return std::ranges::equal(a, b, [](float one, float other) { return std::abs(one - other) < 1e-3f; });
}

Vec3d white_of(const Chromaticities& xy) { return Vec3d{xy[6], xy[7], 1 - xy[6] - xy[7]} / xy[7]; }

Transform to_xyz(const Chromaticities& xy) {
    const auto primary = [&](size_t i) { return Vec3d{xy[2 * i], xy[2 * i + 1], 1 - xy[2 * i] - xy[2 * i + 1]}; };
    const Transform primaries{primary(0), primary(1), primary(2), {}};
    return primaries * scaling(primaries.inverse().vector(white_of(xy)));
}

/// Takes one white to that of sRGB by Bradford's transform (Lam 1985), as ACES does.
Transform adaptation(const Vec3d& white) {
    const Transform cones{{0.8951, -0.7502, 0.0389}, {0.2664, 1.7135, -0.0685}, {-0.1614, 0.0367, 1.0296}, {}};
    const Vec3d from = cones.vector(white);
    const Vec3d to = cones.vector(white_of(rec709));
    return cones.inverse() * scaling({to.x / from.x, to.y / from.y, to.z / from.z}) * cones;
}

}  // namespace

ChannelChoice choose_channels(OIIO::ImageInput& input, std::string_view wanted) {
    if (std::string_view(input.format_name()) != "openexr") {
        const OIIO::ImageSpec& spec = input.spec();
        const bool is_grey = spec.nchannels < 3;
        const std::string name = lower_case(wanted);
        if (name.empty()) return {0, is_grey ? std::vector{0} : std::vector{0, 1, 2}};
        if (name == "a" && spec.alpha_channel >= 0) return {0, {spec.alpha_channel}};
        if (name == "r" || name == "g" || name == "b" || (name == "y" && is_grey))
            return {0, {is_grey ? 0 : static_cast<int>(std::string_view("rgb").find(name))}};
        throw InputError(fmt::format("it has no channel '{}', only {}", wanted, fmt::join(spec.channelnames, ", ")));
    }
    const std::vector<Layer> layers = layers_of(input);
    if (const auto choice = choose_in_exr(layers, wanted)) return *choice;
    std::vector<std::string> names;
    for (const Layer& layer : layers) {
        if (!layer.name.empty() && layer.picture()) {
            names.push_back(layer.name);
            continue;
        }
        for (const auto& [end, index] : layer.channels) names.push_back(input.spec(layer.subimage).channelnames[index]);
    }
    throw InputError(fmt::format(
        "{}; save one alone, or let a bitmap's 'channel' pick one of {}",
        wanted.empty() ? "none of its layers is plainly the picture" : fmt::format("it has no '{}'", wanted),
        fmt::join(names, ", ")));
}

void convert_to_rgb(const OIIO::ImageSpec& spec, const ChannelChoice& choice, std::vector<float>& texels) {
    if (choice.channels.size() != 3) return;
    Chromaticities xy = rec709;
    spec.getattribute("chromaticities", OIIO::TypeDesc(OIIO::TypeDesc::FLOAT, 8), xy.data());
    const std::string first = lower_case(spec.channelnames[choice.channels[0]]);
    // The X, Y and Z of a layer are a direction or a position.
    if (first.ends_with(".x")) return;
    const bool is_xyz = first == "x" || are_alike(xy, {1, 0, 0, 1, 0, 0, 1.f / 3, 1.f / 3});
    const bool is_rec709 = !is_xyz && are_alike(xy, rec709);
    if (is_rec709 && !choice.is_luminance_and_chroma) return;
    const Transform own = is_xyz ? Transform{} : to_xyz(xy);
    const Transform matrix = to_xyz(rec709).inverse() * (is_xyz ? own : adaptation(white_of(xy)) * own);
    if (!is_invertible(matrix)) throw InputError("its chromaticities span no space of colours");
    for (size_t i = 0; i < texels.size(); i += 3) {
        Vec3d colour{texels[i], texels[i + 1], texels[i + 2]};
        if (choice.is_luminance_and_chroma) {
            const auto [luminance, red_chroma, blue_chroma] = colour;
            const double red = (red_chroma + 1) * luminance;
            const double blue = (blue_chroma + 1) * luminance;
            colour = {red, (luminance - red * own.x.y - blue * own.z.y) / own.y.y, blue};
        }
        const Vec3 rgb(matrix.vector(colour));
        std::ranges::copy(std::array{rgb.x, rgb.y, rgb.z}, &texels[i]);
    }
}

}  // namespace nacre
