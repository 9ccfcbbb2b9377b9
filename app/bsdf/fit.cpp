#include "app/bsdf/fit.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/bsdf/fit/search.h"
#include "app/job/scene_options.h"
#include "app/plugins.h"
#include "core/text/words.h"
#include "io/mitsuba/writer.h"

namespace nacre::fitting {
namespace {

using workbench::NestedParameter;

/// A loss below this counts as none.
constexpr double exact = 1e-4;

/// Chooses the unknowns, and judges the result.
class Fitter {
public:
    Fitter(const FitRequest& request, const SceneDescription& model, const Measurements& measurements)
        : request_(request),
          measurements_(measurements),
          model_{model.root->deep_copy(), model.folders},
          parameters_(workbench::numeric_parameters_of(model_.root)) {
        if (request.diffuse) add_diffuse();
        parts_ = workbench::parts_of(model_.root);
    }

    Fit run() {
        const Candidate start = first_candidate();
        Search search(request_, model_, measurements_, start);
        Candidate best = start;
        if (!request_.only_scores) {
            best = search.explore({start});
            if (request_.free.empty()) best = extended(best, search);
            best = rounded(search.refine(best));
        }
        // A stochastic model is slow to score, so its start is scored only where the user has chosen it.
        const bool has_start = !request_.free.empty() || !request_.start.empty();
        if (has_start && search.score(start, Measurements::full) < search.score(best, Measurements::full)) best = start;

        const auto loaded = search.load(best);
        const auto residual = [&](FitRequest::Loss kind) {
            return std::sqrt(sum_of_squares(measurements_.residuals(loaded->bsdf(), kind, Measurements::full)));
        };
        Fit fit{loaded->description().root, residual(FitRequest::Loss::log), residual(FitRequest::Loss::cosine),
                request_.loss};
        if (fit.cosine_residual == unbounded)
            throw InputError(
                parts_[first_own_part()]->where,
                parts_[first_own_part()]->label() + " is NaN or infinite somewhere; nacre bsdf check tells where");
        for (const Unknown& unknown : best.unknowns) fit.parameters.push_back({unknown.name(), unknown.value()});
        fit.evaluations = search.evaluations();
        fit.was_ended_by_budget = search.was_cut_short();
        if (!request_.only_scores) fit.warnings = doubts(best, search, fit.log_residual < 10 * exact);
        return fit;
    }

private:
    /// The sum and its Lambert lobe come before the model's own parts.
    size_t first_own_part() const { return request_.diffuse ? parameters_[0].part + 1 : 0; }

    void add_diffuse() {
        const NodePtr sum = make_node("bsdf", "composite");
        sum->set("weights", std::string("1, 1"), {});
        sum->add("bsdf", "diffuse");
        // The lobe goes inside a twosided, so that the back has it too.
        const bool is_inside = model_.root->type == "twosided" && model_.root->children.size() == 1;
        NodePtr& own = is_inside ? model_.root->children[0].node : model_.root;
        sum->children.push_back({"", own, {}});
        own = sum;
        for (NestedParameter& parameter : parameters_) parameter.part += 2;
        const bool is_taken = workbench::find_parameter(parameters_, "diffuse.reflectance").has_value();
        parameters_.insert(parameters_.begin(),
                           {is_inside ? 2u : 1u,
                            {.name = "reflectance", .type = "colour", .default_text = "0.2", .range = unit_range},
                            {is_taken ? "added.reflectance" : "diffuse.reflectance"}});
    }

    const NestedParameter& named(const std::string& name, const std::string& option) const {
        const auto found = workbench::find_parameter(parameters_, name);
        if (!found) throw InputError({option}, workbench::no_such_parameter(parameters_, name));
        return parameters_[*found];
    }

    Candidate first_candidate() const {
        Candidate first;
        if (request_.diffuse) add(first, parameters_[0]);
        for (const std::string& name : request_.free) add(first, named(name, "--free"));
        for (const std::string& text : request_.start) {
            const auto assignment = split_assignment(text, {"--start"});
            Unknown& unknown = add(first, named(assignment.first, "--start"));
            blame({"--start " + text}, "", [&] { unknown.assign(Untyped{assignment.second}); });
        }
        const auto sets_lobe = [&](const std::string& text) { return trim(text).starts_with(parameters_[0].names[0]); };
        if (request_.only_scores && request_.diffuse && std::ranges::none_of(request_.start, sets_lobe))
            throw InputError({"--score"},
                             "the added lobe needs its colour, as in --start " + parameters_[0].names[0] + "=0.2");
        if (request_.only_scores || !request_.free.empty()) return first;
        for (const NestedParameter& one : parameters_) {
            if (is_open(one) && !refines_another(one) && !is_off(one.summary) && !is_refined(one, first))
                add(first, one);
        }
        return first;
    }

