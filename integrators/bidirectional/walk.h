#pragma once

#include "bsdf/scattering.h"
#include "integrators/integrator.h"
#include "integrators/transmittance.h"

namespace nacre {

/// A point at which a path from the camera or from a light may scatter.
struct WalkVertex {
    Surface surface;
    const Bsdf* bsdf = nullptr;
    Frame frame;
    BsdfContext context;
    /// It points to the vertex before.
    Vec3 back;
    Interior interior;
    /// This much of what the path started with arrives here.
    Spectrum throughput = 1;
    /// These are counted from the path's start to here.
    uint32_t segments = 1;
    /// If so, the surface has only a position, and the BSDF is the medium's phase function.
    bool is_in_medium = false;

    bool is_smooth() const { return has(bsdf->lobes(), Lobe::smooth); }

    /// The cosine is with the geometric normal. A medium has none, and takes light alike from all sides.
    float cosine(const Vec3& direction) const { return is_in_medium ? 1 : std::abs(dot(direction, surface.normal)); }

    /// Gives the interior of a ray that leaves it.
    Interior interior_towards(const Nesting& nesting, const Vec3& arriving, const Vec3& leaving) const {
        return is_in_medium ? interior : nesting.beyond(interior, surface, arriving, leaving);
    }

    Scattering seen_from(const Vec3& direction, Transport transport) const {
        BsdfContext carrying = context;
        carrying.transport = transport;
        return {*bsdf, frame, direction, carrying};
    }
};

/// One thread's means of following paths a ray at a time.
class Tracer {
public:
    Tracer(const Scene& traced, const Integrator::Settings& rules)
        : scene(traced), settings(rules), shadows_(traced, rules.transparent_shadows) {}

    /// Ends the life of all vertices.
    void start_sample(SampleId id, float at, const spectral::Wavelengths& drawn = {}) {
        arena.reset();
        rng = id.rng(0);
        time = at;
        wavelengths = drawn;
    }

    /// The share of light that gets from the sample's end to the vertex, for rays of this kind.
    Spectrum visibility(const WalkVertex& from, const LightSample& to, RayKind kind = RayKind::shadow);

    const Scene& scene;
    const Integrator::Settings& settings;
    Arena arena;
    Rng rng{0};
    float time = 0;
    spectral::Wavelengths wavelengths;
    uint64_t rays = 0;

private:
    ShadowTracer shadows_;
};

/// A path that grows from the camera or from a light.
class Walk {
public:
    /// The way on from a vertex.
    struct Step {
        BsdfSample sample;
        /// It went through a surface that shadow rays cross too, which therefore is no vertex of the path.
        bool crossed;
    };

    static Walk from_camera(Tracer& tracer, const Ray& ray, uint32_t slot, PathLog* log);
    static Walk from_light(Tracer& tracer, const Emission& emission);

    /// Goes to the next scattering in a medium, or surface that is no false hit, and returns whether there is one. On a
    /// path from the camera, calls `visit` with each EmitterHit on the way.
    template <class Visit>
    bool advance(Visit visit) {
        while (true) {
            const bool found = trace();
            if (vertex_.is_in_medium) return true;
            if (transport_ == Transport::radiance && found)
                tracer_.scene.visit_emitter(vertex_.surface, ray_.direction, visit);
            if (transport_ == Transport::radiance && !found)
                tracer_.scene.visit_environments(ray_, visit, tracer_.wavelengths);
            if (!found) return false;
            if (read_material()) return true;
        }
    }

    bool advance() {
        return advance([](const EmitterHit&) {});
    }

    /// Draws the next ray from the BSDF. Empty where the path ends, by roulette too. Afterwards the vertex keeps its
    /// place and its BSDF, but has the next segment's throughput.
    std::optional<Step> scatter(const Sample4& u);

    const WalkVertex& vertex() const { return vertex_; }
    const Ray& ray() const { return ray_; }
    /// The last vertex at which the path turned, or its start.
    const Anchor& from() const { return from_; }
    /// The media along the path have sent this much light to its start.
    Spectrum glow() const { return glow_; }

    /// Whether a BSDF gave a NaN, which the sample must report.
    bool is_broken() const { return is_broken_; }

private:
    Walk(Tracer& tracer, const Ray& ray, Transport transport)
        : tracer_(tracer), ray_(ray), from_{ray.origin}, transport_(transport) {
        vertex_.surface.wavelengths = tracer.wavelengths;
    }

    bool trace();
    void scatter_in_medium(float distance);
    /// At a false hit it moves the ray on instead, and returns false.
    bool read_material();
    void leave(const Vec3& direction);

    Tracer& tracer_;
    Ray ray_;
    Anchor from_;
    Transport transport_;
    WalkVertex vertex_;
    /// The index of refraction here, relative to that at the camera.
    float eta_ = 1;
    Spectrum glow_;
    uint32_t lossless_bounces_ = 0;
    bool starts_at_point_ = false;
    bool is_broken_ = false;
    uint32_t slot_ = 0;
    PathLog* log_ = nullptr;
};

/// Light cannot be followed both ways through this.
struct OneWay {
    const Node* node;
    std::string description;
};

std::optional<OneWay> find_one_way(const Scene& scene);
/// Throws an InputError that names the first such thing.
void require_physical(const Scene& scene, std::string_view integrator);

}  // namespace nacre
