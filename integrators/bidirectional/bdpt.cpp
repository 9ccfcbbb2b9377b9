// Bidirectional path tracing (Veach and Guibas 1995): each vertex of a path from the camera is joined to each vertex of
// a path from a light, and the power heuristic weighs all the ways in which one path can come about. The weights leave
// out the densities of distances in media, which they may, since every strategy leaves out the same.

#include <utility>
#include <vector>

#include "core/geometry/triangle_mesh.h"
#include "core/scene/registration.h"
#include "integrators/bidirectional/camera_link.h"
#include "integrators/bidirectional/walk.h"
#include "integrators/session.h"

namespace nacre {
namespace {

enum class Strategies { all, light };

/// What a subpath adds to the denominator of a weight: the squared densities of the strategies that make fewer of its
/// vertices, over its own. The two sums are carried along the path, so a weight takes constant time (Georgiev 2012,
/// "Implementing Vertex Connection and Merging"). Each still lacks the density with which the other side reaches it.
struct MisSums {
    /// This is the paper's dVCM: the term of the strategy that connects across the newest segment.
    double d_vcm = 0;
    /// This is its dVC: the terms of those beyond, which also need the density of going back along that segment.
    double d_vc = 0;

    bool any() const { return d_vcm + d_vc > 0; }
    double sum(double backwards_pdf) const { return d_vcm + sqr(backwards_pdf) * d_vc; }

    /// Converts from solid angle at the segment's start to area at its end.
    MisSums arrived(double distance_squared, double cosine) const {
        const double per_cosine = 1 / sqr(std::max(cosine, 1e-12));
        return {d_vcm * sqr(distance_squared) * per_cosine, d_vc * per_cosine};
    }

    /// Gives the sums for the next segment. No connection can end on a delta lobe, whose densities in the two
    /// directions cancel.
    MisSums scattered(const WalkVertex& at, const BsdfSample& sample, Transport reverse) const {
        const double cosine = at.cosine(sample.wi);
        if (sample.is_delta()) return {0, sqr(cosine) * d_vc};
        const double backwards = d_vc > 0 ? at.seen_from(sample.wi, reverse).evaluate(at.back).pdf : 0;
        const double per_pdf = 1 / std::max<double>(sample.pdf, 1e-12);
        return {sqr(per_pdf), sqr(cosine * per_pdf) * sum(backwards)};
    }
};

float weight(double mis) { return mis < unbounded ? static_cast<float>(1 / (1 + mis)) : 0; }

class BdptWorker final : public Integrator::Worker {
public:
    BdptWorker(const Scene& scene, const Integrator::Settings& settings, Strategies strategies)
        : scene_(scene),
          world_(scene.bounds()),
          tracer_(scene, settings),
          uses_all_(strategies == Strategies::all),
          most_segments_(settings.most_segments()) {}

    void trace(CameraBatch& batch) override {
        batch_ = &batch;
        for (slot_ = 0; slot_ < batch.ids.size() && most_segments_ > 0; ++slot_) {
            tracer_.start_sample(batch.ids[slot_], batch.rays[slot_].time, batch.wavelengths_of(slot_));
            follow_light();
            follow_camera();
        }
        batch.rays_traced += std::exchange(tracer_.rays, 0);
    }

private:
    struct LightVertex {
        WalkVertex at;
        /// The flux that arrives, over the cosine of its arrival.
        Spectrum flux;
        MisSums mis;
    };

    /// How a light vertex sends its light along a direction.
    struct Sent {
        /// Radiant intensity.
        Spectrum light;
        float pdf = 0;
        double mis = 0;
    };

    enum Purpose : uint32_t { camera_scattering, light_sampling, light_scattering, splatting, purposes };

    Sample4 draw(Purpose purpose, uint32_t bounce) const {
        return batch_->sampler.draw_one(batch_->ids[slot_], CameraBatch::first_free_set + bounce * purposes + purpose);
    }

    void add(Spectrum radiance, uint32_t layer = 0) const { batch_->add(slot_, layer, radiance); }