    Unknown& add(Candidate& candidate, const NestedParameter& one) const {
        const auto known = std::ranges::find(candidate.unknowns, one.names[0], &Unknown::name);
        if (known != candidate.unknowns.end()) return *known;
        return candidate.unknowns.emplace_back(one, *parts_[one.part]);
    }

    /// Only the ratio of two indices matters, so the outer one stays.
    bool is_open(const NestedParameter& one) const {
        const Node& node = *parts_[one.part];
        return std::ranges::count(node.children, one.summary.name, &Child::name) == 0 &&
               node.find(one.summary.name) == nullptr && node.find(one.summary.default_text) == nullptr &&
               !one.summary.name.starts_with("ext_");
    }

    /// Tells whether it stands in for another by default, as alpha_u does for alpha.
    bool refines_another(const NestedParameter& one) const {
        return std::ranges::any_of(parameters_, [&](const NestedParameter& other) {
            return other.part == one.part && other.summary.name == one.summary.default_text;
        });
    }

    /// Tells whether it has been replaced by all of those that refine it.
    bool is_refined(const NestedParameter& one, const Candidate& candidate) const {
        bool has_any = false;
        for (const NestedParameter& other : parameters_) {
            if (other.part != one.part || other.summary.default_text != one.summary.name) continue;
            if (candidate.find(other.part, other.summary.name) == nullptr &&
                parts_[one.part]->find(other.summary.name) == nullptr)
                return false;
            has_any = true;
        }
        return has_any;
    }

    /// Frees what is off by default, or what refines another parameter, as far as the model accepts them together.
    Candidate widened(const Candidate& narrow, bool takes_off, bool takes_refining, const Search& search) const {
        Candidate wide = narrow;
        for (const NestedParameter& one : parameters_) {
            if (!is_open(one) || wide.find(one.part, one.summary.name) != nullptr) continue;
            const Candidate before = wide;
            if (takes_off && is_off(one.summary)) {
                add(wide, one);
                if (search.score(wide, Measurements::quick) == unbounded) wide = before;
            } else if (const Unknown* coarse = before.find(one.part, one.summary.default_text);
                       takes_refining && coarse != nullptr) {
                add(wide, one).assign(coarse->value());
            }
        }
        const Candidate all = wide;
        std::erase_if(wide.unknowns, [&](const Unknown& one) { return is_refined(one.parameter, all); });
        return wide;
    }

    /// Widens the fit where that is clearly better, and then drops each new unknown that does nothing.
    Candidate extended(Candidate best, Search& search) const {
        const Candidate narrow = best;
        for (const auto& [off, refining] : {std::pair(false, true), std::pair(true, false), std::pair(true, true)}) {
            if (best.sum < sqr(exact) || search.was_cut_short()) break;
            const Candidate wide = widened(best, off, refining, search);
            // The last pair is worth a search only if it is more than either alone.
            const auto size_with = [&](bool a, bool b) { return widened(best, a, b, search).unknowns.size(); };
            if (wide.unknowns.size() == best.unknowns.size() ||
                (off && refining && wide.unknowns.size() == std::max(size_with(true, false), size_with(false, true))))
                continue;
            Candidate as_before = wide;
            for (Unknown& one : as_before.unknowns) {
                if (is_off(one.parameter.summary) &&
                    best.find(one.parameter.part, one.parameter.summary.name) == nullptr)
                    std::ranges::fill(one.values, std::max(one.range().lowest, 0.0));
            }
            const Candidate better = search.explore(off ? std::vector{wide, as_before} : std::vector{wide});
            if (better.sum < sqr(0.9) * best.sum) best = better;
        }
        for (size_t i = best.unknowns.size(); i-- > 0;) {
            const NestedParameter& one = best.unknowns[i].parameter;
            if (!is_off(one.summary) || narrow.find(one.part, one.summary.name) != nullptr) continue;
            Candidate without = best;
            without.unknowns.erase(without.unknowns.begin() + static_cast<ptrdiff_t>(i));
            if (search.score(without, Measurements::quick) < 1.002 * best.sum + sqr(exact / 10)) best = without;
        }
        return best;
    }

    static Candidate rounded(Candidate candidate) {
        for (Unknown& unknown : candidate.unknowns) {
            for (double& value : unknown.values)
                value = std::clamp(parse_number(fmt::format("{:.6g}", value)), unknown.range().lowest,
                                   unknown.range().highest);
        }
        return candidate;
    }

