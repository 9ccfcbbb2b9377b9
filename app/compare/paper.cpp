#include "app/compare/paper.h"

#include <fmt/format.h>

#include <numeric>

#include "app/job/display.h"
#include "app/report/false_colour.h"
#include "app/report/markup.h"
#include "app/version.h"

namespace nacre::paper {
namespace {

namespace fs = std::filesystem;

/// These are its tone-mapped picture, its relative error and its FLIP.
std::array<fs::path, 3> pictures_for(const std::string& image) {
    const fs::path name = fs::path(image).replace_extension(".png");
    return {name, "errors" / name, "flip" / name};
}

Picture cropped(const Picture& picture, const Window& window) {
    Picture part{window.width, window.height, {}};
    for (int y = 0; y < window.height; ++y) {
        for (int x = 0; x < window.width; ++x) part.pixels.push_back(picture.at(window.x + x, window.y + y));
    }
    return part;
}

/// Takes the two places, apart from each other, at which the contestants' FLIP differs most. One alone is set against
/// 0.
std::vector<Window> telling_insets(const Results& results) {
    const Picture& whole = results.reference.mean;
    const int side = std::max(std::min(whole.width, whole.height) / 7, 1);
    std::vector<std::pair<double, Window>> places;
    for (int y = 0; y + side <= whole.height; y += (side + 1) / 2) {
        for (int x = 0; x + side <= whole.width; x += (side + 1) / 2) {
            const Window window{x, y, side, side};
            std::vector<double> errors(results.standings.size() == 1 ? 1 : 0);
            for (const Standing& standing : results.standings)
                errors.push_back(mean_value(cropped(standing.flip, window)));
            places.emplace_back(std::ranges::max(errors) - std::ranges::min(errors), window);
        }
    }
    std::ranges::stable_sort(places, std::greater(), &std::pair<double, Window>::first);
    const Window first = places[0].second;
    for (const auto& [spread, other] : places) {
        if (std::max(std::abs(other.x - first.x), std::abs(other.y - first.y)) >= 2 * side) return {first, other};
    }
    return {first};
}

/// The reference with boxes on it, and then a column of those boxes for each contestant and for the reference.
class Strip {
public:
    Strip(std::span<const Picture> columns, std::span<const Window> insets) {
        const Picture& whole = columns.back();
        int height = -gap;
        for (const Window& inset : insets) height += height_of(inset) + gap;
        const double scale = std::min(1.0 * height / whole.height, 3.0 * height / whole.width);
        const auto scaled = [&](int length) { return static_cast<int>(length * scale); };
        first_column_ = std::max(scaled(whole.width), 1) + gap;
        picture_ = {left_of(columns.size()) - gap, height, {}};
        picture_.pixels.assign(static_cast<size_t>(picture_.width) * height, 1);
        paste(whole, {0, 0, first_column_ - gap, std::max(scaled(whole.height), 1)});

        const std::array<Spectrum, 4> colours{
            {{0.9f, 0.62f, 0}, {0.34f, 0.71f, 0.91f}, {0, 0.62f, 0.45f}, {0.8f, 0.47f, 0.65f}}};
        int top = 0;
        for (size_t row = 0; row < insets.size(); ++row) {
            const Window& inset = insets[row];
            const Spectrum colour = colours[row % colours.size()];
            frame({scaled(inset.x), scaled(inset.y), scaled(inset.width), scaled(inset.height)}, colour);
            for (size_t column = 0; column < columns.size(); ++column) {
                const Window place{left_of(column), top, cell, height_of(inset)};
                paste(cropped(columns[column], inset), place);
                frame(place, colour);
            }
            top += height_of(inset) + gap;
        }
    }

    const Picture& picture() const { return picture_; }
    int left_of(size_t column) const { return first_column_ + static_cast<int>(column) * (cell + gap); }

    static constexpr int cell = 192;

private:
    static constexpr int gap = 6;

    static int height_of(const Window& inset) { return std::clamp(cell * inset.height / inset.width, 1, 4 * cell); }

    Spectrum& at(int x, int y) { return picture_.pixels[static_cast<size_t>(y) * picture_.width + x]; }

    /// It enlarges pixels as squares, so that their noise shows as it is, and shrinks them by their mean.
    void paste(const Picture& source, const Window& place) {
        for (int y = 0; y < place.height; ++y) {
            for (int x = 0; x < place.width; ++x) {
                const Picture part = cropped(
                    source, {x * source.width / place.width, y * source.height / place.height,
                             std::max(source.width / place.width, 1), std::max(source.height / place.height, 1)});
                at(place.x + x, place.y + y) =
                    std::reduce(part.pixels.begin(), part.pixels.end()) / static_cast<float>(part.pixels.size());
            }
        }
    }

