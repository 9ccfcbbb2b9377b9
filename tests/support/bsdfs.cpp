#include "tests/support/bsdfs.h"

#include "core/sampling/warp.h"

namespace nacre::test {

NodePtr bsdf_node(const std::string& spec, const std::vector<NodePtr>& nested) {
    NodePtr node = parse_plugin_spec("bsdf", spec, {spec});
    for (const NodePtr& child : nested) node->children.push_back({"", child, {}});
    return node;
}

Vec3 direction_at(double degrees, float turns) {
    return spherical_direction(static_cast<float>(std::sin(radians(degrees))),
                               static_cast<float>(std::cos(radians(degrees))), turns);
}

BsdfRandom random_for(Rng& rng) {
    const Vec2 direction = rng.uniform_2d();
    return {direction, rng.uniform()};
}

Estimate albedo_of(const Bsdf& bsdf, const Vec3& w, int samples, int channel) {
    Rng rng(5);
    Estimate albedo;
    for (int i = 0; i < samples; ++i) {
        const auto sample = bsdf.sample(w, random_for(rng), {.transport = Transport::importance, .rng = &rng});
        albedo.add(sample ? sample->weight[channel] : 0);
    }
    return albedo;
}

}  // namespace nacre::test
