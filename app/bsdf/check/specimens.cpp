#include "app/bsdf/check/specimens.h"

#include <fmt/format.h>

#include "app/job/scene_options.h"
#include "core/text/words.h"

namespace nacre {
namespace {

/// What a model may hold. Stacks have the first on top.
constexpr std::array<std::array<const char*, 2>, 4> contents{{{"diffuse:reflectance=0.9", "ggx:alpha=0.4"},
                                                              {"ggx:alpha=0.3:eta=1.4:k=2", "mirror"},
                                                              {"roughdielectric:alpha=0.4", "diffuse:reflectance=0.8"},
                                                              {"dielectric", "roughdielectric:alpha=0.5:int_ior=1.2"}}};

/// Infinite ranges end here.
double end_of(const Range& range, bool is_upper) {
    return std::clamp(is_upper ? range.highest : range.lowest, -1e6, 1e6);
}

double default_of(const ParameterSummary& parameter) { return to_number(parameter.default_text).value_or(0.3); }

class Breeder {
public:
    Breeder(const Node& given, uint64_t seed) : given_(given), rng_(seed) {
        free_ = find_plugin(given.kind, given.type).parameters();
        // A parameter that falls back on a given one is given too. Repairing normals breaks the laws by design.
        std::erase_if(free_, [&](const ParameterSummary& parameter) {
            return given.find(parameter.name) != nullptr || given.find(parameter.default_text) != nullptr ||
                   parameter.name == "repair_normals";
        });
    }

    std::vector<Specimen> breed() {
        const bool is_wrapper = !plain(1)->children.empty() && given_.children.empty();
        const bool can_vary = is_wrapper || std::ranges::any_of(free_, is_numeric);
        for (size_t variety = 0; variety < (can_vary ? 2 * contents.size() : 1); ++variety) {
            const NodePtr node = plain(variety);
            if (variety > 0) vary(*node, [&](const ParameterSummary& parameter) { return near_default(parameter); });
            specimens_.push_back({node, variety == 0 ? Depth::closely : Depth::all_laws});
        }
        for (const ParameterSummary& parameter : free_) {
            if (!is_numeric(parameter)) continue;
            for (const bool is_upper : {false, true}) {
                add_with(parameter, towards_end(parameter, is_upper), Depth::all_laws);
                add_with(parameter, end_of(parameter.range, is_upper), Depth::finite_and_energy);
            }
        }
        for (size_t variety = 0; variety < 16 && can_vary; ++variety) {
            const NodePtr node = plain(variety);
            vary(*node,
                 [&](const ParameterSummary& parameter) { return end_of(parameter.range, rng_.uniform() < 0.5f); });
            specimens_.push_back({node, Depth::finite_and_energy});
        }
        add_coloured();
        // An error is often largest where several parameters are far out together.
        for (size_t variety = 0; variety < 4 && std::ranges::count_if(free_, is_numeric) > 1; ++variety) {
            const NodePtr node = plain(variety);
            vary(*node,
                 [&](const ParameterSummary& parameter) { return towards_end(parameter, rng_.uniform() < 0.6f); });
            specimens_.push_back({node, Depth::all_laws});
        }
        return specimens_;
    }

private:
    /// The model with what it cannot do without. `variety` picks its contents.
    NodePtr plain(size_t variety) const {
        NodePtr node = std::make_shared<Node>(given_);
        for (const ParameterSummary& parameter : free_) {
            if (parameter.name == "bsdf" && given_.children.empty()) {
                const size_t most = parameter.range.lowest == 0
                                        ? variety % 2
                                        : static_cast<size_t>(std::min(parameter.range.highest, 2.0));
                for (size_t i = 0; i < most; ++i)
                    node->children.push_back(
                        {"", parse_plugin_spec("bsdf", contents[variety % contents.size()][i], {}), {}});
            } else if (parameter.name == "phase" && given_.children.empty()) {
                for (const char* spec : {"hg:g=0.7", "rayleigh"})
                    node->children.push_back({"", parse_plugin_spec("phase", spec, {}), {}});
            } else if (parameter.name == "texture" && given_.children.empty()) {
                node->add("texture", "checkerboard");
            } else if (parameter.name == "weights") {
                node->set(parameter.name, Untyped{"0.3,0.7"}, {});
            } else if (parameter.required && is_numeric(parameter)) {
                node->set(parameter.name, std::clamp(0.4, parameter.range.lowest, parameter.range.highest), {});
            } else if (parameter.required && parameter.type != "string" && parameter.type != "array") {
                node->set(parameter.name, Untyped{"0.6,0.4,0.9"}, {});
            }
        }
        return node;
    }