    void frame(const Window& place, Spectrum colour) {
        const Window inside{place.x + 2, place.y + 2, place.width - 4, place.height - 4};
        for (int y = place.y; y < place.y + place.height; ++y) {
            for (int x = place.x; x < place.x + place.width; ++x) {
                if (!inside.contains(x, y)) at(x, y) = colour;
            }
        }
    }

    int first_column_;
    Picture picture_;
};

std::string labelled(const Strip& strip, const Results& results, std::string_view png) {
    const Picture& picture = strip.picture();
    std::string labels;
    const auto label = [&](size_t column, int line, const std::string& text) {
        labels += fmt::format("<text x=\"{}\" y=\"{}\">{}</text>\n", strip.left_of(column) + Strip::cell / 2,
                              picture.height + 18 * line, escape_markup(text));
    };
    for (size_t i = 0; i < results.standings.size(); ++i) {
        const Standing& one = results.standings[i];
        label(i, 1, one.name);
        label(i, 2, fmt::format("{} spp, relMSE {:.3g}", one.samples, one.errors.relative_mse));
    }
    label(results.standings.size(), 1, "reference");
    return fmt::format(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"{0}\" "
        "height=\"{1}\" "
        "viewBox=\"0 0 {0} {1}\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"14\" "
        "text-anchor=\"middle\">\n"
        "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n"
        "<image width=\"{0}\" height=\"{2}\" xlink:href=\"data:image/png;base64,{3}\"/>\n{4}</svg>\n",
        picture.width, picture.height + 44, picture.height, to_base64(png), labels);
}

/// Needs no package beyond LaTeX's own.
std::string table_of(const Results& results) {
    const auto number = [](double value) {
        const std::string text = fmt::format("{:.3g}", value);
        const size_t exponent = text.find('e');
        if (exponent == std::string::npos) return std::isfinite(value) ? text : "--";
        return fmt::format("${} \\times 10^{{{}}}$", text.substr(0, exponent), std::stoi(text.substr(exponent + 1)));
    };
    std::string text = fmt::format(
        "% {}: {} runs of {} each, with {} threads on {}. Reference: {}.\n"
        "\\begin{{tabular}}{{lrrrrrrl}}\n\\hline\n"
        "Integrator & spp & Time (s) & relMSE & FLIP & Efficiency & 95\\% interval & Bias \\\\\n\\hline\n",
        escape_latex(results.scene), results.runs, results.budget, results.threads, escape_latex(processor_model()),
        escape_latex(results.reference_source));
    for (const Standing& one : results.standings) {
        const std::optional<bool> biased = one.verdict.biased;
        text +=
            fmt::format("{{{}}} & {} & {} & {} & {:.3f} & {} & {} to {} & {} \\\\\n", escape_latex(one.name),
                        one.samples, number(one.seconds), number(one.errors.relative_mse), mean_value(one.flip),
                        number(one.efficiency), number(one.efficiency_interval[0]), number(one.efficiency_interval[1]),
                        !biased   ? "undecided"
                        : *biased ? "biased"
                                  : "none found");
    }
    return text + "\\hline\n\\end{tabular}\n";
}

}  // namespace

std::vector<fs::path> files_for(std::span<const std::string> images) {
    std::vector<fs::path> files{"results.tex", "reference.png", "insets.png", "insets.svg"};
    for (const std::string& image : images) std::ranges::copy(pictures_for(image), std::back_inserter(files));
    return files;
}

void write(const Results& results, const fs::path& folder) {
    write_file(folder / "results.tex", table_of(results));
    const Display display(results.tone_map);
    const std::vector<std::string> images = results.image_names();
    std::vector<Picture> columns;
    for (size_t i = 0; i < images.size(); ++i) {
        const Standing& one = results.standings[i];
        const auto [shown, error, flip] = pictures_for(images[i]);
        for (const fs::path& file : {error, flip}) make_folder(folder / file.parent_path());
        display.write(folder / shown, one.picture);
        write_encoded_image(folder / error, figures::error_picture(one.picture, results.reference.mean), {});
        write_encoded_image(folder / flip, figures::heat_picture(one.flip), {});
        columns.push_back(display.apply(one.picture));
    }
    display.write(folder / "reference.png", results.reference.mean);
    columns.push_back(display.apply(results.reference.mean));
    const Strip strip(columns, results.insets.empty() ? telling_insets(results) : results.insets);
    write_encoded_image(folder / "insets.png", strip.picture(), {});
    write_file(folder / "insets.svg",
               labelled(strip, results, MappedFile(folder / "insets.png", MappedFile::Role::own).bytes()));
}

}  // namespace nacre::paper
