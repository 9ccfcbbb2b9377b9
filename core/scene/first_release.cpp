#include "core/scene/first_release.h"

#include <algorithm>
#include <map>

#include "core/text/words.h"

namespace nacre {

bool is_in_first_release(std::string_view kind, std::string_view name) {
    // This list never grows.
    static const std::map<std::string_view, std::string_view> names{
        {"bsdf",
         "ashikhminshirley blendbsdf blinnphong bumpmap classicbump classicshading classicspecular composite conductor "
         "cooktorrance dielectric difftrans diffuse ggx gtr htsg lafortune layer layered mask measured mirror "
         "normalmap null orennayar phong phongbtdf plastic principled principledthin roughconductor roughdielectric "
         "roughdiffuse roughplastic thindielectric thinfilm torrancesparrow twosided ward"},
        {"texture", "bitmap checkerboard mesh_attribute perlin rawconstant rayabsorption remap solidcheckerboard"},
        {"medium", "homogeneous"},
        {"phase", "hg isotropic"},
        {"shape", "cube cylinder disk instance mesh obj ply rectangle serialized shapegroup sphere"},
        {"emitter", "area classicbulb classicsky constant directional envmap point spot"},
        {"sensor", "orthographic perspective thinlens"},
        {"film", "hdrfilm"},
        {"rfilter", "box catmullrom gaussian lanczos mitchell tent"},
        {"sampler", "independent sobol stratified"},
        {"integrator", "albedo ao bdpt bvh cost depth guided mis naive nee normals signed_normals sppm whitted"},
        {"keyframe", "transform"},
        {"tonemap", "aces clamp heat reinhard srgb"},
    };
    const auto found = names.find(kind);
    return found != names.end() && std::ranges::count(split(found->second, " "), name) > 0;
}

}  // namespace nacre
