#include "app/bsdf/report.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <deque>

#include "app/bsdf/check/check.h"
#include "app/bsdf/figures.h"
#include "app/bsdf/nested_parameters.h"
#include "app/bsdf/studio.h"
#include "app/compare/flip.h"
#include "app/compare/metrics.h"
#include "app/job/scene_options.h"
#include "app/plugins.h"
#include "app/report/false_colour.h"
#include "app/report/markup.h"
#include "core/text/words.h"
#include "io/files.h"
#include "io/image/image_files.h"

namespace nacre {
namespace {

using nlohmann::json;

constexpr std::string_view page =
#include "bsdf_page.inc"
    ;

constexpr std::array incidences{0, 15, 30, 45, 60, 75, 85};

struct Sweep {
    std::string key;
    std::vector<double> values;
};

Sweep sweep_from(const std::string& text) {
    if (text.empty()) return {};
    const SourcePosition option{"--sweep"};
    const auto [key, range] = split_assignment(text, option);
    const size_t dots = range.find("..");
    if (dots == std::string::npos) throw InputError(option, "'" + text + "' should be KEY=A..B, as in alpha=0.05..0.5");
    const auto number = [&](const std::string& word) { return blame(option, "", [&] { return parse_number(word); }); };
    const double first = number(range.substr(0, dots));
    const double last = number(range.substr(dots + 2));
    // Roughness and the like are seen by ratios.
    const bool by_ratios = first > 0 && last > 0 && std::max(first / last, last / first) >= 10;
    constexpr int steps = 5;
    Sweep sweep{key};
    for (int i = 0; i <= steps; ++i)
        sweep.values.push_back(i == steps  ? last
                               : by_ratios ? first * std::pow(last / first, 1.0 * i / steps)
                                           : mix(first, last, 1.0 * i / steps));
    return sweep;
}

class Reporter {
public:
    Reporter(const ReportRequest& request, std::vector<workbench::Subject> subjects, Console& console)
        : request_(request),
          console_(console),
          sweep_(sweep_from(request.sweep)),
          given_(std::move(subjects)),
          labels_(workbench::labels_of(given_, request.labels)) {
        std::vector<workbench::NestedParameter> parameters;
        for (const workbench::Subject& subject : given_) {
            spectral_subjects_.push_back(load_spectral_bsdf(subject.description, console.diagnostics()));
            const LoadedBsdf& loaded = subjects_.emplace_back(subject.description, unheard_);
            if (loaded.phase() != nullptr && has_target())
                throw InputError({"--to"}, "a phase function has no error images");
            all_.root->children.push_back({"", subject.description.root, {}});
            for (const SceneDescription& one : swept(subject.description))
                LoadedBsdf(one, console.diagnostics(), Builder::Purpose::evaluation, true).bsdf();
            std::ranges::copy(workbench::numeric_parameters_of(subject.description.root),
                              std::back_inserter(parameters));
        }
        const auto is_swept = [&](const workbench::Subject& one) { return !swept(one.description).empty(); };
        if (!sweep_.key.empty() && std::ranges::none_of(given_, is_swept)) {
            throw InputError({"--sweep"}, "none of these BSDFs has a parameter '" + sweep_.key +
                                              "': " + workbench::no_such_parameter(parameters, sweep_.key));
        }
    }

    void write() {
        make_folder(request_.folder);
        const workbench::Studio studio(request_.folder, request_.samples, request_.spectral, console_);
        blame_plugins(all_, [&] {
            for (size_t i = 0; i < subjects_.size(); ++i) describe(i, studio);
            for (size_t i = 0; has_target() && i + 1 < subjects_.size(); ++i) show_error(i);
            for (const int incidence : incidences) plot_lobes(incidence);
            plot_overviews();
            plot_spectra();
        });
        write_file(request_.folder / "index.html",
                   page_with_data(page, data_.dump(-1, ' ', false, json::error_handler_t::replace)));
    }

private:
    bool has_target() const { return !request_.target.empty(); }

    /// Gives it at each value of the sweep, if it has that parameter.
    std::vector<SceneDescription> swept(const SceneDescription& description) const {
        const std::vector<workbench::NestedParameter> all = workbench::numeric_parameters_of(description.root);
        const std::optional<size_t> found = workbench::find_parameter(all, sweep_.key);
        std::vector<SceneDescription> steps;
        for (size_t step = 0; found && step < sweep_.values.size(); ++step) {
            steps.push_back({description.root->deep_copy(), description.folders});
            workbench::parts_of(steps.back().root)[all[*found].part]->set(all[*found].summary.name, sweep_.values[step],
                                                                          {"--sweep"});
        }
        return steps;
    }

