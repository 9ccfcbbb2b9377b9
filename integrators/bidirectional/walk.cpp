#include "integrators/bidirectional/walk.h"

#include <fmt/format.h>

#include "bsdf/phase_bsdf.h"
#include "core/scene/coercion.h"
#include "core/scene/registry.h"
#include "integrators/roulette.h"

namespace nacre {

Spectrum Tracer::visibility(const WalkVertex& from, const LightSample& to, RayKind kind) {
    Ray ray = to.shadow_ray(from.surface, time);
    ray.kind = kind;
    if (shadows_.is_needed()) {
        const Interior interior = from.interior_towards(scene.nesting(), -from.back, ray.direction);
        return shadows_.transmittance(ray, to, interior, rng, arena, rays, from.surface.wavelengths);
    }
    ++rays;
    return scene.geometry().occluded(ray) ? 0.f : 1.f;
}

Walk Walk::from_camera(Tracer& tracer, const Ray& ray, uint32_t slot, PathLog* log) {
    Walk walk(tracer, ray, Transport::radiance);
    walk.vertex_.interior = tracer.scene.nesting().at_camera(ray);
    walk.slot_ = slot;
    walk.log_ = log;
    return walk;
}

Walk Walk::from_light(Tracer& tracer, const Emission& emission) {
    Walk walk(tracer, emission.ray(), Transport::importance);
    walk.vertex_.interior = tracer.scene.nesting().at(walk.ray_.origin, tracer.time);
    if (emission.is_distant()) {
        const Ray back{walk.ray_.origin, -walk.ray_.direction, infinity, tracer.time};
        walk.vertex_.throughput =
            tracer.scene.transmittance(back, walk.vertex_.interior, tracer.rng, tracer.wavelengths);
    }
    walk.starts_at_point_ = emission.is_point();
    return walk;
}

bool Walk::trace() {
    ++tracer_.rays;
    const Scene& scene = tracer_.scene;
    const Hit hit = scene.geometry().intersect(ray_);
    vertex_.is_in_medium = false;
    if (!vertex_.interior.is_clear()) {
        const Medium::Flight flight =
            scene.fly({ray_.origin, ray_.direction, hit.distance, ray_.time}, vertex_.interior, vertex_.throughput,
                      tracer_.rng.uniform_2d(), tracer_.rng, tracer_.wavelengths);
        glow_ += vertex_.throughput * flight.emitted;
        vertex_.throughput *= flight.weight;
        if (flight.scatters) {
            scatter_in_medium(flight.distance);
            return true;
        }
    }
    if (hit.found()) scene.geometry().describe(ray_, hit, vertex_.surface);
    if (log_ != nullptr)
        log_->push_back(
            {slot_, ray_, hit.distance, hit.found() ? vertex_.surface.shape_index : Hit::none, vertex_.throughput});
    return hit.found();
}

void Walk::scatter_in_medium(float distance) {
    const Medium& medium = *vertex_.interior.medium();
    vertex_.is_in_medium = true;
    const spectral::Wavelengths wavelengths = vertex_.surface.wavelengths;
    vertex_.surface = {};
    vertex_.surface.wavelengths = wavelengths;
    vertex_.surface.position = ray_.at(distance);
    vertex_.bsdf = &tracer_.arena.make<media::PhaseBsdf>(medium.phase());
    // No direction of a scene is likely to lie in this frame's horizon, where the BSDF's cosine would vanish.
    vertex_.frame = Frame::around(normalize(Vec3{0.31f, 0.53f, 0.79f}));
    vertex_.back = -ray_.direction;
    if (log_ != nullptr)
        log_->push_back({slot_, ray_, distance, Hit::none, vertex_.throughput, Lobe::none, 0, &medium});
}

bool Walk::read_material() {
    if (tracer_.scene.disperses(vertex_.surface.shape_index))
        vertex_.throughput *= vertex_.surface.wavelengths.terminate_secondary();
    const auto [bsdf, frame, context, is_false_hit] =
        tracer_.scene.interact(vertex_.surface, ray_.direction, vertex_.interior, tracer_.arena, &tracer_.rng);
    // Shadow rays stop short of a point light, so a surface that it lies on neither blocks its light nor gets any.
    const Surface& surface = vertex_.surface;
    const bool holds_light = starts_at_point_ && vertex_.segments == 1 &&
                             std::abs(dot(surface.position - from_.position, surface.normal)) <= 2 * surface.clearance;
    if (is_false_hit || holds_light) {
        leave(ray_.direction);
        return false;
    }
    vertex_.bsdf = bsdf;
    vertex_.frame = frame;
    vertex_.context = context;
    vertex_.back = -ray_.direction;
    return true;
}

void Walk::leave(const Vec3& direction) {
    vertex_.interior = vertex_.interior_towards(tracer_.scene.nesting(), ray_.direction, direction);
    ray_ = vertex_.surface.ray_towards(direction, ray_.time, ray_.kind);
}

std::optional<Walk::Step> Walk::scatter(const Sample4& u) {
    const auto sample = vertex_.seen_from(vertex_.back, transport_).sample({u.pair, u.third});
    if (!sample) return std::nullopt;
    if (log_ != nullptr) {
        log_->back().lobe = sample->lobe;
        log_->back().pdf = sample->pdf;
    }
    const bool passes = sample->lobe == Lobe::pass_through;
    const bool crossed = generic::is_crossing(passes, tracer_.settings.transparent_shadows, false);
    if (!crossed && vertex_.segments >= tracer_.settings.most_segments()) return std::nullopt;

    vertex_.throughput *= sample->weight;
    if (transport_ == Transport::radiance) {
        eta_ *= sample->eta;
    } else if (!passes && !vertex_.is_in_medium) {
        // Veach 1997, section 5.3: shading normals make a BSDF asymmetric, and this factor gives its adjoint.
        const float divisor = vertex_.cosine(vertex_.back) * std::abs(dot(sample->wi, vertex_.frame.n));
        if (divisor == 0) return std::nullopt;
        vertex_.throughput *= std::abs(dot(vertex_.back, vertex_.frame.n)) * vertex_.cosine(sample->wi) / divisor;
    }
    is_broken_ = !std::isfinite(vertex_.throughput.mean() + length_squared(sample->wi));

    // Each vertex serves many connections, so paths are thinned out later than a path tracer's.
    constexpr float roulette_threshold = 0.2f;
    const float chance =
        Roulette::adaptive(roulette_threshold)
            .survival_chance<float>(vertex_.throughput * sqr(eta_), vertex_.segments, lossless_bounces_);
    lossless_bounces_ = vertex_.is_in_medium
                            ? Roulette::count_in_medium(lossless_bounces_, vertex_.segments, vertex_.surface.position,
                                                        tracer_.scene.bounds())
                            : Roulette::count_lossless(lossless_bounces_, sample->weight,
                                                       transport_ == Transport::radiance ? sample->eta : 1.f);
    if (is_broken_ || u.fourth >= chance) return std::nullopt;
    vertex_.throughput /= chance;

    leave(sample->wi);
    if (!passes) ray_.kind = RayKind::bounce;
    if (!crossed) {
        ++vertex_.segments;
        from_ = static_cast<const Anchor&>(vertex_.surface);
    }
    return Step{*sample, crossed};
}

std::optional<OneWay> find_one_way(const Scene& scene) {
    for (uint32_t shape = 0; shape < scene.geometry().items().size(); ++shape) {
        if (scene.textured_subsurface(shape) != nullptr)
            return OneWay{scene.origin(shape).material,
                          "a textured bsdf 'subsurface', whose medium depends on where light enters"};
    }
    for (const NodePtr& node : descendants(scene.root())) {
        const auto unphysical = [&](const std::string& what) {
            return OneWay{node.get(), what + ", which is not physical"};
        };
        if (is_registered(node->kind, node->type) && !find_plugin(node->kind, node->type).traits.physical)
            return unphysical(node->label());
        for (const auto& [name, value] : {std::pair("repair_normals", true), std::pair("sampled", false)}) {
            const Property* property = node->find(name);
            if (property != nullptr && as_boolean(property->value) == value)
                return unphysical(fmt::format("{} with {}={}", node->label(), name, value));
        }
    }
    return std::nullopt;
}

void require_physical(const Scene& scene, std::string_view integrator) {
    if (const auto found = find_one_way(scene))
        throw InputError(found->node->where, fmt::format("{} follows light from both ends, and cannot do so through {}",
                                                         integrator, found->description));
}

}  // namespace nacre
