#include "app/report/plot.h"

#include <fmt/format.h>

#include <ranges>

#include "app/report/markup.h"

namespace nacre {
namespace {

constexpr double width = 480;
constexpr double left = 66;
constexpr double right = width - 16;
constexpr double top = 12;
constexpr double bottom = 292;

using Point = std::array<double, 2>;

bool is_coloured(const Plot::Curve& curve) {
    return std::ranges::any_of(curve.channels, [](Spectrum one) { return one.largest() > 1.001f * one.smallest(); });
}

/// Gives one line of points for each channel that the curve shows.
std::vector<std::vector<Point>> lines_of(const Plot::Curve& curve) {
    if (!is_coloured(curve)) return {curve.points};
    std::vector<std::vector<Point>> lines(Spectrum::channels, curve.points);
    for (int channel = 0; channel < Spectrum::channels; ++channel) {
        for (size_t i = 0; i < curve.points.size(); ++i) lines[channel][i][1] = curve.channels[i][channel];
    }
    return lines;
}

/// Maps values to a share of an axis that ends on round numbers.
class Scale {
public:
    Scale(const Plot& plot, size_t coordinate)
        : is_logarithmic_(plot.axes == Plot::Axes::logarithmic ||
                          (plot.axes == Plot::Axes::logarithmic_polar && coordinate == 1)) {
        std::vector<double> measures;
        for (const Plot::Curve& curve : plot.curves) {
            for (const Point& point : lines_of(curve) | std::views::join) {
                if (shows(point[coordinate])) measures.push_back(measure(point[coordinate]));
            }
        }
        std::ranges::sort(measures);
        double lowest = measures.empty() ? 0 : measures.front();
        double highest = measures.empty() ? 0 : measures.back();
        // Heights are measured from zero, so that they can be compared by eye.
        if (!is_logarithmic_ && coordinate == 1) lowest = std::min(lowest, 0.0);
        // Every lobe falls to nothing at the horizon, and that must not take up the scale.
        if (plot.axes == Plot::Axes::logarithmic_polar && is_logarithmic_ && !measures.empty())
            lowest = std::clamp(measures[measures.size() / 10], std::ceil(highest) - 6, std::ceil(highest) - 2);
        if (!(highest > lowest)) highest = lowest + 1;
        const double rough = (highest - lowest) / 6;
        step_ = std::pow(10, std::floor(std::log10(rough)));
        step_ *= rough > 5 * step_ ? 10 : rough > 2 * step_ ? 5 : rough > step_ ? 2 : 1;
        if (is_logarithmic_) step_ = std::max(step_, 1.0);
        start_ = std::floor(lowest / step_) * step_;
        steps_ = std::max(static_cast<int>(std::ceil((highest - start_) / step_ - 1e-6)), 1);
    }

    bool shows(double value) const { return std::isfinite(measure(value)); }
    double share(double value) const { return (measure(value) - start_) / (steps_ * step_); }

    std::vector<double> ticks() const {
        std::vector<double> values;
        for (int i = 0; i <= steps_; ++i)
            values.push_back(is_logarithmic_ ? std::pow(10, start_ + i * step_) : start_ + i * step_);
        return values;
    }

private:
    double measure(double value) const { return is_logarithmic_ ? std::log10(value) : value; }

    bool is_logarithmic_;
    double start_;
    double step_;
    int steps_;
};

std::string text_at(Point at, std::string_view anchor, std::string_view text, std::string_view more = "") {
    return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\"{}>{}</text>\n", at[0], at[1], anchor, more,
                       escape_markup(text));
}

std::string line_through(const std::vector<Point>& points, std::string_view style) {
    std::string text = "<polyline fill=\"none\" points=\"";
    for (const auto& [x, y] : points) text += fmt::format("{:.1f},{:.1f} ", x, y);
    return text + fmt::format("\" {}/>\n", style);
}

constexpr std::string_view grid_style = R"(stroke="#d8d8d8")";

class Figure {
public:
    explicit Figure(const Plot& plot) : plot_(plot), x_(plot, 0), y_(plot, 1) {
        for (const Plot::Curve& curve : plot.curves)
            is_round_ = is_round_ || std::ranges::any_of(curve.points, [](const Point& point) {
                            return std::abs(point[0]) > 90 && point[1] > 0;
                        });
    }

    std::string svg() const {
        constexpr std::array palette{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                     "#e69f00", "#56b4e9", "#000000", "#999999"};
        std::string body = is_polar() ? polar_grid() : grid();
        constexpr std::array channel_colours{"#d55e00", "#009e73", "#0072b2"};
        constexpr std::array dashes{"none", "5 4", "1.5 3", "10 3 2 3", "12 5", "7 3 2 3 2 3"};
        const bool shows_channels = std::ranges::any_of(plot_.curves, is_coloured);
        double y = bottom + 44;
        for (size_t i = 0; i < plot_.curves.size(); ++i) {
            const Plot::Curve& curve = plot_.curves[i];
            const size_t number = curve.colour < 0 ? i : curve.colour;
            const std::vector<std::vector<Point>> lines = lines_of(curve);
            y += 17;
            for (size_t line = 0; line < lines.size(); ++line) {
                const char* colour = lines.size() > 1 ? channel_colours[line]
                                     : shows_channels ? "#000000"
                                                      : palette[number % palette.size()];
                const std::string style = fmt::format(
                    R"(stroke="{}" stroke-width="1.6" stroke-linejoin="round" stroke-dasharray="{}")", colour,
                    dashes[shows_channels ? number % dashes.size()
                           : curve.dashed ? 1
                                          : 0]);
                const double level = y - 4 + (lines.size() > 1 ? 3.5 * (static_cast<double>(line) - 1) : 0);
                body +=
                    line_through(placed(lines[line]), style) + line_through({{left, level}, {left + 26, level}}, style);
            }
            body += text_at({left + 34, y}, "start", curve.name + (lines.size() > 1 ? " (red, green, blue)" : ""));
        }
        return fmt::format(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\" "
            "font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\">\n"
            "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{2}</svg>\n",
            width, y + 10, body);
    }

private:
    bool is_polar() const { return plot_.axes == Plot::Axes::polar || plot_.axes == Plot::Axes::logarithmic_polar; }

