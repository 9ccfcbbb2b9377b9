#pragma once

// Settings of every registered BSDF, made from its declaration, so that a model is tested by being registered.

#include <functional>

#include "core/scene/registry.h"
#include "tests/support/bsdfs.h"

namespace nacre::test {

using SpecimenVisitor = std::function<void(const TestBsdf&, const Traits&)>;

/// Each model as it comes, and with seeded settings near those. A wrapper holds each kind of BSDF that it accepts.
void for_each_ordinary_specimen(const SpecimenVisitor& visit);

/// Each model with one parameter at an end of its range, and with seeded mixtures of such ends.
void for_each_extreme_specimen(const SpecimenVisitor& visit);

}  // namespace nacre::test
