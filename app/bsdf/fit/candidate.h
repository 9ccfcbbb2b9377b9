#pragma once

#include "app/bsdf/nested_parameters.h"
#include "core/sampling/rng.h"

namespace nacre::fitting {

/// A parameter under fit. The search sees asinh(value / knee), so it moves large values by factors.
struct Unknown {
    workbench::NestedParameter parameter;
    /// It has one for a number, and three for a colour.
    std::vector<double> values;

    /// It starts from what the node gives, or else from a usual value.
    Unknown(workbench::NestedParameter of, const Node& node);

    const std::string& name() const { return parameter.names[0]; }
    const Range& range() const { return parameter.summary.range; }
    Value value() const;
    /// Throws an InputError.
    void assign(const Value& given);

    double scaled(double number) const { return std::asinh(std::clamp(number, -1e7, 1e7) / knee()); }
    double unscaled(double x) const { return std::clamp(std::sinh(x) * knee(), range().lowest, range().highest); }

    /// Takes a grey from the part of its range in which materials are found.
    void draw(Rng& rng);

private:
    double knee() const { return range().lowest > 0 ? std::max(range().lowest, 1e-3) : 0.3; }
};

/// Tells whether a parameter's default turns something off, as 0 does the Fresnel term.
inline bool is_off(const ParameterSummary& one) { return one.default_text == "0" || one.default_text.empty(); }

struct Candidate {
    std::vector<Unknown> unknowns;
    /// This is the square of its loss.
    double sum = unbounded;

    const Unknown* find(size_t part, const std::string& name) const;
    /// Gives a copy of the model that has these values.
    NodePtr applied_to(const Node& model) const;

    /// These are the values of all unknowns in a row, as the search sees them.
    std::vector<double> point() const;
    std::vector<double> bounds(double Range::* end) const;
    Candidate at(const std::vector<double>& point) const;
};

}  // namespace nacre::fitting
