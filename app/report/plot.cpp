#include "app/report/plot.h"

#include <fmt/format.h>

#include "app/report/markup.h"

namespace nacre {
namespace {

constexpr double width = 480;
constexpr double left = 66;
constexpr double right = width - 16;
constexpr double top = 12;
constexpr double bottom = 292;

/// Maps values to a share of an axis that ends on round numbers.
class Scale {
public:
    Scale(const Plot& plot, size_t coordinate) : is_logarithmic_(plot.axes == Plot::Axes::logarithmic) {
        // Heights are measured from zero, so that they can be compared by eye.
        double lowest = is_logarithmic_ || coordinate == 0 ? unbounded : 0;
        double highest = -unbounded;
        for (const Plot::Curve& curve : plot.curves) {
            for (const auto& point : curve.points) {
                if (!shows(point[coordinate])) continue;
                lowest = std::min(lowest, measure(point[coordinate]));
                highest = std::max(highest, measure(point[coordinate]));
            }
        }
        if (!std::isfinite(lowest)) lowest = 0;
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

using Point = std::array<double, 2>;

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
        std::string body = plot_.axes == Plot::Axes::polar ? polar_grid() : grid();
        double y = bottom + 44;
        for (size_t i = 0; i < plot_.curves.size(); ++i) {
            const Plot::Curve& curve = plot_.curves[i];
            const std::string style = fmt::format(R"(stroke="{}" stroke-width="1.8" stroke-linejoin="round"{})",
                                                  palette[(curve.colour < 0 ? i : curve.colour) % palette.size()],
                                                  curve.dashed ? R"( stroke-dasharray="5 4")" : "");
            std::vector<Point> placed;
            for (const Point& point : curve.points) {
                if (x_.shows(point[0]) && y_.shows(point[1]) &&
                    (is_round_ || plot_.axes != Plot::Axes::polar || std::abs(point[0]) <= 90))
                    placed.push_back(place(point));
            }
            y += 17;
            body += line_through(placed, style) + line_through({{left, y - 4}, {left + 26, y - 4}}, style) +
                    text_at({left + 34, y}, "start", curve.name);
        }
        return fmt::format(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\" "
            "font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\">\n"
            "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{2}</svg>\n",
            width, y + 10, body);
    }

private:
    Point place(const Point& point) const {
        if (plot_.axes != Plot::Axes::polar)
            return {mix(left, right, x_.share(point[0])), mix(bottom, top, y_.share(point[1]))};
        const double radius = y_.share(point[1]) * (is_round_ ? (bottom - top) / 2 : width / 2 - 24);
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
        for (int angle = -widest; angle <= widest; angle += 30)
            text += line_through({place({0, 0}), place({static_cast<double>(angle), rim})}, grid_style);
        return text + line_through({place({-90, rim}), place({90, rim})}, R"(stroke="black")") +
               text_at({width / 2, bottom + 30}, "middle", plot_.y_label + " against " + plot_.x_label);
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
    std::string text = fmt::format("curve,{},{}\n", csv_cell(x_label), csv_cell(y_label));
    for (const Curve& curve : curves) {
        for (const auto& [x, y] : curve.points) text += fmt::format("{},{:.7g},{:.7g}\n", csv_cell(curve.name), x, y);
    }
    return text;
}

}  // namespace nacre
