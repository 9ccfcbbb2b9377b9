#include "app/report/heat_map.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "app/report/false_colour.h"
#include "app/report/markup.h"

namespace nacre {
namespace {

constexpr int shades = 80;
constexpr int panel_width = 258;

std::string colour_of(const HeatMap& map, int shade) {
    const float share = (static_cast<float>(shade) + 0.5f) / shades;
    const Spectrum colour = (map.shows_ratios ? figures::diverging_colour(share) : figures::heat_colour(share)) * 255;
    return fmt::format("#{:02x}{:02x}{:02x}", std::lround(colour[0]), std::lround(colour[1]), std::lround(colour[2]));
}

/// A channel below 0 is the mean.
std::string panel(const HeatMap& map, int channel) {
    // One path for each shade keeps the file small.
    std::array<std::string, shades> paths;
    for (int i = 0; i < map.side * map.side; ++i) {
        const double value = channel < 0 ? map.values[i] : map.colours[i][channel];
        if (std::isnan(value)) continue;
        const double share = map.shows_ratios ? 0.5 + std::log2(std::max(value, 1e-30)) / 2
                                              : 1 + std::log10(std::max(value / map.brightest, 1e-30)) / map.decades;
        paths[static_cast<size_t>(std::clamp(share * shades, 0.0, shades - 1.0))] +=
            fmt::format("M{} {}h1v1h-1z", i % map.side, map.side - 1 - i / map.side);
    }
    std::string text = fmt::format("<g shape-rendering=\"crispEdges\" transform=\"scale({})\">\n", 240.0 / map.side);
    for (int shade = 0; shade < shades; ++shade) {
        if (!paths[shade].empty())
            text += fmt::format("<path fill=\"{}\" d=\"{}\"/>\n", colour_of(map, shade), paths[shade]);
    }
    text += "</g>\n";
    const int ticks = map.has_quadratic_x ? 3 : 2;
    for (int tick = 0; tick <= ticks; ++tick) {
        text += fmt::format("<text x=\"{}\" y=\"254\" text-anchor=\"{}\">{:.3g}</text>\n", 240 * tick / ticks,
                            tick == 0       ? "start"
                            : tick == ticks ? "end"
                                            : "middle",
                            map.x_at(1.0 * tick / ticks));
    }
    constexpr std::array names{"", "red", "green", "blue"};
    return text +
           fmt::format(
               "<g text-anchor=\"middle\"><text x=\"120\" y=\"-4\">{}</text><text x=\"120\" y=\"271\">{}</text></g>\n",
               names[channel + 1], escape_markup(map.x_label));
}

std::string scale_bar(const HeatMap& map) {
    std::string text;
    for (int shade = 0; shade < shades; ++shade) {
        text += fmt::format("<path shape-rendering=\"crispEdges\" fill=\"{}\" d=\"M0 {}h12v3h-12z\"/>\n",
                            colour_of(map, shade), 237 - 3 * shade);
    }
    const int steps = map.shows_ratios ? 4 : map.decades;
    for (int step = 0; step <= steps; ++step) {
        text += fmt::format("<text x=\"16\" y=\"{}\">{:.3g}</text>\n", 4 + 240 * step / steps,
                            map.shows_ratios ? std::exp2(1 - step / 2.0) : map.brightest * std::pow(10, -step));
    }
    return text;
}

}  // namespace

std::string HeatMap::svg() const {
    const bool is_coloured =
        std::ranges::any_of(colours, [](Spectrum one) { return one.largest() > 1.001f * one.smallest(); });
    const int panels = is_coloured ? Spectrum::channels : 1;
    std::string body;
    for (int i = 0; i <= panels; ++i) {
        body +=
            fmt::format("<g transform=\"translate({} 36)\">\n{}</g>\n", 44 + i * panel_width - (i == panels ? 10 : 0),
                        i == panels ? scale_bar(*this) : panel(*this, is_coloured ? i : -1));
    }
    for (int tick = 0; tick <= 2; ++tick) {
        body += fmt::format("<text x=\"38\" y=\"{}\" text-anchor=\"end\">{:g}</text>\n", 276 - 115 * tick,
                            mix(lowest, highest, tick / 2.0));
    }
    return fmt::format(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"314\" viewBox=\"0 0 {0} 314\" "
        "font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\">\n"
        "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{1}<text x=\"44\" y=\"14\">{2}</text>"
        "<text x=\"-156\" y=\"13\" text-anchor=\"middle\" transform=\"rotate(-90)\">{3}</text>\n</svg>\n",
        102 + panels * panel_width, body, escape_markup(title), escape_markup(y_label));
}

std::string HeatMap::csv() const {
    std::string text = fmt::format("{},{},{}{}\n", csv_cell(x_label), csv_cell(y_label), csv_cell(title),
                                   colours.empty() ? "" : ",red,green,blue");
    for (int i = 0; i < side * side; ++i) {
        if (std::isnan(values[i])) continue;
        text += fmt::format("{:.6g},{:.6g},{:.7g}", x_coordinate(i % side), coordinate(i / side), values[i]);
        text += colours.empty() ? "\n"
                                : fmt::format(",{:.7g},{:.7g},{:.7g}\n", colours[i][0], colours[i][1], colours[i][2]);
    }
    return text;
}

}  // namespace nacre
