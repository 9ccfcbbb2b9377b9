#include "app/bsdf/fit.h"

#include <fmt/format.h>
#include <nlopt.h>

#include "app/bsdf/check/specimens.h"
#include "app/bsdf/directions.h"
#include "app/plugins.h"
#include "core/text/words.h"
#include "io/mitsuba/writer.h"

namespace nacre {
namespace {

/// The target at pairs of directions, half of them drawn from its own lobes so that no highlight is missed.
class Measurements {
public:
    explicit Measurements(const LoadedBsdf& loaded) {
        // Measured data is unreliable nearer to the horizon than 80 degrees (Ngan et al. 2005).
        constexpr float lowest_cosine = 0.17f;
        const Bsdf& target = loaded.bsdf();
        const bool transmits = has(target.lobes(), Lobe::diffuse_transmission | Lobe::glossy_transmission);
        Rng rng(0);
        for (int i = 0; i < 3000; ++i) {
            const Vec3 wo = direction_at(75 * std::sqrt(rng.uniform()), rng.uniform());
            const Vec3 even = sample_cosine_hemisphere(rng.uniform_2d());
            const auto sample = i % 2 == 0 ? target.sample(wo, random_for(rng), {.rng = &rng})
                                           : BsdfSample{transmits && i % 4 == 1 ? -even : even};
            if (!sample || sample->is_delta() || std::abs(sample->wi.z) < lowest_cosine) continue;
            const float cosine = std::abs(sample->wi.z);
            const Spectrum value = mean_value(target, wo, sample->wi, 512, i) * cosine;
            if (!value.is_finite())
                throw InputError(loaded.node().where,
                                 loaded.node().label() + " is NaN or infinite somewhere; nacre bsdf check tells where");
            const float weight =
                1 / (target.evaluate(wo, sample->wi, {.rng = &rng}).pdf + cosine * inv_pi / (transmits ? 2.f : 1.f));
            points_.push_back({wo, sample->wi, value, weight});
            norm_ += weight * sqr(value).mean();
        }
        if (!(norm_ > 0)) throw InputError(loaded.node().where, "it has no diffuse or glossy lobe to fit to");
    }

    /// The square of a residual.
    double loss(const Bsdf& model, FitRequest::Loss kind) const {
        constexpr float dark = 0.01f;
        double sum = 0;
        for (const auto& [wo, wi, expected, weight] : points_) {
            const Spectrum value = mean_value(model, wo, wi, 4) * std::abs(wi.z);
            sum +=
                kind == FitRequest::Loss::cosine
                    ? weight * sqr(value - expected).mean()
                    : sqr(((value + dark) / (expected + dark)).map([](float ratio) { return std::log(ratio); })).mean();
        }
        return sum / (kind == FitRequest::Loss::cosine ? norm_ : static_cast<double>(points_.size()));
    }

private:
    struct Point {
        Vec3 wo;
        Vec3 wi;
        /// f cos.
        Spectrum value;
        /// The solid angle that it stands for.
        float weight;
    };

    std::vector<Point> points_;
    double norm_ = 0;
};

/// A parameter under fit. The optimiser sees asinh(value / knee), so it moves large values by factors.
struct Unknown {
    ParameterSummary parameter;
    std::vector<double> values;
    bool is_of_diffuse = false;

    double knee() const { return parameter.range.lowest > 0 ? std::max(parameter.range.lowest, 1e-3) : 0.3; }
    double scaled(double value) const { return std::asinh(std::clamp(value, -1e7, 1e7) / knee()); }
    double unscaled(double x) const {
        return std::clamp(std::sinh(x) * knee(), parameter.range.lowest, parameter.range.highest);
    }
};

struct Candidate {
    std::vector<Unknown> unknowns;
    double loss = unbounded;

    const Unknown* find(const std::string& name) const {
        const auto found = std::ranges::find_if(
            unknowns, [&](const Unknown& one) { return !one.is_of_diffuse && one.parameter.name == name; });
        return found == unknowns.end() ? nullptr : &*found;
    }
};

class Fitter {
public:
    Fitter(const FitRequest& request, const SceneDescription& model, const Measurements& measurements)
        : request_(request), model_(model), measurements_(measurements) {
        parameters_ =
            blame(model.root->where, "", [&] { return find_plugin(Material::kind, model.root->type).parameters(); });
        std::erase_if(parameters_, [](const ParameterSummary& parameter) { return !is_numeric(parameter); });
    }

