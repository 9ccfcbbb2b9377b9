#pragma once

#include <map>

#include "core/colour/wavelength_sampler.h"
#include "core/scene/builder.h"

namespace nacre::spectral {

/// Lists the different spectra in which a scene's nodes give light.
class LampSpectra {
public:
    explicit LampSpectra(Builder& builder) : builder_(builder) {}

    /// The node is an emitter, a medium, or a shape that glows. Its spectra split `share`.
    void add(const Node& node, double share);

    std::span<const WavelengthSampler::Lamp> lamps() const { return lamps_; }

private:
    /// These two give places in `lamps_`.
    std::vector<size_t> spectra_of(const Node& emitter);
    size_t place_of(const Curve& curve);

    Builder& builder_;
    std::vector<WavelengthSampler::Lamp> lamps_;
    std::map<std::string, size_t> places_;
    std::map<const Node*, std::vector<size_t>> known_;
};

}  // namespace nacre::spectral
