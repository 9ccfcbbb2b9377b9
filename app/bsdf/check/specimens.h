#pragma once

#include "app/bsdf/check/laws.h"
#include "core/scene/description.h"

namespace nacre {

/// One setting of a model.
struct Specimen {
    NodePtr node;
    Depth depth;
};

/// Settings made from the model's declaration, so that it is tested by being registered: as it is given; near that;
/// each number across its range, and at its ends; mixtures of ends; in colour; and with several far out. What `given`
/// sets is kept in all of them. A wrapper that holds nothing is given several contents. The model may refuse some,
/// since settings can exclude each other.
std::vector<Specimen> specimens_of(const Node& given, uint64_t seed);

/// Spells it as the command line does, with nested nodes in brackets.
std::string spec_of(const Node& node);

bool is_numeric(const ParameterSummary& parameter);

}  // namespace nacre
