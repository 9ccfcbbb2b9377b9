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
};

// Of Mitsuba 3 and 0.6 together.
constexpr std::array<Names, 12> mitsuba_names{{
    {"bsdf", "hair pplastic measured_polarized polarizer retarder circular hk irawan", ""},
    {"emitter", "sunsky timed_sunsky sun sky projector directionalarea collimated", "bitmap gamma"},
    {"film", "specfilm tiledhdrfilm mfilm", "compensate"},
    {"integrator",
     "aov volpathmis volpath_simple stokes prb prb_basic prbvolpath direct_projective prb_projective "
     "volprim_rf_basic ppm photonmapper pssmlt mlt erpt vpl adaptive irrcache multichannel field",
     ""},
    {"medium", "heterogeneous", ""},
    {"phase", "rayleigh sggx tabphase blendphase kkay microflake mixturephase", ""},
    {"sensor", "radiancemeter irradiancemeter distant batch spherical telecentric fluencemeter perspective_rdist",
     "srf"},
    {"shape", "bsplinecurve linearcurve sdfgrid ellipsoids ellipsoidsmesh merge hair heightfield", "max_smooth_angle"},
    {"spectrum", "uniform regular irregular srgb d65 blackbody", ""},
    {"subsurface", "dipole singlescatter", ""},
    {"texture", "volume gridtexture scale vertexcolors wireframe curvature", "gamma channel bitmap data"},
    {"volume", "constvolume gridvolume hgridvolume volcache", ""},
}};

bool is_listed(std::string_view kind, std::string_view Names::* list, std::string_view name) {
    const auto* const names = std::ranges::find(mitsuba_names, kind, &Names::kind);
    return names != mitsuba_names.end() && std::ranges::count(split(names->*list, " "), name) > 0;
}

}  // namespace

bool is_unsupported_plugin(std::string_view kind, std::string_view type) {
    return is_listed(kind, &Names::plugins, type);
}

bool is_unsupported_parameter(std::string_view kind, std::string_view name) {
    return is_listed(kind, &Names::parameters, name);
}

}  // namespace nacre