    void follow_light() {
        light_path_.clear();
        const auto emission = Emission::sample(scene_.lights(), world_, draw(light_scattering, 0),
                                               draw(splatting, 0).pair, tracer_.time, tracer_.wavelengths);
        if (!emission) return;
        light_layer_ = scene_.layers().of_source(emission->source());
        Walk walk = Walk::from_light(tracer_, *emission);
        const WalkVertex& at = walk.vertex();
        MisSums leaving;
        for (uint32_t bounce = 1; at.segments < most_segments_ && walk.advance(); ++bounce) {
            const float cosine = at.cosine(at.back);
            const MisSums mis =
                at.segments == 1 ? sums_of_start(*emission, at.surface).arrived(1, cosine)
                                 : leaving.arrived(length_squared(at.surface.position - walk.from().position), cosine);
            if (at.is_smooth() && cosine > 0) {
                light_path_.push_back({at, emission->flux() * at.throughput / cosine, mis});
                splat(light_path_.back(), draw(splatting, bounce));
            }
            const auto step = walk.scatter(draw(light_scattering, bounce));
            if (!step) break;
            if (!step->crossed && uses_all_) leaving = mis.scattered(at, step->sample, Transport::radiance);
        }
        if (walk.is_broken()) add(std::numeric_limits<float>::quiet_NaN());
    }

    /// The other strategies here are sampling the light, and hitting it.
    MisSums sums_of_start(const Emission& emission, const Surface& first) const {
        const double per_density =
            1 / std::max<double>(emission.density(scene_.lights(), world_, first.position), 1e-35);
        return {sqr(emission.direct_pdf(scene_.lights(), first) * per_density),
                emission.can_be_hit() ? sqr(per_density) : 0};
    }

    /// The BSDF is evaluated as a path from the camera would see it, so no adjoint is needed.
    static Sent send(const LightVertex& vertex, const Vec3& direction) {
        const WalkVertex& at = vertex.at;
        const auto [f, backwards] = at.seen_from(direction, Transport::radiance).evaluate(at.back);
        if (f.is_black()) return {};
        return {vertex.flux * f * at.cosine(direction),
                at.seen_from(at.back, Transport::importance).evaluate(direction).pdf, vertex.mis.sum(backwards)};
    }

    /// The density with which camera rays reach a point, for each light path. 0 where light tracing cannot reach it.
    double camera_density(const WalkVertex& at) const {
        const auto link = connect_camera(scene_, at.surface.position, {0.5f, 0.5f}, tracer_.time);
        const Visibility visibility =
            at.is_in_medium ? Visibility{} : scene_.geometry().visibility(at.surface.shape_index);
        if (!link || scene_.camera().culls() || !visibility.includes(RayKind::camera) ||
            !visibility.includes(RayKind::bounce))
            return 0;
        if (!at.is_in_medium && at.surface.shape->settings().cull_back_faces &&
            dot(at.surface.normal, link->target - at.surface.position) < 0)
            return 0;
        const FilmLayout& layout = scene_.camera().film().layout();
        return static_cast<double>(link->importance) * layout.width * layout.height /
               static_cast<double>(layout.crop.pixels());
    }

    /// Light tracing: joins a light vertex to the camera.
    void splat(const LightVertex& vertex, const Sample4& u) {
        const Vec3& position = vertex.at.surface.position;
        const auto link = connect_camera(scene_, position, u.pair, tracer_.time);
        if (!link) return;
        const FilmLayout& layout = scene_.camera().film().layout();
        const Filter& filter = scene_.camera().film().filter();
        const Filter::Share x = filter.pick_pixel(link->film.x * static_cast<float>(layout.width), u.third);
        const Filter::Share y = filter.pick_pixel(link->film.y * static_cast<float>(layout.height), u.fourth);
        const double density = layout.crop.contains(x.pixel, y.pixel) ? camera_density(vertex.at) : 0;
        if (density == 0) return;

        const Vec3 direction = normalize_or(link->target - position, vertex.at.back);
        const Sent sent = send(vertex, direction);
        if (sent.light.is_black()) return;
        const float share = uses_all_ ? weight(sqr(density * vertex.at.cosine(direction)) * sent.mis) : 1;
        const Spectrum value =
            sent.light * (link->importance * x.weight * y.weight * share) *
            tracer_.visibility(vertex.at, {direction, 1, 0, Anchor{link->target}}, RayKind::to_camera);
        if (!value.is_finite()) return add(value);
        if (value.is_black()) return;
        batch_->splats.push_back({x.pixel, y.pixel, value});
        if (tracer_.wavelengths.is_spectral) batch_->splat_slots.push_back(slot_);
        if (batch_->layer_count > 0) batch_->splat_layers.push_back(light_layer_);
    }