    std::string stem_of(size_t i) const { return fmt::format("{}-{}", i + 1, file_name_of(subjects_[i].node().type)); }

    template <class Figure>
    std::string save(const Figure& figure, const std::string& stem) const {
        std::string svg = figure.svg();
        write_file(request_.folder / (stem + ".svg"), svg);
        write_file(request_.folder / (stem + ".csv"), figure.csv());
        return svg;
    }

    json save_picture(const Picture& picture, const std::string& caption, const std::string& stem,
                      bool is_encoded = false) const {
        const std::filesystem::path file = request_.folder / (stem + ".png");
        is_encoded ? write_encoded_image(file, picture, {}) : write_image(file, picture);
        return {{"caption", caption}, {"png", to_base64(MappedFile(file, MappedFile::Role::own).bytes())}};
    }

    void describe(size_t i, const workbench::Studio& studio) {
        const std::string& label = labels_[i];
        const SceneDescription& description = subjects_[i].description();
        console_.note("checking and rendering " + label);
        const auto [evaluate, sample] = time_calls(subjects_[i].bsdf());
        const CheckResult checks = check_bsdf(given_[i], {}, console_.diagnostics());
        if (!checks.holds()) console_.warn(label + " fails a check, which the page shows");
        balls_.push_back(studio.ball(description, label, 280));
        const auto [furnace, share] = studio.furnace(description, label, 180);
        const std::string kept = fmt::format("{}\nkeeps {:.3f}, {:.3f}, {:.3f}", label, share[0], share[1], share[2]);
        json entry{{"name", label},
                   {"spec", given_[i].name},
                   {"evaluate_ns", evaluate},
                   {"sample_ns", sample},
                   {"has_delta", has(subjects_[i].bsdf().lobes(), Lobe::delta)},
                   {"check", json::parse(checks_json({&checks, 1}))["bsdfs"][0]},
                   {"ball", save_picture(balls_.back(), label, "ball-" + stem_of(i))},
                   {"furnace", save_picture(furnace, kept, "furnace-" + stem_of(i))},
                   {"strip", json::array()}};
        const std::vector<SceneDescription> steps = swept(description);
        for (size_t step = 0; step < steps.size(); ++step) {
            const std::string caption = fmt::format("{} = {:.3g}", sweep_.key, sweep_.values[step]);
            entry["strip"].push_back(save_picture(studio.ball(steps[step], caption, 180), caption,
                                                  fmt::format("sweep-{}-{}", stem_of(i), step)));
        }
        data_["bsdfs"].push_back(entry);
    }

    /// FLIP, unlike a difference of pixels, looks past the noise of the two renders.
    void show_error(size_t i) {
        const Picture flip = flip_of_radiance(balls_[i], balls_.back());
        const std::string caption =
            fmt::format("{} against {}\nmean FLIP {:.3f}", labels_[i], labels_.back(), mean_value(flip));
        data_["errors"].push_back(save_picture(figures::heat_picture(flip), caption, "error-ball-" + stem_of(i), true));
    }

    /// Saves one map of each subject that `draw` gives one for, on one scale, and then its ratio to the target's.
    void save_maps(json& svgs, const std::string& kind, const std::string& suffix,
                   const std::function<std::optional<HeatMap>(const Bsdf&)>& draw) const {
        std::vector<HeatMap> maps;
        std::vector<size_t> owners;
        for (size_t i = 0; i < subjects_.size(); ++i) {
            std::optional<HeatMap> map = subjects_[i].phase() == nullptr ? draw(subjects_[i].bsdf()) : std::nullopt;
            if (!map) continue;
            map->title = labels_[i] + (kind == "transmitted" ? ", transmitted" : "");
            maps.push_back(std::move(*map));
            owners.push_back(i);
        }
        workbench::scale_together(maps);
        const auto stem = [&](size_t map) { return fmt::format("{}-{}{}", kind, stem_of(owners[map]), suffix); };
        for (size_t map = 0; map < maps.size(); ++map) svgs.push_back(save(maps[map], stem(map)));
        for (size_t map = 0; has_target() && map + 1 < maps.size() && owners.back() + 1 == subjects_.size(); ++map)
            svgs.push_back(save(workbench::ratio_of(maps[map], maps.back()), "error-" + stem(map)));
    }

