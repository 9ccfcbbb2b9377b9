#include "integrators/wavefront/shading.h"

#include "bsdf/wrappers/uniformly_sampled.h"

namespace nacre::wavefront {
namespace {

FramePack frames_of(const VertexPack& vertices) {
    const Vec3Pack& normal = vertices.surface.shading_normal;
    const Mask follows_tangent = has_any(vertices.binding, PackedScene::needs_tangents);
    if (!any(follows_tangent)) return generic::frame_around(normal);
    const FramePack along = generic::frame_along(normal, vertices.tangents.dp_du);
    if (!any(!follows_tangent)) return along;
    const FramePack around = generic::frame_around(normal);
    return {select(follows_tangent, along.s, around.s), select(follows_tangent, along.t, around.t), normal};
}

}  // namespace

Shading::Shading(Wavefront& wavefront, const VertexPack& vertices, const SampleIdPack& id, Mask wanted)
    : wavefront_(wavefront),
      vertices_(vertices),
      id_(id),
      frame_(frames_of(vertices)),
      points_{*this, vertices.tangents, frame_, wavefront.arena_},
      is_scalar_(wanted && has_any(vertices.binding, PackedScene::is_scalar)),
      is_reused_(wanted && has_any(vertices.binding, PackedScene::is_pivot | PackedScene::ends_shared_ray)) {
    uv = vertices.surface.uv;
    if (vertices.path.wavelengths.is_spectral()) wavelengths = &vertices.path.wavelengths;
    wavefront.arena_.reset();
    const Vec3Pack wo = frame_.to_local(-vertices.direction);
    for_each_distinct(
        vertices.binding >> PackedScene::material_shift, wanted && !is_scalar_, [&](uint32_t material, Mask lanes) {
            parts_[part_count_++] = {&wavefront.scene().material(material).pack_at(points_, lanes, wo), lanes};
        });
    is_scalar_.for_each([&](uint32_t lane) { read_scalar_material(lane); });
}

const IntersectionPack& Shading::intersections() const {
    if (found_ == nullptr) found_ = &points_.make<IntersectionPack>(wavefront_.intersections_[vertices_.intersection]);
    return *found_;
}

const Surface& Shading::surface(uint32_t lane) const {
    if (whole_ == nullptr) whole_ = &wavefront_.arena_.make<Surface>();
    wavefront_.scene().scene.geometry().describe(intersections().ray[lane], intersections().hit[lane], *whole_);
    whole_->wavelengths = vertices_.path.wavelengths[lane];
    return *whole_;
}

void Shading::read_scalar_material(uint32_t lane) {
    const PackedScene& packed = wavefront_.scene();
    Arena& arena = wavefront_.arena_;
    ScalarLane& own =
        arena.make<ScalarLane>(ScalarLane{surface(lane), id_[lane].rng(2 * vertices_.path.bounce[lane]), {}});
    const Vec3 direction = lane_of(vertices_.direction, lane);
    const auto [bsdf, frame, context, is_false_hit] = packed.scene.interact(
        own.surface, direction, wavefront_.interiors_[vertices_.path.interior[lane]], arena, &own.rng);
    own.bsdf.emplace(packed.rules.uniform_sampling ? arena.make<UniformlySampled>(*bsdf) : *bsdf, frame, -direction,
                     context);
    scalars_[lane] = &own;
    is_false_hit_.set(lane, is_false_hit);
    is_lifted_.set(lane, own.surface.is_lifted);
}

inline BsdfValuePack Shading::evaluate_packed(const Vec3Pack& wi, Mask wanted) const {
    BsdfValuePack value;
    for (const auto& [bsdf, lanes] : std::span(parts_).first(part_count_)) {
        if (any(lanes && wanted)) value = select(lanes && wanted, bsdf->evaluate(wi), value);
    }
    value.f = value.f * abs(wi.z);
    if (any(is_reused_ && wanted)) value.f = weigh_for_reuse(value, wanted);
    return value;
}

SpectrumPack Shading::weigh_for_reuse(const BsdfValuePack& value, Mask wanted) const {
    // Other pixels need the light that a pivot would absorb, so the policy sees no channel below a
    // twentieth of their mean, and a black surface as a dark one.
    const Mask is_pivot = wanted && has_any(vertices_.binding, PackedScene::is_pivot) && value.pdf > 0;
    const SpectrumPack given = select(is_pivot, max(value.f, 0.05f * max(value.f.mean(), 0.1f * value.pdf)), value.f);
    Mask is_lambertian;
    for (const auto& [bsdf, lanes] : std::span(parts_).first(part_count_)) {
        if (bsdf->is_lambertian()) is_lambertian = is_lambertian || lanes;
    }
    reuse_weights_ = {vertices_.path.throughput * given, value.f / max(given, 1e-30f), value.pdf, is_lambertian};
    return given;
}

BsdfValuePack Shading::evaluate(const Vec3Pack& direction, Mask wanted) const {
    BsdfValuePack value = evaluate_packed(frame_.to_local(direction), wanted);
    (wanted && is_scalar_).for_each([&](uint32_t lane) {
        const auto [f, pdf] = scalars_[lane]->bsdf->evaluate(lane_of(direction, lane));
        value.f.set(lane, f);
        value.pdf.set(lane, pdf);
    });
    return value;
}

inline DirectionPack Shading::draw(const Vec2Pack& u, Floats lobe, Mask wanted) const {
    DirectionPack drawn;
    for (const auto& [bsdf, lanes] : std::span(parts_).first(part_count_)) {
        if (any(lanes && wanted)) drawn = select(lanes && wanted, bsdf->sample(u, lobe), drawn);
    }
    return drawn;
}

ScatteringPack Shading::glint(Mask wanted) const {
    const DirectionPack first = draw({0.5f, 0.5f}, 0, wanted);
    return {generic::renormalize(frame_.to_world(first.wi)), first.delta, first.delta.f / first.delta.pdf,
            select(has(first.lobe, Lobe::delta_reflection) && first.delta.pdf > 0, first.lobe, 0), first.eta};
}

ScatteringPack Shading::sample(const Vec2Pack& u, Floats lobe, Mask wanted, Mask is_given,
                               const Vec3Pack& given) const {
    DirectionPack drawn = draw(u, lobe, wanted && !is_given);
    if (const Mask glints =
            has(drawn.lobe, Lobe::delta_reflection) && has_any(vertices_.binding, PackedScene::may_glint);
        any(glints)) {
        const ScatteringPack split_off = glint(glints);
        drawn = drawn.where(!(split_off.lobe != 0 && lobe < split_off.value.pdf));
    }
    if (any(is_given)) {
        drawn.wi = select(is_given, frame_.to_local(given), drawn.wi);
        const Mask reflects = dot(given, frame_.n) * dot(vertices_.direction, frame_.n) < 0;
        drawn.lobe = select(is_given && wanted,
                            select(reflects, lobe_pack(Lobe::glossy_reflection), lobe_pack(Lobe::glossy_transmission)),
                            drawn.lobe);
    }
    const Mask is_smooth = has(drawn.lobe, Lobe::smooth);
    const BsdfValuePack value = select(is_smooth, evaluate_packed(drawn.wi, is_smooth), drawn.delta);
    ScatteringPack result{generic::renormalize(frame_.to_world(drawn.wi)), value, value.f / value.pdf,
                          select(value.pdf <= 0 && !is_given, 0, drawn.lobe), drawn.eta};

    (wanted && is_scalar_).for_each([&](uint32_t lane) {
        const Scattering& bsdf = *scalars_[lane]->bsdf;
        const BsdfValue seen = is_given[lane] ? bsdf.evaluate(lane_of(given, lane)) : BsdfValue{};
        const auto own = is_given[lane] ? BsdfSample{lane_of(given, lane), seen.pdf, seen.f / seen.pdf,
                                                     static_cast<Lobe>(drawn.lobe[lane])}
                                        : bsdf.sample({u[lane], lobe[lane]});
        // A plugin need not say which smooth lobe it has drawn.
        result.lobe.set(
            lane, !own ? 0 : static_cast<uint32_t>(own->lobe != Lobe::none ? own->lobe : Lobe::glossy_reflection));
        if (!own) return;
        set_lane(result.wi, lane, own->wi);
        result.value.f.set(lane, is_given[lane] ? seen.f : own->weight * own->pdf);
        result.value.pdf.set(lane, own->pdf);
        result.weight.set(lane, own->weight);
        result.eta.set(lane, own->eta);
    });
    return result;
}

inline Uints Shading::interiors_towards(const Vec3Pack& direction, Mask wanted) {
    Uints interior = vertices_.path.interior;
    InteriorTable& table = wavefront_.interiors_;
    const Mask is_boundary = wanted && has_any(vertices_.binding, PackedScene::is_boundary);
    if (!any(is_boundary)) return interior;
    const Uints shape = intersections().shape;
    const Mask arrives_inwards = dot(vertices_.direction, vertices_.surface.normal) < 0;
    const Mask leaves_inwards = dot(direction, vertices_.surface.normal) < 0;
    is_boundary.for_each([&](uint32_t lane) {
        // The pack's normal decides the side in both cases, or its rounding would let earlier paths matter.
        if (const auto known =
                table.remembered({interior[lane], shape[lane], arrives_inwards[lane], leaves_inwards[lane]}))
            return interior.set(lane, *known);
        Surface at = is_scalar_[lane] ? scalars_[lane]->surface : surface(lane);
        at.normal = lane_of(vertices_.surface.normal, lane);
        interior.set(lane,
                     table.beyond(interior[lane], at, lane_of(vertices_.direction, lane), lane_of(direction, lane)));
    });
    return interior;
}

void Shading::add_if_visible(const LightSamplePack& light, const SpectrumPack& radiance, Uints slot, Mask wanted) {
    wanted = wanted && !(vertices_.path.seeks_caustic != 0 && light.has_target && !light.is_delta &&
                         !has_any(vertices_.binding, PackedScene::has_diffuse_lobe));
    if (!any(wanted)) return;
    RayPack rays = light.shadow_rays(vertices_.surface, vertices_.time);
    (wanted && is_lifted_).for_each([&](uint32_t lane) {
        rays.set(lane, light[lane].shadow_ray(scalars_[lane]->surface, vertices_.time[lane]));
    });
    if (any(is_reused_ && wanted))
        slot = select(is_reused_, wavefront_.reuse_.slots_of_lights(vertices_, light, reuse_weights_, wanted), slot);
    ShadowQueue& queue = wavefront_.shadows_;
    queue.add(ShadowQueue::Pending{rays.origin, rays.reach, rays.direction, rays.time, radiance * vertices_.light_share,
                                   slot},
              wanted);
    if (wavefront_.batch_->layer_count > 0) {
        const compositing::SceneLayers& layers = wavefront_.scene().scene.layers();
        queue.add_layers(look_up(light.source, [&](uint32_t source) { return layers.of_source(source); }), wanted);
    }
    if (!wavefront_.scene().shadows.is_needed()) return;
    queue.add(ShadowQueue::Passage{light.target, count_of(light.has_target), id_, vertices_.path.bounce,
                                   interiors_towards(light.direction, wanted)},
              wanted);
    if (wavelengths != nullptr) queue.add(*wavelengths, wanted);
}

PathPack Shading::scattered(const ScatteringPack& sample, Floats pdf, Uints tag, Mask& alive) const {
    const PathRules& rules = wavefront_.scene().rules;
    const PathPack& before = vertices_.path;
    alive = alive && sample.lobe != 0;
    if (PathLog* log = wavefront_.batch_->log) [[unlikely]] {
        alive.for_each([&](uint32_t lane) {
            LoggedVertex& entry = (*log)[vertices_.log_entry[lane]];
            entry.lobe = entry.lobe | static_cast<Lobe>(sample.lobe[lane]);
            entry.pdf = sample.value.pdf[lane];
        });
    }
    const Mask crosses =
        generic::is_crossing(has(sample.lobe, Lobe::pass_through), rules.transparent_shadows, is_false_hit_);
    alive = alive && (crosses || before.segments < rules.most_segments);

    PathPack after = before;
    after.previous = {select(crosses, before.previous.position, vertices_.surface.position),
                      select(crosses, before.previous.normal, vertices_.surface.normal),
                      select(crosses, before.previous.scatter_pdf,
                             select(has_any(vertices_.binding, PackedScene::is_sealed), 0, pdf)),
                      select(crosses, before.previous.tag, tag)};
    after.eta = before.eta * sample.eta;
    after.segments = before.segments + count_of(!crosses);
    after.bounce = before.bounce + 1;
    if (wavefront_.scene().leaves_out_caustics) {
        const Mask is_matte = has_any(vertices_.binding, PackedScene::has_diffuse_lobe) && !sample.is_delta();
        after.seeks_caustic =
            select(crosses, before.seeks_caustic,
                   select(before.segments == 1, count_of(is_matte), select(is_matte, 0, before.seeks_caustic)));
    }
    // The medium stage has counted for its own vertices.
    after.lossless_bounces = select(has_any(vertices_.binding, PackedScene::is_medium), before.lossless_bounces,
                                    Roulette::count_lossless(before.lossless_bounces, sample.weight, sample.eta));
    return after;
}

void Shading::extend(PathPack& paths, const ScatteringPack& sample, Mask alive) {
    // A broken BSDF's sample must be reported, and must not reach Embree.
    const Mask is_sound = abs(paths.throughput.mean() + length_squared(sample.wi)) < infinity;
    (alive && !is_sound).for_each([&](uint32_t lane) {
        wavefront_.batch_->radiance[paths.slot[lane]] = std::numeric_limits<float>::quiet_NaN();
    });
    alive = alive && is_sound && !paths.throughput.is_black();
    if (!any(alive)) return;

    // It stays a camera ray until it first changes direction.
    const Uints kind =
        select(has(sample.lobe, Lobe::pass_through), vertices_.ray_kind, static_cast<uint32_t>(RayKind::bounce));
    RayPack rays{generic::offset_ray_origin(vertices_.surface, sample.wi), infinity, sample.wi, vertices_.time, kind};
    (alive && is_lifted_).for_each([&](uint32_t lane) {
        set_lane(rays.origin, lane, scalars_[lane]->surface.origin_towards(lane_of(sample.wi, lane)));
    });
    paths.interior = interiors_towards(sample.wi, alive);
    if (const Mask is_shared = is_reused_ && alive && !sample.is_delta(); any(is_shared))
        paths.slot = select(is_shared, wavefront_.reuse_.slots_of_rays(vertices_, sample.wi, reuse_weights_, is_shared),
                            paths.slot);
    wavefront_.next_.paths.append(paths, alive);
    wavefront_.next_.rays.append(rays, alive);
}

}  // namespace nacre::wavefront