    void follow_camera() {
        Walk walk = Walk::from_camera(tracer_, batch_->rays[slot_], slot_, batch_->log);
        const WalkVertex& at = walk.vertex();
        MisSums leaving;
        const auto count = [&](const EmitterHit& emitter) {
            add(at.throughput * emitter.radiance * (leaving.any() ? weight_of_hit(walk, emitter, leaving) : 1),
                emitter.layer);
        };
        for (uint32_t bounce = 0; walk.advance(count); ++bounce) {
            MisSums mis =
                leaving.arrived(length_squared(at.surface.position - walk.from().position), at.cosine(at.back));
            if (const double density = at.segments == 1 ? camera_density(at) : 0; density > 0)
                mis = MisSums{1 / sqr(density), 0}.arrived(1, at.cosine(at.back));
            if (uses_all_ && at.is_smooth() && at.segments < most_segments_) {
                sample_light(at, mis, draw(light_sampling, bounce));
                connect_to_light_path(at, mis);
            }
            const auto step = walk.scatter(draw(camera_scattering, bounce));
            if (!step || !(uses_all_ || step->crossed)) break;
            if (!step->crossed) leaving = mis.scattered(at, step->sample, Transport::importance);
        }
        // No other strategy finds the light that a medium gives off.
        add(walk.glow(), scene_.layers().of_glowing_media());
        if (walk.is_broken()) add(std::numeric_limits<float>::quiet_NaN());
    }

    float weight_of_hit(const Walk& walk, const EmitterHit& emitter, const MisSums& leaving) const {
        const double emitted = ray_density(scene_.lights(), emitter.source, emitter.part(), -walk.ray().direction, 1,
                                           world_, tracer_.time);
        const double direct = scene_.light_pdf(walk.from(), emitter, tracer_.time);
        return weight(sqr(direct) * leaving.d_vcm + sqr(emitted) * leaving.d_vc);
    }

    void sample_light(const WalkVertex& at, const MisSums& mis, const Sample4& u) {
        if (scene_.lights().is_dark()) return;
        const LightSet::Choice choice = scene_.lights().choose(at.surface, u.third, u.fourth);
        const auto sample = choice.sample(at.surface.position, u.pair, tracer_.time, tracer_.wavelengths);
        if (!sample) return;
        const auto [f, pdf] = at.seen_from(at.back, Transport::radiance).evaluate(sample->direction);
        if (f.is_black()) return;
        const float direct = choice.probability * sample->pdf;
        const float distance = sample->target ? length(sample->target->position - at.surface.position) : infinity;
        const double emitted = ray_density(scene_.lights(), choice.source, choice.part, -sample->direction, distance,
                                           world_, tracer_.time);
        const double from_light =
            sqr(emitted * at.cosine(sample->direction) / direct) * mis_sum_via(at, mis, sample->direction);
        const double by_chance = choice.light->is_delta() ? 0 : sqr<double>(pdf / direct);
        add(at.throughput * f * sample->radiance * (weight(by_chance + from_light) / direct) *
                tracer_.visibility(at, *sample),
            scene_.layers().of_source(choice.source));
    }

    /// Walks in a dense medium are too long to join every pair of their vertices. Past the first few of the light's, a
    /// comb with a random offset picks a few that stand for the rest.
    void connect_to_light_path(const WalkVertex& at, const MisSums& mis) {
        constexpr size_t few = 8;
        const size_t count = light_path_.size();
        for (size_t i = 0; i < std::min(count, few); ++i) connect(at, mis, light_path_[i], 1);
        if (count <= few) return;
        const size_t stride = (count - 1) / few;
        for (size_t i = few + tracer_.rng.bits() % stride; i < count; i += stride)
            connect(at, mis, light_path_[i], static_cast<float>(stride));
    }

    /// The light's vertex stands for `count` of them.
    void connect(const WalkVertex& at, const MisSums& mis, const LightVertex& vertex, float count) {
        if (at.segments + vertex.at.segments >= most_segments_) return;
        const Vec3 span = vertex.at.surface.position - at.surface.position;
        const float squared = length_squared(span);
        if (!(squared > sqr(at.surface.clearance + vertex.at.surface.clearance))) return;
        const Vec3 direction = span / std::sqrt(squared);
        const auto [f, pdf] = at.seen_from(at.back, Transport::radiance).evaluate(direction);
        const Sent sent = f.is_black() ? Sent{} : send(vertex, -direction);
        if (sent.light.is_black()) return;
        const double from_camera = sqr<double>(pdf * vertex.at.cosine(direction) / squared) * sent.mis;
        const double from_light =
            sqr<double>(sent.pdf * at.cosine(direction) / squared) * mis_sum_via(at, mis, direction);
        count *= at.surface.wavelengths.joined_with(vertex.at.surface.wavelengths.is_secondary_terminated);
        add(at.throughput * f * sent.light * (count * weight(from_camera + from_light) / squared) *
                tracer_.visibility(at, {direction, 1, 0, static_cast<const Anchor&>(vertex.at.surface)}),
            light_layer_);
    }