    Fit run() {
        Candidate best;
        if (request_.diffuse)
            best.unknowns.push_back({{.name = "reflectance", .range = unit_range}, {0.2, 0.2, 0.2}, true});
        for (const std::string& name : request_.free) {
            std::vector<std::string_view> names(parameters_.size());
            std::ranges::transform(parameters_, names.begin(), &ParameterSummary::name);
            if (std::ranges::count(names, name) == 0)
                throw InputError({"--free"}, fmt::format("{} has no number or colour '{}'; {}", model_.root->label(),
                                                         name, suggest(name, names)));
        }
        if (!request_.free.empty()) {
            best = with(best,
                        [&](const ParameterSummary& one) { return std::ranges::count(request_.free, one.name) > 0; });
        } else {
            best = with(best,
                        [&](const ParameterSummary& one) { return is_open(one) && !stands_in(one) && !is_off(one); });
        }
        // Reports what is wrong with the model as it is given.
        score(best, request_.loss);
        best = optimised(best);
        if (request_.free.empty()) best = extended(best);
        if (best.unknowns.empty()) throw InputError(model_.root->where, "it has no parameter left to fit");
        if (!(best.loss < 1e30))
            throw InputError(model_.root->where,
                             model_.root->label() + " is NaN or infinite somewhere; nacre bsdf check tells where");
        for (Unknown& unknown : best.unknowns) {
            for (double& value : unknown.values)
                value = std::clamp(parse_number(fmt::format("{:.5g}", value)), unknown.parameter.range.lowest,
                                   unknown.parameter.range.highest);
        }
        return {node_of(best), std::sqrt(score(best, FitRequest::Loss::log)),
                std::sqrt(score(best, FitRequest::Loss::cosine))};
    }

private:
    bool is_open(const ParameterSummary& one) const {
        const bool is_textured = std::ranges::count(model_.root->children, one.name, &Child::name) > 0;
        return !is_textured && model_.root->find(one.name) == nullptr && model_.root->find(one.default_text) == nullptr;
    }

    /// Tells whether one parameter refines another, as alpha_u refines alpha.
    bool stands_in(const ParameterSummary& one) const {
        return std::ranges::count(parameters_, one.default_text, &ParameterSummary::name) > 0;
    }

    /// Tells whether the default turns something off, as 0 does the Fresnel term.
    static bool is_off(const ParameterSummary& one) { return one.default_text == "0" || one.default_text.empty(); }

    /// Adds what is off by default, and what refines another parameter, if that is clearly better.
    Candidate extended(Candidate best) const {
        for (const auto& [off, refining] : {std::pair(true, false), std::pair(false, true), std::pair(true, true)}) {
            constexpr double exact = 1e-9;
            const Candidate wider =
                with(best, [&, takes_off = off, takes_refining = refining](const ParameterSummary& one) {
                    return is_open(one) && ((takes_off && is_off(one)) || (takes_refining && stands_in(one)));
                });
            if (best.loss < exact || wider.unknowns.size() == best.unknowns.size()) continue;
            if (const Candidate better = optimised(wider); better.loss < sqr(0.9) * best.loss) best = better;
        }
        return best;
    }

    Candidate with(Candidate candidate, const std::function<bool(const ParameterSummary&)>& is_added) const {
        const Candidate before = candidate;
        for (const ParameterSummary& one : parameters_) {
            if (!is_added(one) || before.find(one.name) != nullptr) continue;
            const double usual =
                is_off(one) ? (one.range.highest > 1 ? 1.5 : 0.3) : to_number(one.default_text).value_or(0.3);
            std::vector<double> values(one.type == "colour" ? Spectrum::channels : 1,
                                       std::clamp(usual, one.range.lowest, one.range.highest));
            if (const Unknown* coarse = before.find(one.default_text)) values.assign(values.size(), coarse->values[0]);
            candidate.unknowns.push_back({one, values});
            std::erase_if(candidate.unknowns, [&](const Unknown& other) {
                return !other.is_of_diffuse && other.parameter.name == one.default_text;
            });
        }
        return candidate;
    }

    NodePtr node_of(const Candidate& candidate) const {
        NodePtr model = std::make_shared<Node>(*model_.root);
        const NodePtr diffuse = make_node("bsdf", "diffuse");
        for (const auto& [parameter, values, is_of_diffuse] : candidate.unknowns) {
            const auto channel = [&, numbers = &values](int c) { return static_cast<float>((*numbers)[c]); };
            (is_of_diffuse ? diffuse : model)
                ->set(parameter.name, values.size() == 1 ? Value(values[0]) : Value(Spectrum::generate(channel)), {});
        }
        if (!request_.diffuse) return model;
        NodePtr sum = make_node("bsdf", "composite");
        sum->set("weights", std::string("1, 1"), {});
        sum->children = {{"", diffuse, {}}, {"", model, {}}};
        return sum;
    }

