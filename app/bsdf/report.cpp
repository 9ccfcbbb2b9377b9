#include "app/bsdf/report.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <deque>

#include "app/bsdf/check/check.h"
#include "app/bsdf/figures.h"
#include "app/bsdf/loaded_bsdf.h"
#include "app/bsdf/scaffold.h"
#include "app/job/loaded_scene.h"
#include "app/plugins.h"
#include "app/report/markup.h"
#include "core/text/words.h"
#include "integrators/renderer.h"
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

/// A phase function is shown in a ball of fog.
void dress(Node& ball, const NodePtr& material) {
    ball.children.clear();
    if (material->kind == Material::kind) return ball.children.push_back({"", material, {}});
    ball.add("bsdf", "null");
    Node& fog = ball.add("medium", "homogeneous", "interior");
    fog.set("sigma_t", 2.0, {});
    fog.set("albedo", 0.95, {});
    fog.children.push_back({"", material, {}});
}

class Reporter {
public:
    Reporter(const ReportRequest& request, Console& console)
        : request_(request), console_(console), sweep_(sweep_from(request.sweep)) {
        for (const std::string& spec : request.specs) {
            const SceneDescription description = describe_bsdf_or_phase(spec, console.diagnostics());
            spectral_subjects_.push_back(load_spectral_bsdf(description, console.diagnostics()));
            subjects_.emplace_back(description, unheard_);
            all_.root->children.push_back({"", description.root, {}});
            for (const double value : takes_sweep(*description.root) ? sweep_.values : std::vector<double>{})
                LoadedBsdf(swept(description, value), console.diagnostics(), Builder::Purpose::evaluation, true).bsdf();
        }
        if (!sweep_.key.empty() &&
            std::ranges::none_of(subjects_, [&](const LoadedBsdf& one) { return takes_sweep(one.node()); }))
            throw InputError({"--sweep"}, "none of these BSDFs has a parameter '" + sweep_.key + "'");
    }

    void write() {
        make_folder(request_.folder);
        // It is never committed, so it replaces nothing and does not stay.
        PendingFile studio(request_.folder / "studio.xml");
        studio.write(0, material_ball_scene("diffuse"));
        studio_ = studio.temporary();
        blame_plugins(all_, [&] {
            for (size_t i = 0; i < subjects_.size(); ++i) describe(i);
            for (const int incidence : incidences) plot_lobes(incidence);
            plot_overviews();
            plot_spectra();
        });
        write_file(request_.folder / "index.html",
                   page_with_data(page, data_.dump(-1, ' ', false, json::error_handler_t::replace)));
    }

private:
    bool takes_sweep(const Node& node) const {
        return std::ranges::count(find_plugin(node.kind, node.type).parameters(), sweep_.key, &ParameterSummary::name) >
               0;
    }

    SceneDescription swept(const SceneDescription& description, double value) const {
        SceneDescription changed{std::make_shared<Node>(*description.root), description.folders};
        changed.root->set(sweep_.key, value, {"--sweep"});
        return changed;
    }

    std::string stem_of(size_t i) const { return fmt::format("{}-{}", i + 1, file_name_of(subjects_[i].node().type)); }

    template <class Figure>
    std::string save(const Figure& figure, const std::string& stem) const {
        std::string svg = figure.svg();
        write_file(request_.folder / (stem + ".svg"), svg);
        write_file(request_.folder / (stem + ".csv"), figure.csv());
        return svg;
    }

    json ball(const SceneDescription& material, const std::string& caption, const std::string& size,
              const std::string& stem) const {
        SceneDescription scene = read_description({.file = studio_}, console_.diagnostics());
        scene.folders = material.folders;
        for (const NodePtr& shape : scene.root->children_of_kind("shape")) {
            if (shape->id == "ball") dress(*shape, material.root);
        }
        const bool disperses =
            LoadedBsdf(material, console_.diagnostics(), Builder::Purpose::evaluation, true).material().disperses();
        const LoadedScene loaded(scene, {.size = size, .spectral = request_.spectral || disperses},
                                 console_.diagnostics());
        const FilmState film = render(loaded.scene(), loaded.integrator(), {.samples = request_.samples});
        if (film.invalid_samples() > 0)
            console_.warn(
                fmt::format("{}: {} samples of its ball were NaN or infinite", caption, film.invalid_samples()));
        const std::filesystem::path file = request_.folder / (stem + ".png");
        write_image(file, film.picture());
        return {{"caption", caption}, {"png", to_base64(MappedFile(file, MappedFile::Role::own).bytes())}};
    }

