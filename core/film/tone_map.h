#pragma once

#include <string>

#include "core/scene/parameters.h"
#include "core/scene/scene_object.h"
#include "core/texture/image.h"

namespace nacre {

/// Turns radiance into the values of an 8-bit image.
class ToneMap : public SceneObject {
public:
    static constexpr std::string_view kind = "tonemap";

    struct Settings {
        float exposure = 0;

        void declare(Parameters& parameters) { parameters.add(exposure, "exposure", "in stops", {-64, 64}); }
    };

    explicit ToneMap(const Settings& settings) : gain_(std::exp2(settings.exposure)) {}

    /// The result runs from 0 to 1, and is encoded for the display. What is not finite or is negative counts as black.
    Picture apply(Picture picture) const;

    /// An operator that adapts to each picture gives the parameters, as ":KEY=VALUE...", that fix what it has measured
    /// in this one. Any other gives nothing.
    virtual std::string measure(const std::vector<Spectrum>& /*pixels*/) const { return ""; }

protected:
    /// Is given sound values, and may leave them above 1.
    virtual void encode(std::vector<Spectrum>& pixels, float gain) const = 0;

private:
    float gain_;
};

}  // namespace nacre