    std::vector<Point> placed(const std::vector<Point>& points) const {
        std::vector<Point> all;
        for (const Point& point : points) {
            const bool is_shown = is_polar() ? std::isfinite(point[1]) && (is_round_ || std::abs(point[0]) <= 90)
                                             : x_.shows(point[0]) && y_.shows(point[1]);
            if (is_shown) all.push_back(place(point));
        }
        return all;
    }

    Point place(const Point& point) const {
        if (!is_polar()) return {mix(left, right, x_.share(point[0])), mix(bottom, top, y_.share(point[1]))};
        const double radius =
            (point[1] > 0 ? std::max(y_.share(point[1]), 0.0) : 0) * (is_round_ ? (bottom - top) / 2 : width / 2 - 24);
        return {width / 2 + radius * std::sin(radians(point[0])),
                (is_round_ ? (top + bottom) / 2 : bottom - 24) - radius * std::cos(radians(point[0]))};
    }

    std::string grid() const {
        std::string text;
        for (const double tick : x_.ticks()) {
            const double x = mix(left, right, x_.share(tick));
            text += line_through({{x, top}, {x, bottom}}, grid_style) +
                    text_at({x, bottom + 16}, "middle", fmt::format("{:.4g}", tick));
        }
        for (const double tick : y_.ticks()) {
            const double y = mix(bottom, top, y_.share(tick));
            text += line_through({{left, y}, {right, y}}, grid_style) +
                    text_at({left - 6, y + 4}, "end", fmt::format("{:.4g}", tick));
        }
        return text + line_through({{left, top}, {left, bottom}, {right, bottom}}, R"(stroke="black")") +
               text_at({(left + right) / 2, bottom + 35}, "middle", plot_.x_label) +
               text_at({-(top + bottom) / 2, 14}, "middle", plot_.y_label, R"svg( transform="rotate(-90)")svg");
    }

    std::string polar_grid() const {
        const int widest = is_round_ ? 180 : 90;
        const double rim = y_.ticks().back();
        std::string text;
        for (const double tick : y_.ticks()) {
            std::vector<Point> arc;
            for (int angle = -widest; angle <= widest; angle += 3)
                arc.push_back(place({static_cast<double>(angle), tick}));
            const auto [x, y] = place({is_round_ ? 0. : 90., tick});
            text += line_through(arc, grid_style) +
                    text_at({x, y + 13}, "middle", fmt::format("{:.3g}", tick), R"( font-size="10")");
        }
        for (int angle = -widest; angle <= widest; angle += 30) {
            const auto [x, y] = place({static_cast<double>(angle), rim});
            text += line_through({place({0, 0}), {x, y}}, grid_style);
            if (angle % 90 != 0)
                text += text_at({x + 14 * std::sin(radians(angle)), y + 3 - 9 * std::cos(radians(angle))}, "middle",
                                fmt::format("{}°", angle), R"( font-size="10")");
        }
        return text + line_through({place({-90, rim}), place({90, rim})}, R"(stroke="black")") +
               text_at({width / 2, bottom + 30}, "middle",
                       plot_.y_label + (plot_.axes == Plot::Axes::polar ? "" : " (log scale)") + " against " +
                           plot_.x_label);
    }

    const Plot& plot_;
    Scale x_;
    Scale y_;
    /// Whether a polar plot needs its lower half.
    bool is_round_ = false;
};

}  // namespace

std::string Plot::svg() const { return Figure(*this).svg(); }

std::string Plot::csv() const {
    const bool has_channels = std::ranges::any_of(curves, [](const Curve& curve) { return !curve.channels.empty(); });
    std::string text =
        fmt::format("curve,{},{}{}\n", csv_cell(x_label), csv_cell(y_label), has_channels ? ",red,green,blue" : "");
    for (const Curve& curve : curves) {
        for (size_t i = 0; i < curve.points.size(); ++i) {
            const auto [x, y] = curve.points[i];
            const Spectrum colour = curve.channels.empty() ? static_cast<float>(y) : curve.channels[i];
            text += fmt::format("{},{:.7g},{:.7g}", csv_cell(curve.name), x, y);
            text += has_channels ? fmt::format(",{:.7g},{:.7g},{:.7g}\n", colour[0], colour[1], colour[2]) : "\n";
        }
    }
    return text;
}

}  // namespace nacre
