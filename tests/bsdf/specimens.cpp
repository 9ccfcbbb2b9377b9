#include "tests/bsdf/specimens.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "core/text/words.h"
#include "tests/support/folder.h"
#include "tests/support/measured_files.h"

namespace nacre::test {
namespace {

/// What a model may hold. Stacks have the first on top.
const std::vector<std::vector<std::string>> contents{{"diffuse:reflectance=0.9", "ggx:alpha=0.4"},
                                                     {"ggx:alpha=0.3:eta=1.4:k=2", "mirror"},
                                                     {"roughdielectric:alpha=0.4", "diffuse:reflectance=0.8"},
                                                     {"dielectric", "roughdielectric:alpha=0.5:int_ior=1.2"}};

const std::vector<std::string>& measured_files() {
    static const Folder folder;
    static const std::vector<std::string> files{folder.write("a.bsdf", rgl_of_constants()),
                                                folder.write("a.xml", klems_of_counts()),
                                                folder.write("a.binary", merl_of_indices())};
    return files;
}

bool is_numeric(const ParameterSummary& parameter) {
    return parameter.type.starts_with("number") || parameter.type == "colour";
}

/// The model with what it cannot do without. `variety` picks its contents and its file.
NodePtr plain(const Plugin& plugin, size_t variety) {
    NodePtr node = bsdf_node(std::string(plugin.name));
    for (const ParameterSummary& parameter : plugin.parameters()) {
        if (parameter.name == "bsdf") {
            const size_t most =
                parameter.range.lowest == 0 ? variety % 2 : static_cast<size_t>(std::min(parameter.range.highest, 2.0));
            for (size_t i = 0; i < most; ++i)
                node->children.push_back({"", bsdf_node(contents[variety % contents.size()][i]), {}});
        } else if (parameter.name == "texture") {
            node->add("texture", "checkerboard");
        } else if (parameter.name == "weights") {
            node->set(parameter.name, Untyped{"0.3,0.7"}, {});
        } else if (parameter.name == "filename") {
            node->set(parameter.name, measured_files()[variety % measured_files().size()], {});
        } else if (parameter.required) {
            node->set(parameter.name, Untyped{is_numeric(parameter) ? "0.4" : "0.6,0.4,0.9"}, {});
        }
    }
    return node;
}

/// Sets half of the parameters: numbers by `number`, and switches at random.
void vary(Node& node, const Plugin& plugin, Rng& rng, const std::function<double(const ParameterSummary&)>& number) {
    for (const ParameterSummary& parameter : plugin.parameters()) {
        if (rng.uniform() < 0.5f) continue;
        const std::vector<std::string_view> choices =
            split(parameter.type == "boolean" ? "false|true" : std::string_view(parameter.type), "|");
        if (choices.size() > 1)
            node.set(parameter.name, Untyped{std::string(choices[rng.bits() % choices.size()])}, {});
        if (is_numeric(parameter)) node.set(parameter.name, number(parameter), {});
    }
}

/// Returns whether the model accepts these settings: some exclude each other.
bool offer(const NodePtr& node, const Plugin& plugin, const SpecimenVisitor& visit) {
    std::optional<TestBsdf> bsdf;
    try {
        bsdf.emplace(node);
    } catch (const InputError&) {
        return false;
    }
    std::string specimen = node->type;
    for (const Property& property : node->properties) specimen += ":" + property.name + "=" + to_text(property.value);
    for (const Child& child : node->children) specimen += " " + child.node->where.file;
    CAPTURE(specimen);
    visit(*bsdf, plugin.traits);
    return true;
}

/// Infinite ranges end here.
double end_of(const Range& range, bool is_upper) {
    return std::clamp(is_upper ? range.highest : range.lowest, -1e6, 1e6);
}

}  // namespace

void for_each_ordinary_specimen(const SpecimenVisitor& visit) {
    for (const Plugin* plugin : plugins_of_kind(Material::kind)) {
        Rng rng(3);
        const auto near_default = [&](const ParameterSummary& parameter) {
            const double given = to_number(parameter.default_text).value_or(0.3);
            const double number =
                given != 0 ? given * (0.8 + 2 * rng.uniform()) : rng.uniform() * std::min(parameter.range.highest, 3.0);
            return std::clamp(number, parameter.range.lowest, parameter.range.highest);
        };
        int accepted = 0;
        for (size_t variety = 0; variety < 2 * contents.size(); ++variety) {
            const NodePtr node = plain(*plugin, variety);
            if (variety > 0) vary(*node, *plugin, rng, near_default);
            accepted += offer(node, *plugin, visit) ? 1 : 0;
        }
        CAPTURE(plugin->name);
        CHECK(accepted >= 3);
    }
}

void for_each_extreme_specimen(const SpecimenVisitor& visit) {
    for (const Plugin* plugin : plugins_of_kind(Material::kind)) {
        CAPTURE(plugin->name);
        for (const ParameterSummary& parameter : plugin->parameters()) {
            if (!is_numeric(parameter)) continue;
            for (const bool is_upper : {false, true}) {
                const NodePtr node = plain(*plugin, 1);
                node->set(parameter.name, end_of(parameter.range, is_upper), {});
                offer(node, *plugin, visit);
            }
        }
        Rng rng(4);
        int accepted = 0;
        for (size_t variety = 0; variety < 24; ++variety) {
            const NodePtr node = plain(*plugin, variety);
            if (node->find("filename") != nullptr && variety >= measured_files().size()) break;
            vary(*node, *plugin, rng,
                 [&](const ParameterSummary& parameter) { return end_of(parameter.range, rng.uniform() < 0.5f); });
            accepted += offer(node, *plugin, visit) ? 1 : 0;
        }
        CHECK(accepted >= 3);
    }
}

}  // namespace nacre::test