    void plot_lobes(int incidence) {
        Plot histogram{"the sample's angle from the normal", "samples a degree"};
        std::vector<const LoadedBsdf*> all;
        for (size_t i = 0; i < subjects_.size(); ++i) {
            all.push_back(&subjects_[i]);
            for (Plot::Curve curve : samples_and_pdf(subjects_[i].bsdf(), incidence)) {
                curve.name = labels_[i] + (curve.dashed ? ", pdf" : ", sampled");
                curve.colour = static_cast<int>(i);
                histogram.curves.push_back(curve);
            }
        }
        const std::string suffix = fmt::format("-{}", incidence);
        json maps = json::array();
        save_maps(maps, "hemisphere", suffix,
                  [&](const Bsdf& bsdf) { return lobe_from_above(bsdf, incidence, false); });
        save_maps(maps, "transmitted", suffix, [&](const Bsdf& bsdf) {
            const bool transmits = has(bsdf.lobes(), Lobe::diffuse_transmission | Lobe::glossy_transmission);
            return transmits ? std::optional(lobe_from_above(bsdf, incidence, true)) : std::nullopt;
        });
        data_["angles"].push_back({{"incidence", incidence},
                                   {"plots",
                                    {save(workbench::polar_plot(all, labels_, incidence), "polar" + suffix),
                                     save(histogram, "samples" + suffix)}},
                                   {"maps", maps}});
    }

    void plot_overviews() {
        Plot albedo{"the angle of incidence", "albedo"};
        for (size_t i = 0; i < subjects_.size(); ++i)
            albedo.curves.emplace_back(albedo_by_angle(subjects_[i].bsdf())).name = labels_[i];
        data_["albedo"] = save(albedo, "albedo");
        save_maps(data_["slices"] = json::array(), "slice", "", half_difference_slice);
    }

    void plot_spectra() {
        data_["spectra"] = json::array();
        for (size_t i = 0; i < subjects_.size(); ++i) {
            if (subjects_[i].phase() != nullptr) continue;
            Plot plot{"the wavelength in nm", "reflectance"};
            for (const int incidence : {0, 30, 45, 60, 75}) {
                plot.curves.emplace_back(reflectance_by_wavelength(spectral_subjects_[i]->material(), incidence)).name =
                    fmt::format("{}, at {}°", labels_[i], incidence);
            }
            data_["spectra"].push_back(save(plot, "spectrum-" + stem_of(i)));
        }
    }

    const ReportRequest& request_;
    Console& console_;
    Sweep sweep_;
    std::vector<workbench::Subject> given_;
    std::vector<std::string> labels_;
    std::vector<Picture> balls_;
    /// The spectral subjects give the warnings, where those in RGB would complain of dispersion.
    Diagnostics unheard_{[](const std::string&) {}};
    std::deque<LoadedBsdf> subjects_;
    std::vector<std::unique_ptr<LoadedBsdf>> spectral_subjects_;
    /// Holds them all, to name the plugins among them.
    SceneDescription all_;
    json data_;
};

}  // namespace

std::vector<std::string> workbench::labels_of(std::span<const Subject> subjects, std::vector<std::string> given) {
    if (given.size() > subjects.size())
        throw InputError({"--label"}, fmt::format("there are {} labels for {} BSDFs", given.size(), subjects.size()));
    for (const Subject& subject : subjects.subspan(given.size())) {
        const Node& node = *subject.description.root;
        const Property* file = node.find("filename");
        std::string name = subject.name;
        if (file != nullptr && !file->array) {
            name = std::filesystem::path(to_text(file->value)).stem().string();
        } else if (subject.has_spec && !subject.is_model) {
            name = node.id.empty() ? std::filesystem::path(name).stem().string() : node.id;
        }
        std::string label = name;
        for (int repeat = 2; std::ranges::count(given, label) > 0; ++repeat)
            label = fmt::format("{} ({})", name, repeat);
        given.push_back(label);
    }
    return given;
}

void write_bsdf_report(const ReportRequest& request, Console& console) {
    std::vector<workbench::Subject> subjects;
    subjects.reserve(request.specs.size() + 1);
    for (const std::string& spec : request.specs)
        subjects.push_back(workbench::Subject::of(spec, console.diagnostics()));
    if (!request.target.empty()) subjects.push_back(workbench::Subject::of(request.target, console.diagnostics()));
    write_bsdf_report(request, std::move(subjects), console);
}

void write_bsdf_report(const ReportRequest& request, std::vector<workbench::Subject> subjects, Console& console) {
    Reporter(request, std::move(subjects), console).write();
}

}  // namespace nacre
