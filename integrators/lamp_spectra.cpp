#include "integrators/lamp_spectra.h"

#include <fmt/format.h>

#include "core/colour/curves.h"
#include "core/scene/fingerprint.h"
#include "core/texture/texture.h"

namespace nacre::spectral {

void LampSpectra::add(const Node& node, double share) {
    std::vector<size_t> places;
    const auto gather = [&](const Node& emitter) {
        const auto [known, is_new] = known_.try_emplace(&emitter);
        if (is_new) known->second = spectra_of(emitter);
        places.insert(places.end(), known->second.begin(), known->second.end());
    };
    if (node.kind != "shape") gather(node);
    for (const NodePtr& part : descendants(node)) {
        if (part->kind == "emitter") gather(*part);
    }
    for (const size_t place : places) lamps_[place].share += share / static_cast<double>(places.size());
}

std::vector<size_t> LampSpectra::spectra_of(const Node& emitter) {
    std::vector<size_t> places;
    const auto gather = [&](const Node& node) {
        for (const Property& property : node.properties) {
            const auto* given = std::get_if<SpectralCurve>(&property.value);
            if (given != nullptr) places.push_back(place_of(curve_of(*given)));
        }
        const auto* texture = dynamic_cast<const Texture*>(&builder_.build_object(node));
        if (texture != nullptr && texture->spectral_curve() != nullptr)
            places.push_back(place_of(*texture->spectral_curve()));
    };
    gather(emitter);
    for (const NodePtr& part : descendants(emitter)) gather(*part);
    if (places.empty()) places.push_back(place_of(daylight()));
    return places;
}

size_t LampSpectra::place_of(const Curve& curve) {
    // Lamps that differ only in their brightness count as one.
    const float highest = std::max(std::ranges::max(curve.knots(), {}, &Curve::Knot::y).y, 1e-30f);
    std::string shape;
    for (const Curve::Knot& knot : curve.knots()) shape += fmt::format("{}:{:.3f} ", knot.x, knot.y / highest);
    const auto [known, is_new] = places_.try_emplace(hash_bytes(shape), lamps_.size());
    if (is_new) lamps_.push_back({&builder_.keep<Curve>(curve), 0});
    return known->second;
}

}  // namespace nacre::spectral
