#include "app/report/heat_map.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "app/report/markup.h"
#include "core/math/vector.h"

namespace nacre {
namespace {

constexpr int shades = 80;
constexpr int decades = 5;

/// The colours run from black through purple and orange to cream, growing steadily lighter.
std::string colour_of(int shade) {
    constexpr std::array<Vec3, 5> stops{{{0, 0, 4}, {81, 18, 124}, {183, 55, 121}, {252, 137, 97}, {252, 253, 191}}};
    const float place = static_cast<float>(shade) * (stops.size() - 1) / shades;
    const auto below = static_cast<size_t>(place);
    const auto [red, green, blue] = mix(stops[below], stops[below + 1], place - static_cast<float>(below));
    return fmt::format("#{:02x}{:02x}{:02x}", std::lround(red), std::lround(green), std::lround(blue));
}

}  // namespace

std::string HeatMap::svg() const {
    // One path for each shade keeps the file small.
    std::array<std::string, shades> paths;
    for (int i = 0; i < side * side; ++i) {
        if (std::isnan(values[i])) continue;
        const double share = 1 + std::log10(std::max<double>(values[i] / brightest, 1e-30)) / decades;
        paths[static_cast<size_t>(std::clamp(share * shades, 0.0, shades - 1.0))] +=
            fmt::format("M{} {}h1v1h-1z", i % side, side - 1 - i / side);
    }
    std::string cells;
    std::string bar;
    for (int shade = 0; shade < shades; ++shade) {
        if (!paths[shade].empty())
            cells += fmt::format("<path fill=\"{}\" d=\"{}\"/>\n", colour_of(shade), paths[shade]);
        bar += fmt::format("<path fill=\"{}\" d=\"M292 {}h12v3h-12z\"/>\n", colour_of(shade), 261 - 3 * shade);
    }
    std::string labels;
    for (int decade = 0; decade <= decades; ++decade)
        labels += fmt::format("<text x=\"308\" y=\"{}\">{:.2g}</text>\n", 28 + 48 * decade,
                              brightest * std::pow(10, -decade));
    for (int tick = 0; tick <= 2; ++tick) {
        labels += fmt::format(
            "<text x=\"{0}\" y=\"278\" text-anchor=\"middle\">{2:g}</text><text x=\"38\" y=\"{1}\" "
            "text-anchor=\"end\">{2:g}</text>\n",
            44 + 120 * tick, 268 - 120 * tick, mix(lowest, highest, tick / 2.0));
    }
    return fmt::format(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"360\" height=\"302\" viewBox=\"0 0 360 302\" "
        "font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\">\n"
        "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n<g shape-rendering=\"crispEdges\"><g "
        "transform=\"translate(44 24) scale({})\">\n{}</g>\n{}</g>\n{}"
        "<text x=\"4\" y=\"13\">{}</text><g text-anchor=\"middle\"><text x=\"164\" y=\"295\">{}</text><text x=\"-144\" "
        "y=\"13\" transform=\"rotate(-90)\">{}</text></g>\n</svg>\n",
        240.0 / side, cells, bar, labels, escape_markup(title), escape_markup(x_label), escape_markup(y_label));
}

std::string HeatMap::csv() const {
    std::string text = fmt::format("{},{},{}\n", csv_cell(x_label), csv_cell(y_label), csv_cell(title));
    for (int i = 0; i < side * side; ++i) {
        if (!std::isnan(values[i]))
            text += fmt::format("{:.6g},{:.6g},{:.7g}\n", coordinate(i % side), coordinate(i / side), values[i]);
    }
    return text;
}

}  // namespace nacre
