#include "core/scene/unsupported.h"

#include <algorithm>
#include <array>

#include "core/text/words.h"

namespace nacre {
namespace {

struct Names {
    std::string_view kind;
    std::string_view plugins;
    std::string_view parameters;
    std::string_view inert_parameters{};
};

// Of Mitsuba 3 and 0.6 together.
constexpr std::array<Names, 14> mitsuba_names{{
    {"bsdf", "measured_polarized polarizer retarder circular hk irawan", "", "ensure_energy_conservation"},
    {"emitter", "timed_sunsky directionalarea collimated", "bitmap stretch extend", "cache resolution"},
    {"film", "specfilm tiledhdrfilm mfilm", "", "compensate channel_names"},
    {"integrator",
     "aov stokes prb prb_basic prbvolpath direct_projective prb_projective "
     "volprim_rf_basic ppm photonmapper pssmlt mlt erpt vpl adaptive irrcache multichannel field",
     "", "timeout max_passes auto_cancel_gathering shading_samples brute_force"},
    {"medium", "", "orientation", "strategy medium_sampling_weight sampling_density channel method step_size"},
    {"phase", "sggx kkay microflake mixturephase", ""},
    {"rfilter", "", "radius"},
    {"sampler", "", "", "dimension"},
    {"scene", "", "",
     "embree_use_robust_intersections allow_thread_reordering kd_intersection_cost kd_traversal_cost "
     "kd_empty_space_bonus kd_stop_prims kd_max_depth kd_min_max_bins kd_clip kd_retract kd_retract_bad_splits "
     "kd_exact_primitive_threshold kd_parallel_build kd_max_bad_refines"},
    {"sensor", "batch telecentric fluencemeter perspective_rdist", "srf", "focus_distance"},
    {"shape", "sdfgrid ellipsoids ellipsoidsmesh heightfield", "load_materials shape_index", "collapse srgb"},
    {"subsurface", "dipole singlescatter", ""},
    {"texture", "gridtexture vertexcolors wireframe curvature", "bitmap data", "coordinates max_anisotropy cache"},
    {"volume", "hgridvolume", "data min max"},
}};

bool is_listed(std::string_view kind, std::string_view Names::* list, std::string_view name) {
    const auto* const names = std::ranges::find(mitsuba_names, kind, &Names::kind);
    return names != mitsuba_names.end() && std::ranges::count(split(names->*list, " "), name) > 0;
}

}  // namespace

bool is_unsupported_plugin(std::string_view kind, std::string_view type) {
    return is_listed(kind, &Names::plugins, type);
}

bool is_inert_parameter(std::string_view kind, std::string_view name) {
    // The scene reads this one from the tree, so that every light takes it, those of plugins too.
    if (name == "light_group") return kind == "emitter" || kind == "shape";
    return is_listed(kind, &Names::inert_parameters, name);
}

bool is_unsupported_parameter(std::string_view kind, std::string_view name) {
    return is_listed(kind, &Names::parameters, name);
}

}  // namespace nacre