    /// Gives the sum of a camera vertex that a light path would reach from this direction.
    static double mis_sum_via(const WalkVertex& at, const MisSums& mis, const Vec3& direction) {
        return mis.sum(mis.d_vc > 0 ? at.seen_from(direction, Transport::importance).evaluate(at.back).pdf : 0);
    }

    const Scene& scene_;
    Bounds world_;
    Tracer tracer_;
    bool uses_all_;
    uint32_t most_segments_;
    CameraBatch* batch_ = nullptr;
    uint32_t slot_ = 0;
    std::vector<LightVertex> light_path_;
    uint32_t light_layer_ = 0;
};

/// The normals of a closed mesh, weighed by their areas, sum to 0.
bool is_open(const Scene& scene, uint32_t shape) {
    const auto* mesh = dynamic_cast<const TriangleMesh*>(scene.geometry().items()[shape].shape);
    if (mesh == nullptr) return scene.origin(shape).shape->type != "sphere";
    Vec3d sum;
    double area = 0;
    for (const Triangle& triangle : mesh->data().triangles) {
        const auto corner = [&](size_t i) { return Vec3d(mesh->data().positions[triangle[i]]); };
        const Vec3d normal = cross(corner(1) - corner(0), corner(2) - corner(0));
        sum += normal;
        area += length(normal);
    }
    return length(sum) > 0.01 * area;
}

class SplattingSession final : public PlainSession {
public:
    using PlainSession::PlainSession;

    bool splats() const override { return true; }
};

class Bdpt final : public Integrator {
public:
    struct Settings : Integrator::Settings {
        Strategies strategies = Strategies::all;

        void declare(Parameters& parameters) {
            parameters.choice(strategies, "strategies", "light keeps only light tracing, as Mitsuba's ptracer does",
                              {"all", "light"});
            Integrator::Settings::declare(parameters);
        }
    };

    explicit Bdpt(const Settings& bdpt) : Integrator(bdpt), strategies_(bdpt.strategies) {}

    std::unique_ptr<Worker> make_worker(const Scene& scene) const override {
        return std::make_unique<BdptWorker>(scene, settings(), strategies_);
    }

    std::unique_ptr<Session> start(const Scene& scene, const RenderIdentity& /*identity*/) const override {
        return std::make_unique<SplattingSession>(*this, scene);
    }

    Facts facts() const override {
        return {.takes_any_medium = true, .takes_wavelengths = true, .keeps_light_layers = true};
    }

    void require_support(const Scene& scene) const override {
        require_physical(scene, "bdpt");
        for (const auto& [medium, node] : scene.media()) {
            if (strategies_ == Strategies::light && medium->emits())
                throw InputError(node->where,
                                 "light tracing alone starts no paths in " + node->label() + ", which glows");
        }
        if (strategies_ == Strategies::light && !scene.camera().can_be_connected())
            throw InputError("light tracing alone cannot reach this kind of sensor");
        if (strategies_ == Strategies::light && scene.camera().culls())
            throw InputError("light tracing alone cannot skip back faces, as the sensor's cull_distance asks");
    }

    std::string warning(const Scene& scene) const override {
        if (strategies_ == Strategies::light && scene.has_mirrors())
            return "light tracing alone shows nothing in mirrors or through glass";
        for (uint32_t shape = 0; shape < scene.geometry().items().size(); ++shape) {
            const Medium* medium = scene.nesting().volume(shape).interior;
            if (medium != nullptr && medium->scatters() && is_open(scene, shape)) {
                return scene.origin(shape).shape->where.prefix(
                    "this shape is open, so paths from the lights get behind it without entering its medium; close it");
            }
        }
        return scene.lighting_warning();
    }

private:
    Strategies strategies_;
};

const Registration<Bdpt> registration("bdpt",
                                      "bidirectional path tracing; finds caustics that the camera sees directly");

}  // namespace

}  // namespace nacre