    double near_default(const ParameterSummary& parameter) {
        const double usual = default_of(parameter);
        const double number =
            usual != 0 ? usual * (0.8 + 2 * rng_.uniform()) : rng_.uniform() * std::min(parameter.range.highest, 3.0);
        return std::clamp(number, parameter.range.lowest, parameter.range.highest);
    }

    /// Most of the way from the default to an end, but within a factor of 10 of it.
    double towards_end(const ParameterSummary& parameter, bool is_upper) {
        const double usual = default_of(parameter);
        const double reach = usual != 0 ? 10 * std::abs(usual) : 3;
        return mix(usual, std::clamp(end_of(parameter.range, is_upper), -reach, reach), 0.7 + 0.2 * rng_.uniform());
    }

    void add_with(const ParameterSummary& parameter, double number, Depth depth) {
        if (number == default_of(parameter)) return;
        const NodePtr node = plain(1);
        node->set(parameter.name, rounded(number, parameter.range), {});
        specimens_.push_back({node, depth});
    }

    /// A grey is the same at all wavelengths, and would hide what a model does with them.
    void add_coloured() {
        const NodePtr node = plain(1);
        const size_t given = node->properties.size();
        for (const ParameterSummary& parameter : free_) {
            if (parameter.type != "colour" || default_of(parameter) == 0) continue;
            const auto channel = [&](double share) { return rounded(share * default_of(parameter), parameter.range); };
            node->set(parameter.name, Untyped{fmt::format("{},{},{}", channel(0.9), channel(0.6), channel(0.3))}, {});
        }
        if (node->properties.size() > given) specimens_.push_back({node, Depth::all_laws});
    }

    /// To be easy to read and to type.
    static double rounded(double number, const Range& range) {
        return std::clamp(parse_number(fmt::format("{:.3g}", number)), range.lowest, range.highest);
    }

    /// Sets half of the parameters: numbers by `number`, and switches at random.
    void vary(Node& node, const std::function<double(const ParameterSummary&)>& number) {
        for (const ParameterSummary& parameter : free_) {
            if (rng_.uniform() < 0.5f) continue;
            const std::vector<std::string_view> choices =
                split(parameter.type == "boolean" ? "false|true" : std::string_view(parameter.type), "|");
            if (choices.size() > 1)
                node.set(parameter.name, Untyped{std::string(choices[rng_.bits() % choices.size()])}, {});
            if (is_numeric(parameter)) node.set(parameter.name, rounded(number(parameter), parameter.range), {});
        }
    }

    const Node& given_;
    Rng rng_;
    std::vector<ParameterSummary> free_;
    std::vector<Specimen> specimens_;
};

}  // namespace

bool is_numeric(const ParameterSummary& parameter) {
    return parameter.type.starts_with("number") || parameter.type == "colour";
}

std::vector<Specimen> specimens_of(const Node& given, uint64_t seed) { return Breeder(given, seed).breed(); }

std::string spec_of(const Node& node) {
    std::string spec = node.type;
    for (const Property& property : node.properties) spec += ":" + property.name + "=" + to_text(property.value);
    for (const Child& child : node.children) spec += " [" + spec_of(*child.node) + "]";
    return spec;
}

}  // namespace nacre
