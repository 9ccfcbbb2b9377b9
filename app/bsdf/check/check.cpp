#include "app/bsdf/check/check.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <tbb/parallel_for.h>

#include "app/bsdf/check/specimens.h"
#include "app/bsdf/loaded_bsdf.h"
#include "app/job/command_line.h"
#include "app/plugins.h"

namespace nacre {
namespace {

/// A whole has a trait only if all its parts do.
Traits traits_of(const Node& node) {
    Traits traits = find_plugin(node.kind, node.type).traits;
    for (const NodePtr& child : node.children_of_kind(Material::kind)) {
        const Traits part = traits_of(*child);
        traits = {traits.reciprocal && part.reciprocal, traits.conserving && part.conserving,
                  traits.isotropic && part.isotropic,   traits.delta || part.delta,
                  traits.stochastic || part.stochastic, traits.physical && part.physical};
    }
    return traits;
}

/// A material that is the same at all wavelengths has been tested already.
void test_at_wavelengths(const Material& material, const Specimen& specimen, uint64_t seed,
                         std::vector<Finding>& findings) {
    keep_worst(findings, test_wavelengths(material));
    if (material.is_constant() && material.follows_wavelengths()) return;
    Rng rng(~seed);
    const float shortest = std::round(380 + 130 * rng.uniform());
    const spectral::Wavelengths wavelengths{
        {shortest + 260, shortest + 130, shortest}, static_cast<uint8_t>(rng.bits() % 3), true};
    Traits traits = traits_of(*specimen.node);
    // A spectrum that is lifted from a reflectance near 1 may pass it.
    traits.conserving = traits.conserving && material.follows_wavelengths();
    Arena arena;
    for (Finding finding : test_laws(material.typical_at(wavelengths, arena), traits, specimen.depth, rng.bits())) {
        finding.detail += fmt::format(", at {} nm", fmt::join(wavelengths.lengths, ", "));
        // Where a law is broken in RGB too, that says more.
        const auto in_rgb = std::ranges::find(findings, finding.law, &Finding::law);
        if (in_rgb == findings.end() || in_rgb->holds()) keep_worst(findings, finding);
    }
}

std::string text_of(const Vec3& w) { return fmt::format("{:.7g},{:.7g},{:.7g}", w.x + 0, w.y + 0, w.z + 0); }

std::string_view name_of(Law law) { return law_names[static_cast<size_t>(law)].name; }

std::string command_for(const std::string& spec, const SceneDescription& description, uint64_t seed, size_t setting) {
    std::vector<std::string> words{
        "nacre", "bsdf", "check", spec, "--seed", std::to_string(seed), "--setting", std::to_string(setting)};
    for (const auto& [label, plugin] : plugins_used_by(description))
        words.insert(words.end(), {"--plugin", plugin.file.string()});
    return shell_words(words);
}

}  // namespace

CheckResult check_bsdf(const std::string& spec, const CheckOptions& options, Diagnostics& diagnostics) {
    const SceneDescription given = describe_bsdf_or_phase(spec, diagnostics);
    blame(given.root->where, "", [&] { find_plugin(given.root->kind, given.root->type); });
    std::vector<Specimen> specimens(1, {given.root, Depth::all_laws});
    if (!names_a_file(spec)) specimens = specimens_of(*given.root, options.seed);
    if (options.setting >= specimens.size())
        throw InputError({"--setting"}, fmt::format("there are only {}, counted from 0", specimens.size()));

    std::vector<std::vector<Finding>> findings(specimens.size());
    std::vector<std::exception_ptr> refusals(specimens.size());
    const auto test = [&](size_t i) {
        if (options.setting.value_or(i) != i) return;
        try {
            Diagnostics unheard([](const std::string&) {});
            const auto spectral =
                load_spectral_bsdf({specimens[i].node, given.folders}, i == 0 ? diagnostics : unheard);
            const LoadedBsdf loaded({specimens[i].node, given.folders}, unheard);
            const uint64_t seed = Rng((options.seed << 20) + i).bits();
            findings[i] = loaded.phase() != nullptr
                              ? test_phase_laws(loaded.bsdf(), specimens[i].depth, seed)
                              : test_laws(loaded.bsdf(), traits_of(*specimens[i].node), specimens[i].depth, seed);
            if (loaded.phase() == nullptr && findings[i][0].holds())
                test_at_wavelengths(spectral->material(), specimens[i], seed, findings[i]);
        } catch (const InputError&) {
            refusals[i] = std::current_exception();
        }
    };
    blame_plugins(given, [&] { tbb::parallel_for(size_t{0}, specimens.size(), test, tbb::simple_partitioner()); });

    CheckResult result{spec};
    std::vector<Finding> worst;
    std::map<Law, size_t> where;
    for (size_t i = 0; i < specimens.size(); ++i) {
        result.settings += findings[i].empty() ? 0 : 1;
        for (const Finding& finding : findings[i]) {
            if (keep_worst(worst, finding)) where[finding.law] = i;
        }
    }
    // Settings that the sweep made up may be refused, but not the user's own.
    const size_t own = options.setting.value_or(0);
    if (refusals[own] && (result.settings == 0 || specimens[own].node->children.size() == given.root->children.size()))
        std::rethrow_exception(refusals[own]);
    for (const Finding& finding : worst) {
        const size_t i = where[finding.law];
        result.entries.push_back({finding, spec_of(*specimens[i].node), command_for(spec, given, options.seed, i)});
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
        const auto file = std::ranges::find_if(
            parameters, [](const ParameterSummary& one) { return one.required && one.type == "string"; });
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
    std::string text = fmt::format("{}  {}: {} laws at {} setting{}\n", holds() ? "ok  " : "FAIL", spec, entries.size(),
                                   settings, settings == 1 ? "" : "s");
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
        text += fmt::format("          to repeat: {}\n", command);
    }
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
                              {"repeat", command}});
            }
            checks.push_back(check);
        }
        all.push_back(
            {{"bsdf", result.spec}, {"passed", result.holds()}, {"settings", result.settings}, {"checks", checks}});
        if (!result.skipped.empty()) all.back()["skipped"] = result.skipped;
    }
    const json report{{"passed", std::ranges::all_of(results, &CheckResult::holds)}, {"bsdfs", all}};
    return report.dump(2, ' ', false, json::error_handler_t::replace) + "\n";
}

}  // namespace nacre
