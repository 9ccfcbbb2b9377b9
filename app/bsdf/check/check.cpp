#include "app/bsdf/check/check.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <tbb/parallel_for.h>

#include "app/bsdf/check/claims.h"
#include "app/bsdf/check/specimens.h"
#include "app/bsdf/directions.h"
#include "app/job/command_line.h"
#include "app/job/signals.h"
#include "app/plugins.h"

namespace nacre {
namespace {

/// A material that is the same at all wavelengths has been tested already.
void test_at_wavelengths(const Material& material, Traits traits, Depth depth, uint64_t seed,
                         std::vector<Finding>& findings) {
    keep_worst(findings, test_wavelengths(material));
    if (material.is_constant() && material.follows_wavelengths()) return;
    Rng rng(~seed);
    const float shortest = std::round(380 + 130 * rng.uniform());
    const spectral::Wavelengths wavelengths{
        {shortest + 260, shortest + 130, shortest}, static_cast<uint8_t>(rng.bits() % 3), true};
    // A spectrum that is lifted from a reflectance near 1 may pass it.
    traits.conserving = traits.conserving && material.follows_wavelengths();
    Arena arena;
    for (Finding finding : test_laws(material.typical_at(wavelengths, arena), traits, depth, rng.bits())) {
        finding.detail += fmt::format(", at {} nm", fmt::join(wavelengths.lengths, ", "));
        // Where a law is broken in RGB too, that says more.
        const auto in_rgb = std::ranges::find(findings, finding.law, &Finding::law);
        if (in_rgb == findings.end() || in_rgb->holds()) keep_worst(findings, finding);
    }
}

std::string text_of(const Vec3& w) { return fmt::format("{:.7g},{:.7g},{:.7g}", w.x + 0, w.y + 0, w.z + 0); }

std::string_view name_of(Law law) { return law_names[static_cast<size_t>(law)].name; }

std::string command_for(const workbench::Subject& subject, const CheckOptions& options, size_t setting) {
    if (!subject.has_spec) {
        std::string call = fmt::format("nacre.check(bsdf, seed={}, setting={}", options.seed, setting);
        for (const std::string& trait : options.traits)
            call +=
                fmt::format(", {}={}", trait.substr(0, trait.find('=')), trait.ends_with("=false") ? "False" : "True");
        return call + ")";
    }
    std::vector<std::string> words{"nacre",     "bsdf",
                                   "check",     subject.name,
                                   "--seed",    std::to_string(options.seed),
                                   "--setting", std::to_string(setting)};
    for (const std::string& trait : options.traits) words.insert(words.end(), {"--trait", trait});
    for (const auto& [label, plugin] : plugins_used_by(subject.description))
        words.insert(words.end(), {"--plugin", plugin.file.string()});
    return shell_words(words);
}

/// What one setting shows.
struct Tested {
    std::vector<Finding> findings;
    Lobe lobes = Lobe::none;
};

Tested test_specimen(const SceneDescription& description, const Traits& traits, Depth depth, uint64_t seed,
                     Diagnostics& diagnostics) {
    Diagnostics unheard([](const std::string&) {});
    const auto spectral = load_spectral_bsdf(description, diagnostics);
    const LoadedBsdf loaded(description, unheard);
    const Lobe lobes = loaded.bsdf().lobes();
    if (loaded.phase() != nullptr) return {test_phase_laws(loaded.bsdf(), depth, seed), lobes};
    // The sweep can make up a setting that is no material at all, and whose values have been capped to fit a float.
    const auto is_absurd = [&](double degrees) {
        return workbench::mean_albedo(loaded.bsdf(), direction_at(degrees, 0.1f), 64, 0).largest() > 1e6f;
    };
    if (depth == Depth::all_laws && std::ranges::any_of(std::array{0., 45., 85.}, is_absurd))
        depth = Depth::finite_and_energy;
    std::vector<Finding> findings = test_laws(loaded.bsdf(), traits, depth, seed);
    if (!findings[0].holds()) return {findings, lobes};
    test_at_wavelengths(spectral->material(), traits, depth == Depth::closely ? Depth::all_laws : depth, seed,
                        findings);
    if (traits.lossless && depth != Depth::finite_and_energy) {
        const LoadedBsdf white({workbench::whitened(*description.root), description.folders}, unheard);
        keep_worst(findings, test_lossless(white.bsdf(), seed));
    }
    return {findings, lobes};
}

}  // namespace

CheckResult check_bsdf(const std::string& spec, const CheckOptions& options, Diagnostics& diagnostics) {
    return check_bsdf(workbench::Subject::of(spec, diagnostics), options, diagnostics);
}

CheckResult check_bsdf(const workbench::Subject& subject, const CheckOptions& options, Diagnostics& diagnostics) {
    const SceneDescription& given = subject.description;
    blame(given.root->where, "", [&] { find_plugin(given.root->kind, given.root->type); });
    std::vector<Specimen> specimens(1, {given.root, Depth::closely});
    if (subject.is_model) specimens = specimens_of(*given.root, options.seed);
    if (options.setting >= specimens.size())
        throw InputError({"--setting"}, fmt::format("there are only {}, counted from 0", specimens.size()));

    std::vector<Tested> tested(specimens.size());
    std::vector<std::exception_ptr> refusals(specimens.size());
    const auto test = [&](size_t i) {
        if (options.setting.value_or(i) != i) return;
        signals::throw_if_stopped();
        try {
            Diagnostics unheard([](const std::string&) {});
            const auto& [node, depth] = specimens[i];
            tested[i] = test_specimen({node, given.folders}, workbench::traits_of(*node, options.traits), depth,
                                      Rng((options.seed << 20) + i).bits(), i == 0 ? diagnostics : unheard);
        } catch (const InputError&) {
            refusals[i] = std::current_exception();
        }
    };
    blame_plugins(given, [&] { tbb::parallel_for(size_t{0}, specimens.size(), test, tbb::simple_partitioner()); });

    CheckResult result{subject.name};
    std::vector<Finding> worst;
    std::map<Law, size_t> where;
    for (size_t i = 0; i < specimens.size(); ++i) {
        result.settings += tested[i].findings.empty() ? 0 : 1;
        for (const Finding& finding : tested[i].findings) {
            if (keep_worst(worst, finding)) where[finding.law] = i;
        }
    }
    // Settings that the sweep made up may be refused, but not the user's own.
    const size_t own = options.setting.value_or(0);
    if (refusals[own] && (result.settings == 0 || specimens[own].node->children.size() == given.root->children.size()))
        std::rethrow_exception(refusals[own]);
    for (const Finding& finding : worst) {
        const size_t i = where[finding.law];
        result.entries.push_back({finding, spec_of(*specimens[i].node), command_for(subject, options, i)});
    }
    const size_t shown = tested[own].findings.empty() ? where[Law::finite] : own;
    const Node& node = *specimens[shown].node;
    for (size_t i = 0; i < law_names.size(); ++i) {
        const auto law = static_cast<Law>(i);
        if (where.contains(law)) continue;
        result.skipped_laws.emplace_back(
            law,
            tested[shown].findings[0].holds()
                ? workbench::reason_to_skip(law, node, workbench::traits_of(node, options.traits), tested[shown].lobes)
                : "it is not finite");
    }
    return result;
}

std::vector<CheckResult> check_all_bsdfs(const CheckOptions& options, Diagnostics& diagnostics) {
    std::vector<CheckResult> results;
    std::vector<const Plugin*> plugins = plugins_of_kind(Material::kind);
    std::ranges::copy(plugins_of_kind(media::PhaseFunction::kind), std::back_inserter(plugins));
    for (const Plugin* plugin : plugins) {
        const std::string name(plugin->name);
        const std::vector<ParameterSummary> parameters = plugin->parameters();
        const auto file = std::ranges::find_if(parameters, [](const ParameterSummary& one) {
            return one.required && (one.type == "string" || one.type == "array");
        });
        results.push_back(
            file == parameters.end()
                ? check_bsdf(name, options, diagnostics)
                : CheckResult{.spec = name,
                              .skipped = fmt::format("it needs data: check {}:{}=...", name, file->name)});
    }
    return results;
}

bool CheckResult::holds() const {
    return std::ranges::all_of(entries, [](const Entry& entry) { return entry.finding.holds(); });
}

std::string CheckResult::text(bool brief) const {
    if (!skipped.empty()) return fmt::format("skip  {}: {}\n", spec, skipped);
    std::vector<std::string_view> left_out;
    left_out.reserve(skipped_laws.size());
    for (const auto& [law, reason] : skipped_laws) left_out.push_back(name_of(law));
    std::string text =
        fmt::format("{}  {}: {} laws at {} setting{}{}{}\n", holds() ? "ok  " : "FAIL", spec, entries.size(), settings,
                    settings == 1 ? "" : "s", brief && !left_out.empty() ? "; skipped " : "",
                    fmt::join(std::span(left_out).first(brief ? left_out.size() : 0), ", "));
    for (const auto& [finding, setting, command] : entries) {
        const std::string_view meaning = law_names[static_cast<size_t>(finding.law)].meaning;
        if (finding.holds() && brief) continue;
        if (finding.holds()) {
            const bool has_figure = finding.law == Law::energy || finding.law == Law::variance;
            std::string remark;
            if (has_figure) remark = "; at worst " + finding.detail;
            if (finding.law == Law::wavelengths && finding.severity > 0) remark = "; " + finding.detail;
            text += fmt::format("  ok    {:14} {}{}\n", name_of(finding.law), meaning, remark);
            continue;
        }
        text += fmt::format("  FAIL  {:14} {}\n          at {}, wo {}{}\n", name_of(finding.law), finding.detail,
                            setting, text_of(finding.wo), finding.wi ? ", wi " + text_of(*finding.wi) : "");
        if (!finding.cause.empty()) text += fmt::format("          likely cause: {}\n", finding.cause);
        if (finding.cause.empty())
            text +=
                fmt::format("          usual causes: {}\n", law_names[static_cast<size_t>(finding.law)].usual_causes);
        text += fmt::format("          to repeat: {}\n", command);
    }
    for (const auto& [law, reason] : skipped_laws)
        text += brief ? "" : fmt::format("  skip  {:14} {}\n", name_of(law), reason);
    return text;
}

std::string checks_json(std::span<const CheckResult> results) {
    using json = nlohmann::ordered_json;
    json all = json::array();
    for (const CheckResult& result : results) {
        json checks = json::array();
        for (const auto& [finding, setting, command] : result.entries) {
            json check{{"name", name_of(finding.law)},
                       {"passed", finding.holds()},
                       {"meaning", law_names[static_cast<size_t>(finding.law)].meaning},
                       {"detail", finding.detail}};
            if (!finding.holds()) {
                const auto triple = [](const Vec3& w) { return json{w.x, w.y, w.z}; };
                check.update({{"setting", setting},
                              {"wo", triple(finding.wo)},
                              {"wi", finding.wi ? triple(*finding.wi) : json()},
                              {"cause", finding.cause},
                              {"usual_causes", law_names[static_cast<size_t>(finding.law)].usual_causes},
                              {"repeat", command}});
            }
            checks.push_back(check);
        }
        all.push_back(
            {{"bsdf", result.spec}, {"passed", result.holds()}, {"settings", result.settings}, {"checks", checks}});
        json& laws = all.back()["skipped_laws"] = json::array();
        for (const auto& [law, reason] : result.skipped_laws)
            laws.push_back({{"name", name_of(law)}, {"reason", reason}});
        if (!result.skipped.empty()) all.back()["skipped"] = result.skipped;
    }
    const json report{{"passed", std::ranges::all_of(results, &CheckResult::holds)}, {"bsdfs", all}};
    return report.dump(2, ' ', false, json::error_handler_t::replace) + "\n";
}

}  // namespace nacre
