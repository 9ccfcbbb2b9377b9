#include "integrators/wavefront/glints.h"

#include "integrators/wavefront/shading.h"

namespace nacre::wavefront {

void GlintQueue::add(const PackedScene& packed, VertexPack& vertices, Mask wanted) {
    // Roulette spares the mirror ray, so a path that is trapped in glass would otherwise never end.
    constexpr uint32_t most_bounces = 8;
    Mask glints = wanted && has_any(vertices.binding, PackedScene::may_glint);
    if (!any(glints)) return;
    // The sky's density tells how bright it is there, relative to the rest. The efficiency is flat from a third of this
    // to three times it.
    constexpr float least_pdf = 1.5f * sphere_pdf;
    const Vec3Pack mirrored = reflect(-vertices.direction, vertices.surface.shading_normal);
    glints = glints && vertices.path.interior == 0 && vertices.path.bounce < most_bounces &&
             packed.lights.sky()->look(select(glints, mirrored, vertices.direction)).pdf > least_pdf;
    vertices.binding = select(glints, vertices.binding, vertices.binding & ~uint32_t{PackedScene::may_glint});
    vertices_.append(vertices, glints);
}

void GlintQueue::split_off(Wavefront& wavefront) {
    for (size_t first = 0; first < vertices_.size(); first += pack_size) {
        const VertexPack vertices = vertices_[indices_from(first, vertices_.size())];
        Mask alive = lanes_before(first, vertices_.size());
        Shading shading(wavefront, vertices, vertices.path.id, alive);
        const ScatteringPack mirror = shading.glint(alive);
        PathPack next = shading.scattered(mirror, 0, 0, alive);
        next.throughput = next.throughput * mirror.value.f;
        next.id.key = generic::combine_keys(next.id.key, next.bounce ^ ~0u);
        shading.extend(next, mirror, alive);
    }
    vertices_.clear();
}

}  // namespace nacre::wavefront
