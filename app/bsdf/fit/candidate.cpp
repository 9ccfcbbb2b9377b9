#include "app/bsdf/fit/candidate.h"

#include "bsdf/btdf/dielectric_settings.h"
#include "core/scene/coercion.h"
#include "core/text/words.h"

namespace nacre::fitting {
namespace {

std::vector<double> usual_values(const ParameterSummary& one) {
    if (is_off(one)) return {one.range.highest > 1 ? 1.5 : 0.3};
    std::vector<double> values;
    for (const std::string_view word : split(one.default_text, ",")) values.push_back(to_number(word).value_or(0.3));
    return values;
}

}  // namespace

Unknown::Unknown(workbench::NestedParameter of, const Node& node)
    : parameter(std::move(of)), values(usual_values(parameter.summary)) {
    // These take any number and clamp it, so the loss is flat beyond 0 and 1.
    if (node.type == "blendbsdf" || node.type == "mask") parameter.summary.range = unit_range;
    values.resize(parameter.summary.type == "colour" ? Spectrum::channels : 1, values[0]);
    for (double& number : values) number = std::clamp(number, range().lowest, range().highest);
    const Property* own = node.find(parameter.summary.name);
    if (const Property* given = own != nullptr ? own : node.find(parameter.summary.default_text))
        blame(given->where, "'" + name() + "' cannot be fitted from its value", [&] { assign(given->value); });
}

Value Unknown::value() const {
    if (values.size() == 1) return values[0];
    return Spectrum::generate([&](int channel) { return static_cast<float>(values[channel]); });
}

void Unknown::assign(const Value& given) {
    const Parameter declared{.range = range(), .named_numbers = named_indices()};
    const Spectrum colour = values.size() == 1 ? as_number(given, declared) : as_colour(given, declared);
    for (size_t i = 0; i < values.size(); ++i)
        values[i] = std::clamp<double>(colour[static_cast<int>(i)], range().lowest, range().highest);
}

void Unknown::draw(Rng& rng) {
    const double usual = std::abs(usual_values(parameter.summary)[0]);
    // Small numbers are indices and the like. Large ones are exponents and thicknesses, which go by factors.
    const double reach = std::max(usual * (usual < 5 ? 2 : 10), 4.0);
    const double lowest = std::max(range().lowest, usual < 5 ? -reach : usual / 20);
    const double x = mix(scaled(lowest), scaled(std::min(range().highest, reach)), std::sqrt(double{rng.uniform()}));
    std::ranges::fill(values, unscaled(x));
}

const Unknown* Candidate::find(size_t part, const std::string& name) const {
    const auto found = std::ranges::find_if(
        unknowns, [&](const Unknown& one) { return one.parameter.part == part && one.parameter.summary.name == name; });
    return found == unknowns.end() ? nullptr : &*found;
}

NodePtr Candidate::applied_to(const Node& model) const {
    NodePtr copy = model.deep_copy();
    const std::vector<NodePtr> parts = workbench::parts_of(copy);
    for (const Unknown& one : unknowns) parts[one.parameter.part]->set(one.parameter.summary.name, one.value(), {});
    return copy;
}

std::vector<double> Candidate::point() const {
    std::vector<double> all;
    for (const Unknown& one : unknowns) {
        for (const double number : one.values) all.push_back(one.scaled(number));
    }
    return all;
}

std::vector<double> Candidate::bounds(double Range::* end) const {
    std::vector<double> all;
    for (const Unknown& one : unknowns) all.insert(all.end(), one.values.size(), one.scaled(one.range().*end));
    return all;
}

Candidate Candidate::at(const std::vector<double>& point) const {
    Candidate moved{unknowns};
    auto x = point.begin();
    for (Unknown& one : moved.unknowns) {
        for (double& number : one.values) number = one.unscaled(*x++);
    }
    return moved;
}

}  // namespace nacre::fitting
