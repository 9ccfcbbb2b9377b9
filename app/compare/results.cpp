#include "app/compare/results.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/compare/paper.h"
#include "app/report/markup.h"
#include "app/report/plot.h"
#include "app/version.h"
#include "core/text/words.h"

namespace nacre {
namespace {

using json = nlohmann::ordered_json;

constexpr std::string_view page =
#include "compare_page.inc"
    ;

json json_of(const Standing& standing, const std::string& image, const Results& results) {
    json regions = json::array();
    for (const auto& [window, difference, excess] : standing.verdict.regions) {
        if (std::abs(excess) > 1)
            regions.push_back(
                {{"crop", {window.x, window.y, window.width, window.height}}, {"difference", difference}});
    }
    json history = json::array();
    for (const auto& [samples, seconds, error] : standing.history)
        history.push_back({{"spp", samples}, {"seconds", seconds}, {"relmse", error}});
    json runs = json::array();
    for (const Picture& picture : standing.runs) {
        const Errors errors = errors_of(picture, results.reference.mean);
        runs.push_back({{"image", Results::run_file(image, runs.size()).string()},
                        {"relmse", errors.relative_mse},
                        {"rmse", std::sqrt(errors.mse)},
                        {"mae", errors.absolute}});
    }
    return {{"name", standing.name},
            {"spp", standing.samples},
            {"seconds", standing.seconds},
            {"relmse", standing.errors.relative_mse},
            {"rmse", std::sqrt(standing.errors.mse)},
            {"mae", standing.errors.absolute},
            {"flip", mean_value(standing.flip)},
            {"rays_per_second", standing.rays_per_second},
            {"efficiency", standing.efficiency},
            {"efficiency_low", standing.efficiency_interval[0]},
            {"efficiency_high", standing.efficiency_interval[1]},
            {"slope_by_spp", standing.slope_by_samples},
            {"slope_by_time", standing.slope_by_time},
            {"biased", standing.verdict.biased ? json(*standing.verdict.biased) : json()},
            {"detectable_bias", standing.verdict.detectable},
            {"verdict", standing.verdict.text()},
            {"image", image},
            {"threads", results.threads},
            {"processor", processor_model()},
            {"runs", runs},
            {"biased_regions", regions},
            {"history", history}};
}

std::string csv_of(const std::string& scene, const json& rows) {
    std::string text = "scene";
    for (const auto& [key, value] : rows[0].items()) text += value.is_array() ? "" : "," + key;
    for (const json& row : rows) {
        text += "\n" + csv_cell(scene);
        for (const json& value : row) {
            if (value.is_array()) continue;
            const std::string cell = value.is_string() ? csv_cell(value.get<std::string>()) : value.dump();
            text += "," + (cell == "null" ? "" : cell);
        }
    }
    return text + "\n";
}

Plot plot_of(const std::vector<Standing>& standings, bool by_time) {
    Plot plot{by_time ? "seconds" : "samples a pixel", "relative MSE", Plot::Axes::logarithmic};
    for (const Standing& standing : standings) {
        const double slope = by_time ? standing.slope_by_time : standing.slope_by_samples;
        Plot::Curve& curve = plot.curves.emplace_back();
        curve.name = standing.name + (std::isfinite(slope) ? fmt::format(" (slope {:.2f})", slope) : "");
        for (const auto& [samples, seconds, error] : standing.history)
            curve.points.push_back({by_time ? seconds : samples, error});
    }
    return plot;
}

std::string stem_of_plot(bool by_time) { return by_time ? "error-by-time" : "error-by-samples"; }

void add_image_name(const std::string& contestant, std::vector<std::string>& names) {
    std::string name = file_name_of(contestant) + ".exr";
    const auto is_same = [&](const std::string& other) { return equal_ignoring_case(name, other); };
    while (is_same("reference.exr") || is_same("insets.exr") || std::ranges::any_of(names, is_same))
        name.insert(name.size() - 4, "_");
    names.push_back(name);
}

std::string text_of(const json& value, int indent) {
    return value.dump(indent, ' ', false, json::error_handler_t::replace);
}

}  // namespace

std::string Results::table() const {
    size_t width = 10;
    for (const Standing& standing : standings) width = std::max(width, standing.name.size());
    constexpr std::string_view row = "{:{}} {:>7} {:>8} {:>9} {:>9} {:>9} {:>6} {:>8} {:>10} {:21} {}\n";
    std::string text = fmt::format(row, "integrator", width, "spp", "seconds", "relMSE", "RMSE", "MAE", "FLIP",
                                   "Mrays/s", "efficiency", "(95% interval)", "verdict");
    const auto number = [](double value) { return fmt::format("{:.3g}", value); };
    for (const Standing& one : standings) {
        text += fmt::format(row, one.name, width, one.samples, number(one.seconds), number(one.errors.relative_mse),
                            number(std::sqrt(one.errors.mse)), number(one.errors.absolute),
                            fmt::format("{:.3f}", mean_value(one.flip)), number(one.rays_per_second / 1e6),
                            fmt::format("{:.4g}", one.efficiency),
                            fmt::format("({:.4g} to {:.4g})", one.efficiency_interval[0], one.efficiency_interval[1]),
                            one.verdict.text());
    }
    return text;
}

std::vector<std::string> Results::image_names() const {
    std::vector<std::string> names;
    for (const Standing& standing : standings) add_image_name(standing.name, names);
    return names;
}

std::filesystem::path Results::run_file(const std::string& image, size_t run) {
    return "runs" / std::filesystem::path(image).replace_extension(fmt::format(".{}.exr", run));
}

std::vector<std::filesystem::path> Results::files_of(const std::vector<std::string>& contestants,
                                                     const std::filesystem::path& folder, size_t runs) {
    std::vector<std::string> images;
    for (const std::string& contestant : contestants) add_image_name(contestant, images);
    std::vector<std::filesystem::path> files = paper::files_for(images);
    files.insert(files.end(), {"index.html", "results.json", "results.csv"});
    for (const bool by_time : {true, false})
        files.insert(files.end(), {stem_of_plot(by_time) + ".svg", stem_of_plot(by_time) + ".csv"});
    for (const std::string& image : images) {
        files.emplace_back(image);
        for (size_t run = 0; run < runs; ++run) files.push_back(run_file(image, run));
    }
    for (std::filesystem::path& file : files) file = folder / file;
    return files;
}

void Results::write(const std::filesystem::path& folder) const {
    const std::vector<std::string> images = image_names();
    json data{{"scene", scene},
              {"nacre", version()},
              {"processor", processor_model()},
              {"threads", threads},
              {"width", reference.mean.width},
              {"height", reference.mean.height},
              {"budget", budget},
              {"runs", runs},
              {"reference",
               {{"source", reference_source},
                {"relmse", reference.knows_noise() ? json(errors_from(reference.variance, reference.mean).relative_mse)
                                                   : json()}}}};
    for (size_t i = 0; i < standings.size(); ++i)
        data["integrators"].push_back(json_of(standings[i], images[i], *this));
    write_file(folder / "results.json", text_of(data, 2) + "\n");
    write_file(folder / "results.csv", csv_of(scene, data["integrators"]));
    paper::write(*this, folder);

    for (const bool by_time : {true, false}) {
        const Plot plot = plot_of(standings, by_time);
        const std::string stem = stem_of_plot(by_time);
        write_file(folder / (stem + ".svg"), plot.svg());
        write_file(folder / (stem + ".csv"), plot.csv());
        data["plots"].push_back(plot.svg());
    }

    data["reference"]["pixels"] = encode_for_page(reference.mean);
    for (size_t i = 0; i < standings.size(); ++i) {
        json& entry = data["integrators"][i];
        entry["pixels"] = encode_for_page(standings[i].picture);
        entry["flip_pixels"] = encode_for_page(standings[i].flip);
        for (const auto& [window, difference, excess] : standings[i].verdict.regions)
            entry["regions"].push_back({window.x, window.y, window.width, window.height, excess});
    }
    write_file(folder / "index.html", page_with_data(page, text_of(data, -1)));
}

}  // namespace nacre
