// MIS needs a density for a stack, but any will do without bias so long as both strategies use the same. This one lets
// light scatter at one interface, and takes the others for smooth.

#include "bsdf/fresnel.h"
#include "bsdf/layers/layer_stack.h"

namespace nacre {
namespace {

/// A direction outside the stack as Snell's law has it in a medium inside; empty under total reflection.
std::optional<Vec3> bent(const Vec3& w, float outside, float inside) {
    return refract(-w, {0, 0, std::copysign(1.f, -w.z)}, inside / outside);
}

}  // namespace

float approximate_pdf(const LayerStack& stack, const Vec3& wo, const Vec3& wi, Transport transport) {
    const int entry = stack.enter(wo).level;
    const float index_of_wo = stack.index(entry, wo);
    const float index_of_wi = stack.index(stack.enter(wi).level, wi);
    const bool reflects = same_side(wo, wi);
    float sum = 0;
    float reach = 1;
    float diffused = 0;
    int smooth_levels = 0;
    // The first rough boundary's highlight, scaled to reflect everything: how it would blur a mirror under it.
    float blur = 0;
    for (int level = entry; level >= 0 && level < stack.size() && reach > 0.01f; level += wo.z > 0 ? 1 : -1) {
        const Bsdf& interface = stack.interface(level);
        const float near = stack.index(level, wo);
        const float on_side_of_wi = stack.index(level, wi);
        const auto out = bent(wo, index_of_wo, near);
        const auto in = bent(wi, index_of_wi, on_side_of_wi);
        if (!out || !in) break;
        float pdf = 0;
        if (has(interface.lobes(), Lobe::smooth)) {
            const float jacobian = sqr(index_of_wi / on_side_of_wi) * std::abs(wi.z / in->z);
            pdf = interface.evaluate(*out, *in, stack.context(level, transport)).pdf * jacobian;
            ++smooth_levels;
        }
        if (!has(interface.lobes(), Lobe::transmission)) {
            const bool is_blurred = blur > 0 && !has(interface.lobes(), Lobe::diffuse_reflection);
            sum += reach * (is_blurred ? (pdf > 0 ? (pdf + blur) / 2 : blur) : pdf);
            break;
        }
        sum += reach * pdf;
        const float reflected = fresnel_dielectric(std::abs(out->z), stack.index(level, -wo) / near);
        if (reflects && blur == 0) blur = pdf / std::max(reflected, 0.01f);
        reach *= 1 - reflected;
        // What a medium scatters is taken to leave diffusely, and that of a thick one only backwards.
        if (const LayeredBsdf::Level* medium = stack.scatterer(level, -wo)) {
            const float depth = medium->scattering.optical_depth.mean();
            const float unscattered = std::exp(-2 * depth);
            diffused += reach * (1 - unscattered) * (reflects ? 1 : 1 / (1 + depth));
            reach *= unscattered;
        }
    }
    // Every way through crosses all of the interfaces, so they share it.
    if (!reflects && smooth_levels > 1) sum /= static_cast<float>(smooth_levels);
    return 0.9f * sum + (0.1f + 0.9f * diffused) * std::max(std::abs(wi.z), 0.01f) * inv_pi;
}

}  // namespace nacre
