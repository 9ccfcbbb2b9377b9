#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/scene/description.h"

namespace nacre {

/// Everything that decides a render's pixels, as named parts with a hash or a value each. Comments, layout, file
/// locations and the sample count are no part of it.
using Fingerprint = std::map<std::string, std::string>;

std::string hash_bytes(std::string_view bytes);

/// One part for each node at the top of the scene, save that the sensor's film and sampler have their own.
Fingerprint fingerprint_of(const SceneDescription& description);

/// Where the parts that are objects of the scene were written.
using PartPlaces = std::map<std::string, SourcePosition>;
PartPlaces places_of(const SceneDescription& description);

/// Names the first few parts that differ, if any do.
std::optional<std::string> describe_change(const Fingerprint& before, const Fingerprint& now,
                                           const PartPlaces& places = {});

}  // namespace nacre