    void describe(size_t i) {
        const std::string& spec = request_.specs[i];
        const SceneDescription& description = subjects_[i].description();
        console_.note("checking and rendering " + spec);
        const auto [evaluate, sample] = time_calls(subjects_[i].bsdf());
        const CheckResult checks = check_bsdf(spec, {}, console_.diagnostics());
        if (!checks.holds()) console_.warn(spec + " fails a check, which the page shows");
        json entry{{"name", spec},
                   {"evaluate_ns", evaluate},
                   {"sample_ns", sample},
                   {"has_delta", has(subjects_[i].bsdf().lobes(), Lobe::delta)},
                   {"check", json::parse(checks_json({&checks, 1}))["bsdfs"][0]},
                   {"ball", ball(description, spec, "280x280", "ball-" + stem_of(i))},
                   {"strip", json::array()}};
        for (size_t step = 0; step < sweep_.values.size() && takes_sweep(subjects_[i].node()); ++step) {
            const double value = sweep_.values[step];
            entry["strip"].push_back(ball(swept(description, value), fmt::format("{} = {:.3g}", sweep_.key, value),
                                          "180x180", fmt::format("sweep-{}-{}", stem_of(i), step)));
        }
        data_["bsdfs"].push_back(entry);
    }

    /// On one scale, so that they can be compared.
    json save_maps(std::vector<std::pair<HeatMap, std::string>> maps) const {
        float largest = 1e-6f;
        for (const auto& [map, stem] : maps) {
            for (const float value : map.values) largest = value > largest && value < infinity ? value : largest;
        }
        json svgs = json::array();
        for (auto& [map, stem] : maps) {
            map.brightest = std::pow(10, std::ceil(std::log10(largest)));
            svgs.push_back(save(map, stem));
        }
        return svgs;
    }

    void plot_lobes(int incidence) {
        Plot polar{"the viewer's angle", "f cos", Plot::Axes::polar};
        Plot histogram{"the sample's angle from the normal", "samples a degree"};
        std::vector<std::pair<HeatMap, std::string>> maps;
        for (size_t i = 0; i < subjects_.size(); ++i) {
            const Bsdf& bsdf = subjects_[i].bsdf();
            const std::string& name = request_.specs[i];
            const media::PhaseFunction* phase = subjects_[i].phase();
            polar.curves
                .emplace_back(phase != nullptr ? lobe_in_plane(*phase, incidence) : lobe_in_plane(bsdf, incidence))
                .name = name;
            for (Plot::Curve curve : samples_and_pdf(bsdf, incidence)) {
                curve.name = name + (curve.dashed ? ", pdf" : ", sampled");
                curve.colour = static_cast<int>(i);
                histogram.curves.push_back(curve);
            }
            if (phase != nullptr) continue;
            for (const bool transmitted : {false, true}) {
                if (transmitted && !has(bsdf.lobes(), Lobe::diffuse_transmission | Lobe::glossy_transmission)) continue;
                const std::string stem =
                    fmt::format("{}-{}-{}", transmitted ? "transmitted" : "hemisphere", stem_of(i), incidence);
                maps.emplace_back(lobe_from_above(bsdf, incidence, transmitted), stem).first.title =
                    name + (transmitted ? ", transmitted" : "");
            }
        }
        data_["angles"].push_back(
            {{"incidence", incidence},
             {"plots",
              {save(polar, fmt::format("polar-{}", incidence)), save(histogram, fmt::format("samples-{}", incidence))}},
             {"maps", save_maps(maps)}});
    }

    void plot_overviews() {
        Plot albedo{"the angle of incidence", "albedo"};
        std::vector<std::pair<HeatMap, std::string>> slices;
        for (size_t i = 0; i < subjects_.size(); ++i) {
            albedo.curves.emplace_back(albedo_by_angle(subjects_[i].bsdf())).name = request_.specs[i];
            if (subjects_[i].phase() != nullptr) continue;
            slices.emplace_back(half_difference_slice(subjects_[i].bsdf()), "slice-" + stem_of(i)).first.title =
                request_.specs[i];
        }
        data_["albedo"] = save(albedo, "albedo");
        data_["slices"] = save_maps(slices);
    }

    void plot_spectra() {
        data_["spectra"] = json::array();
        for (size_t i = 0; i < subjects_.size(); ++i) {
            if (subjects_[i].phase() != nullptr) continue;
            Plot plot{"the wavelength in nm", "reflectance"};
            for (const int incidence : {0, 30, 45, 60, 75}) {
                plot.curves.emplace_back(reflectance_by_wavelength(spectral_subjects_[i]->material(), incidence)).name =
                    fmt::format("{}, at {}°", request_.specs[i], incidence);
            }
            data_["spectra"].push_back(save(plot, "spectrum-" + stem_of(i)));
        }
    }

    const ReportRequest& request_;
    Console& console_;
    Sweep sweep_;
    std::filesystem::path studio_;
    /// The spectral subjects give the warnings, where those in RGB would complain of dispersion.
    Diagnostics unheard_{[](const std::string&) {}};
    std::deque<LoadedBsdf> subjects_;
    std::vector<std::unique_ptr<LoadedBsdf>> spectral_subjects_;
    /// Holds them all, to name the plugins among them.
    SceneDescription all_;
    json data_;
};

}  // namespace

void write_bsdf_report(const ReportRequest& request, Console& console) { Reporter(request, console).write(); }

}  // namespace nacre
