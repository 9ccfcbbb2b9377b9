// Bidirectional path tracing (Veach and Guibas 1995): the power heuristic weighs all the ways in which one path can
// come about, and vertex merging (Georgiev et al. 2012) is one more. The weights leave out the densities of distances
// in media, which they may, since every strategy leaves out the same.
#include "integrators/bidirectional/connecting_worker.h"

#include <utility>
#include <vector>

#include "core/geometry/triangle_mesh.h"
#include "integrators/bidirectional/light_tracing.h"

namespace nacre::bidirectional {
namespace {

/// Direct light on a surface that the camera sees is left to light samples and scattered rays. Those are stratified in
/// each pixel and light tracing is not, which the heuristic cannot know.
bool is_first_surface(const WalkVertex& at) { return at.segments == 1 && !at.is_in_medium; }

class ConnectingWorker final : public Integrator::Worker {
public:
    ConnectingWorker(const Scene& scene, const Integrator::Settings& settings, Strategies strategies,
                     const PhotonSession* photons)
        : scene_(scene),
          photons_(photons),
          world_(scene.bounds()),
          tracer_(scene, settings),
          uses_all_(strategies == Strategies::all),
          most_segments_(settings.most_segments()) {}

    void trace(CameraBatch& batch) override {
        batch_ = &batch;
        for (slot_ = 0; slot_ < batch.ids.size() && most_segments_ > 0; ++slot_) {
            tracer_.start_sample(batch.ids[slot_], batch.rays[slot_].time, batch.wavelengths_of(slot_));
            trace_light_path();
            trace_camera_path();
        }
        batch.rays_traced += std::exchange(tracer_.rays, 0);
    }

private:
    enum Purpose : uint32_t { camera_scattering, light_sampling, light_scattering, splatting, purposes };

    Sample4 draw(Purpose purpose, uint32_t bounce) const {
        return batch_->sampler.draw_one(batch_->ids[slot_], CameraBatch::first_free_set + bounce * purposes + purpose);
    }

    void add(Spectrum radiance, uint32_t layer = 0) const { batch_->add(slot_, layer, radiance); }

    double merging_area() const { return photons_ != nullptr ? photons_->merging_area() : 0; }

    void trace_light_path() {
        light_path_.clear();
        const auto emission = Emission::sample(scene_.lights(), world_, draw(light_scattering, 0),
                                               draw(splatting, 0).pair, tracer_.time, tracer_.wavelengths);
        if (!emission) return;
        light_layer_ = scene_.layers().of_source(emission->source());
        const auto keep = [&](const WalkVertex& at, const MisSums& mis, uint32_t bounce) {
            light_path_.emplace_back(*emission, at, mis);
            if (!uses_all_ || !is_first_surface(at)) splat(light_path_.back(), draw(splatting, bounce));
        };
        const auto numbers = [&](uint32_t bounce) { return draw(light_scattering, bounce); };
        if (!follow_light(tracer_, *emission, uses_all_, merging_area(), numbers, keep))
            add(std::numeric_limits<float>::quiet_NaN());
    }

    void splat(const LightVertex& vertex, const Sample4& u) {
        const auto found = splat_of(tracer_, vertex, u);
        if (!found) return;
        const auto [x, y, value] = found->splat;
        add_splat(*batch_, slot_, light_layer_, {x, y, value * (uses_all_ ? weight_among(found->rivals) : 1)});
    }