    /// A colour that tints a lobe shows what the lobe gives by what is lost without it.
    bool scales_nothing(const Candidate& best, size_t index, const Search& search) const {
        const Unknown& one = best.unknowns[index];
        if (one.values.size() == 1 || is_off(one.parameter.summary) || one.range().lowest != 0) return false;
        if (one.range().highest > 1) return std::ranges::max(one.values) == 0;
        Candidate black = best;
        black.unknowns[index].assign(0.0);
        const double lost =
            measurements_.light_of(search.load(best)->bsdf()) - measurements_.light_of(search.load(black)->bsdf());
        return std::abs(lost) < 2e-3;
    }

    std::vector<std::string> doubts(const Candidate& best, const Search& search, bool is_exact) const {
        std::vector<std::string> all;
        if (search.was_cut_short())
            all.push_back(fmt::format("the budget of {} evaluations ended the fit; more --evaluations may better it",
                                      request_.evaluations));
        for (size_t i = 0; i < best.unknowns.size(); ++i) {
            const Unknown& one = best.unknowns[i];
            if (scales_nothing(best, i, search)) {
                all.push_back(fmt::format(
                    "the lobe that '{}' scales has vanished, so its other parameters mean nothing", one.name()));
                continue;
            }
            for (const double bound : {one.range().lowest, one.range().highest}) {
                const auto is_there = [&](double value) {
                    return std::abs(one.scaled(value) - one.scaled(bound)) < 1e-4;
                };
                if (is_exact || (bound == 0 && is_off(one.parameter.summary)) ||
                    std::ranges::none_of(one.values, is_there))
                    continue;
                all.push_back(fmt::format("'{}' ends on its bound of {:g}, so the model may not reach the target",
                                          one.name(), bound));
            }
        }
        return all;
    }

    const FitRequest& request_;
    const Measurements& measurements_;
    SceneDescription model_;
    std::vector<NestedParameter> parameters_;
    std::vector<NodePtr> parts_;
};

}  // namespace
}  // namespace nacre::fitting

namespace nacre {

Fit fit_bsdf(const FitRequest& request, Diagnostics& diagnostics) {
    const SceneDescription model = describe_bsdf(request.model, diagnostics);
    return fit_bsdf(request, model, describe_bsdf(request.target, diagnostics), diagnostics);
}

Fit fit_bsdf(const FitRequest& request, const SceneDescription& model, const SceneDescription& target,
             Diagnostics& diagnostics) {
    std::optional<fitting::Measurements> measurements;
    blame_plugins(target, [&] {
        const LoadedBsdf loaded(target, diagnostics);
        if (has(loaded.bsdf().lobes(), Lobe::delta))
            diagnostics.warn(target.root->where, "its mirror or clear lobe is left out");
        measurements.emplace(loaded);
    });
    Fit fit;
    blame_plugins(model, [&] { fit = fitting::Fitter(request, model, *measurements).run(); });
    for (const std::string& warning : fit.warnings) diagnostics.warn({}, warning);
    return fit;
}

std::string Fit::xml() const {
    return fmt::format("{}<!-- residual: log {:.4g}, cosine-weighted {:.4g} -->\n", mitsuba::text_of_element(bsdf),
                       log_residual, cosine_residual);
}

std::string Fit::json() const {
    using Json = nlohmann::ordered_json;
    Json values = Json::object();
    for (const Property& parameter : parameters) {
        const std::vector<double> numbers = parse_numbers(to_text(parameter.value));
        values[parameter.name] = numbers.size() == 1 ? Json(numbers[0]) : Json(numbers);
    }
    const bool is_log = loss == FitRequest::Loss::log;
    const auto has_array = [](const NodePtr& part) {
        return std::ranges::any_of(part->properties,
                                   [](const Property& property) { return property.array != nullptr; });
    };
    const bool is_in_memory = has_array(bsdf) || std::ranges::any_of(descendants(*bsdf), has_array);
    const Json all{{"parameters", values},
                   {"loss", is_log ? log_residual : cosine_residual},
                   {"minimised", is_log ? "log" : "cosine"},
                   {"residuals", {{"log", log_residual}, {"cosine", cosine_residual}}},
                   {"evaluations", evaluations},
                   {"ended_by_budget", was_ended_by_budget},
                   {"warnings", warnings},
                   {"xml", is_in_memory ? Json() : Json(xml())}};
    return all.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace nacre
