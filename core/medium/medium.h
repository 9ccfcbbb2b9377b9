#pragma once

#include "core/colour/spectrum.h"
#include "core/scene/parameters.h"
#include "core/scene/scene_object.h"

namespace nacre {

/// A volume that absorbs light, by Beer's law.
class Medium final : public SceneObject {
public:
    static constexpr std::string_view kind = "medium";

    struct Settings {
        Spectrum sigma_t = 1;
        float scale = 1;
        Spectrum albedo = 0.75f;
        Nodes phase;

        void declare(Parameters& parameters);
    };

    explicit Medium(const Settings& settings);

    /// The distance may be infinite.
    Spectrum transmittance(float distance) const { return exp(absorption_ * -std::min(distance, 1e30f)); }

private:
    Spectrum absorption_;
};

}  // namespace nacre