    void trace_camera_path() {
        Walk walk = Walk::from_camera(tracer_, batch_->rays[slot_], slot_, batch_->log);
        const WalkVertex& at = walk.vertex();
        MisSums leaving;
        MisSums towards_lights;
        const auto count = [&](const EmitterHit& emitter) {
            add(at.throughput * emitter.radiance *
                    (towards_lights.any() ? weight_of_hit(walk, emitter, towards_lights) : 1),
                emitter.layer);
        };
        for (uint32_t bounce = 0; walk.advance(count); ++bounce) {
            MisSums mis =
                leaving.arrived(length_squared(at.surface.position - walk.from().position), at.cosine(at.back));
            if (const double density = at.segments == 1 ? camera_density(tracer_, at) : 0; density > 0)
                mis = MisSums{1 / sqr(density), 0}.arrived(1, at.cosine(at.back));
            mis.merging = merging_term(at, merging_area());
            if (uses_all_ && at.is_smooth() && at.segments < most_segments_) {
                if (mis.merging > 0) merge_with_photons(at, mis);
                sample_light(at, is_first_surface(at) ? MisSums{} : mis, draw(light_sampling, bounce));
                connect_to_light_path(at, mis);
            }
            const bool is_first = is_first_surface(at);
            const auto step = walk.scatter(draw(camera_scattering, bounce));
            if (!step || !(uses_all_ || step->crossed)) break;
            if (step->crossed) continue;
            leaving = mis.scattered(at, step->sample, Transport::importance);
            towards_lights = {leaving.d_vcm, is_first ? 0 : leaving.d_vc};
        }
        // No other strategy finds the light that a medium gives off.
        add(walk.glow(), scene_.layers().of_glowing_media());
        if (walk.is_broken()) add(std::numeric_limits<float>::quiet_NaN());
    }

    float weight_of_hit(const Walk& walk, const EmitterHit& emitter, const MisSums& leaving) const {
        const double emitted = ray_density(scene_.lights(), emitter.source, emitter.part(), -walk.ray().direction, 1,
                                           world_, tracer_.time);
        const double direct = scene_.light_pdf(walk.from(), emitter, tracer_.time);
        return weight_among(sqr(direct) * leaving.d_vcm + sqr(emitted) * leaving.d_vc);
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
        add(at.throughput * f * sample->radiance * (weight_among(by_chance + from_light) / direct) *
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
        const auto sent = f.is_black() ? LightVertex::Sent{} : vertex.send(-direction);
        if (sent.light.is_black()) return;
        const double from_camera =
            sqr<double>(pdf * vertex.at.cosine(direction) / squared) * (sent.mis + vertex.mis.merging);
        const double from_light =
            sqr<double>(sent.pdf * at.cosine(direction) / squared) * (mis_sum_via(at, mis, direction) + mis.merging);
        count *= at.surface.wavelengths.joined_with(vertex.at.surface.wavelengths.is_secondary_terminated);
        add(at.throughput * f * sent.light * (count * weight_among(from_camera + from_light) / squared) *
                tracer_.visibility(at, {direction, 1, 0, static_cast<const Anchor&>(vertex.at.surface)}),
            light_layer_);
    }

    void merge_with_photons(const WalkVertex& at, const MisSums& mis) const {
        const Scattering bsdf = at.seen_from(at.back, Transport::radiance);
        photons_->for_each_arriving(at, [&](const Photon& photon, float density) {
            const auto [f, pdf] = bsdf.evaluate(photon.back);
            if (f.is_black()) return;
            const double rivals =
                photon.d_vcm + sqr<double>(pdf) * photon.d_vc + mis_sum_via(at, mis, photon.back) / mis.merging;
            add(at.throughput * f * photon.flux * (density * weight_among(rivals)), photon.layer);
        });
    }

    /// Gives the sum of a camera vertex that a light path would reach from this direction, less merging at that vertex.
    static double mis_sum_via(const WalkVertex& at, const MisSums& mis, const Vec3& direction) {
        return mis.sum(mis.backwards_pdf(at, direction, Transport::importance));
    }

    const Scene& scene_;
    const PhotonSession* photons_;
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

}  // namespace

std::unique_ptr<Integrator::Worker> make_connecting_worker(const Scene& scene, const Integrator::Settings& settings,
                                                           Strategies strategies, const PhotonSession* photons) {
    return std::make_unique<ConnectingWorker>(scene, settings, strategies, photons);
}

std::string warning_of_connections(const Scene& scene) {
    for (uint32_t shape = 0; shape < scene.geometry().items().size(); ++shape) {
        const Medium* medium = scene.nesting().volume(shape).interior;
        if (medium != nullptr && medium->scatters() && is_open(scene, shape)) {
            return scene.origin(shape).shape->where.prefix(
                "this shape is open, so paths from the lights get behind it without entering its medium; close it");
        }
    }
    return scene.lighting_warning();
}

}  // namespace nacre::bidirectional