    double score(const Candidate& candidate, FitRequest::Loss kind) const {
        Diagnostics unheard([](const std::string&) {});
        return measurements_.loss(
            LoadedBsdf({node_of(candidate), model_.folders}, unheard, Builder::Purpose::evaluation).bsdf(), kind);
    }

    /// Powell's BOBYQA, started again from where it ends, with ever shorter steps.
    Candidate optimised(const Candidate& start) const {
        struct Search {
            const Fitter& fitter;
            Candidate best;
            std::exception_ptr failure;
            nlopt_opt optimiser;
        };
        const nlopt_func objective = [](unsigned, const double* x, double*, void* data) {
            auto& [fitter, best, failure, optimiser] = *static_cast<Search*>(data);
            Candidate trial = best;
            for (Unknown& unknown : trial.unknowns) {
                for (double& value : unknown.values) value = unknown.unscaled(*x++);
            }
            trial.loss = unbounded;
            try {
                trial.loss = fitter.score(trial, fitter.request_.loss);
            } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a setting that the model refuses fits badly.
            } catch (...) {
                failure = std::current_exception();
                nlopt_force_stop(optimiser);
            }
            if (trial.loss < best.loss) best = trial;
            return trial.loss < 1e3 ? trial.loss : 1e3 + std::log(trial.loss < 1e300 ? trial.loss : 1e300);
        };
        Search search{*this, {start.unknowns}, nullptr, nullptr};
        for (const double step : {0.7, 0.3, 0.05}) {
            std::vector<double> x;
            std::vector<double> lowest;
            std::vector<double> highest;
            std::vector<double> steps;
            for (const Unknown& unknown : search.best.unknowns) {
                for (const double value : unknown.values) {
                    x.push_back(unknown.scaled(value));
                    lowest.push_back(unknown.scaled(unknown.parameter.range.lowest));
                    highest.push_back(unknown.scaled(unknown.parameter.range.highest));
                    steps.push_back(std::min(step, (highest.back() - lowest.back()) / 3));
                }
            }
            if (x.empty()) break;
            const std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> optimiser(
                nlopt_create(x.size() > 1 ? NLOPT_LN_BOBYQA : NLOPT_LN_SBPLX, x.size()), nlopt_destroy);
            search.optimiser = optimiser.get();
            nlopt_set_min_objective(optimiser.get(), objective, &search);
            nlopt_set_lower_bounds(optimiser.get(), lowest.data());
            nlopt_set_upper_bounds(optimiser.get(), highest.data());
            nlopt_set_initial_step(optimiser.get(), steps.data());
            nlopt_set_xtol_abs1(optimiser.get(), 1e-5);
            nlopt_set_maxeval(optimiser.get(), 4000);
            // Only a model that builds large tables meets this.
            nlopt_set_maxtime(optimiser.get(), 2);
            double ignored = 0;
            nlopt_optimize(optimiser.get(), x.data(), &ignored);
            if (search.failure) std::rethrow_exception(search.failure);
        }
        return search.best;
    }

    const FitRequest& request_;
    const SceneDescription& model_;
    const Measurements& measurements_;
    std::vector<ParameterSummary> parameters_;
};

}  // namespace

Fit fit_bsdf(const FitRequest& request, Diagnostics& diagnostics) {
    const SceneDescription model = describe_bsdf(request.model, diagnostics);
    const SceneDescription target = describe_bsdf(request.target, diagnostics);
    std::optional<Measurements> measurements;
    blame_plugins(target, [&] {
        const LoadedBsdf loaded(target, diagnostics);
        if (has(loaded.bsdf().lobes(), Lobe::delta))
            diagnostics.warn(target.root->where, "its mirror or clear lobe is left out");
        measurements.emplace(loaded);
    });
    Fit fit;
    blame_plugins(model, [&] { fit = Fitter(request, model, *measurements).run(); });
    return fit;
}

std::string Fit::xml() const {
    return fmt::format("{}<!-- residual: log {:.4g}, cosine-weighted {:.4g} -->\n", mitsuba::text_of_element(bsdf),
                       log_residual, cosine_residual);
}

}  // namespace nacre
