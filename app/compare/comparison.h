#pragma once

#include "app/compare/results.h"
#include "app/console.h"
#include "app/job/scene_options.h"

namespace nacre {

/// What `nacre compare` takes.
struct Comparison {
    struct Variant {
        std::string name;
        SceneOptions scene;
    };

    /// What the reference shows. Its integrator is the reference's.
    SceneOptions scene;
    std::vector<Variant> variants;
    /// Each run gets these seconds or these samples.
    Budget budget;
    uint32_t runs = 4;
    /// Without one, a reference is rendered.
    std::filesystem::path reference;
    /// The rendered reference has four runs, each with this many times the budget.
    double reference_factor = 4;
    /// Where rendered references are kept.
    std::filesystem::path cache;
    std::filesystem::path folder;
    int threads = 0;
    /// The 8-bit pictures take this, or else the scene's.
    std::string tone_map;
    /// Each is X,Y,W,H, a part of the picture for the strip to enlarge.
    std::vector<std::string> insets;
};

/// Splits "mis,whitted:ambient=1,0,0" at the commas that start a name.
std::vector<std::string> split_integrators(std::string_view list);

/// $XDG_CACHE_HOME/nacre/references, or the same under ~/.cache.
std::filesystem::path default_reference_cache();

/// Runs it, or goes on with it, and writes its folder. Empty if a signal stopped it. Bad input is an InputError, before
/// any rendering.
std::optional<Results> compare(const Comparison& comparison, Console& console);

}  // namespace nacre
