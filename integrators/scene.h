#pragma once

#include <deque>
#include <map>

#include "bsdf/edf/material_emission.h"
#include "bsdf/material.h"
#include "bsdf/scattering.h"
#include "core/camera/camera.h"
#include "core/geometry/accelerator.h"
#include "core/scene/builder.h"
#include "integrators/nesting.h"
#include "integrators/scene_layers.h"
#include "lights/area_light.h"
#include "lights/distant_light.h"
#include "lights/emission.h"
#include "lights/light_set.h"

namespace nacre {

namespace media {
class Subsurface;
}

namespace spectral {
class WavelengthSampler;
}

/// A light that a ray has run into.
struct EmitterHit {
    Spectrum radiance;
    /// Its place in the LightSet.
    uint32_t source;
    /// Null for an environment, whose density is then known already.
    const Surface* surface;
    float environment_pdf;
    /// This is the light layer that it adds to.
    uint32_t layer = 0;

    uint32_t part() const { return surface == nullptr ? 0 : surface->shape->part_of(*surface); }
};

/// A scene ready to be rendered. It does not change, so threads and integrators share it.
class Scene {
public:
    struct Options {
        BvhKind bvh = BvhKind::by_size;
        /// Camera rays pass through glowing shapes, and see a black environment.
        bool hide_emitters = false;
        /// That of an earlier scene, whose shapes must still live. It is used again if it serves.
        std::shared_ptr<const Accelerator> earlier_geometry;
    };

    /// Uses the description's first sensor. The builder must outlive the scene.
    Scene(const SceneDescription& description, Builder& builder, const Options& options);

    /// The root of the description that it was made from.
    const Node& root() const { return *root_; }
    const Camera& camera() const { return *camera_; }
    const Accelerator& geometry() const { return *geometry_; }
    const std::shared_ptr<const Accelerator>& shared_geometry() const { return geometry_; }
    const LightSet& lights() const { return lights_; }
    const Nesting& nesting() const { return *nesting_; }
    const compositing::SceneLayers& layers() const { return layers_; }

    /// Whether paths carry wavelengths, as the description's `spectral` asks. The sampler is null if not.
    bool is_spectral() const { return wavelength_sampler_ != nullptr; }
    const spectral::WavelengthSampler* wavelength_sampler() const { return wavelength_sampler_; }

    /// Whether a path must drop all but its hero wavelength before it interacts with this shape.
    bool disperses(uint32_t shape) const { return bindings_[shape].disperses; }

    const Material& material(const Surface& surface) const { return *bindings_[surface.shape_index].material; }

    const Material& material_of(uint32_t shape) const { return *bindings_[shape].material; }
    /// Null for a shape that does not glow.
    const SurfaceEmission* emission_of(uint32_t shape) const { return bindings_[shape].emission; }

    /// What scatters light at a hit.
    struct Interaction {
        /// At a false hit it lets all light straight through.
        const Bsdf* bsdf;
        Frame frame;
        BsdfContext context;
        /// The surface lies inside one that outranks it, so rays cross it as if it were not there.
        bool is_false_hit;
    };

    /// Reads the material that a ray along `direction` has found, and asks the nesting about it. The BSDF lives in the
    /// arena, and a stochastic one draws from `rng`.
    Interaction interact(const Surface& surface, const Vec3& direction, const Interior& interior, Arena& arena,
                         Rng* rng) const;

    /// Gives an unbiased estimate of the share of light that gets along a ray, to its reach, through any medium.
    Spectrum transmittance(const Ray& ray, const Interior& interior, Rng& rng,
                           const spectral::Wavelengths& wavelengths = {}) const;

    /// Draws where along a ray, within its reach, a path scatters in its medium.
    Medium::Flight fly(const Ray& ray, const Interior& interior, Spectrum throughput, Vec2 u, Rng& rng,
                       const spectral::Wavelengths& wavelengths = {}) const;

    /// A medium that the camera or a shape uses, and the node that it was made from.
    struct UsedMedium {
        const Medium* medium;
        const Node* node;
    };
    std::span<const UsedMedium> media() const { return media_; }

    /// Gives the first medium that does more than absorb evenly, or null.
    const UsedMedium* medium_beyond_beers_law() const;

    /// It is null unless the shape's medium takes its coefficients from textures, where a path enters it.
    const media::Subsurface* textured_subsurface(uint32_t shape) const;

    /// This holds the shapes, and the grids of the media.
    const Bounds& bounds() const { return bounds_; }

    /// Traces one segment of a path, and multiplies the throughput by its transmittance, which must follow Beer's law.
    /// Describes the surface if it finds one. The surface must come with the path's wavelengths.
    Hit trace(const Ray& ray, const Interior& interior, Spectrum& throughput, Surface& surface) const;

    /// The nodes that a shape was made from.
    struct Origin {
        const Node* shape;
        const Node* material;
    };
    const Origin& origin(uint32_t shape) const { return origins_[shape]; }
    /// Counts those that shapes use.
    size_t material_count() const;

    /// Calls `visit` with the light, if any, that a ray along `direction` finds at a surface.
    template <class Visit>
    void visit_emitter(const Surface& surface, const Vec3& direction, Visit visit) const {
        const Binding& binding = bindings_[surface.shape_index];
        if (binding.emission == nullptr) return;
        const Spectrum radiance = binding.emission->radiance_of_path(surface, -direction);
        if (!radiance.is_black())
            visit(EmitterHit{radiance, binding.source, &surface, 0, layers_.of_source(binding.source)});
    }

    /// Calls `visit` with each environment that a ray sees as it leaves the scene, or with the camera's background.
    template <class Visit>
    void visit_environments(const Ray& ray, Visit visit, const spectral::Wavelengths& wavelengths = {}) const {
        if (ray.kind == RayKind::camera && shows_background())
            return visit(EmitterHit{background(ray, wavelengths), 0, nullptr, 0, layers_.of_background()});
        for (const auto& [environment, visibility, source] : environments_) {
            if (!visibility.includes(ray.kind)) continue;
            const auto [radiance, pdf] = environment->spectral_look(at_rest(ray, lights_.motion(source)), wavelengths);
            visit(EmitterHit{radiance, source, nullptr, pdf, layers_.of_source(source)});
        }
    }

    /// The density, per unit solid angle, with which choosing and sampling a light from `receiver` finds this.
    float light_pdf(const Anchor& receiver, const EmitterHit& hit, float time) const {
        return lights_.probability(receiver, hit.source, hit.part()) * sampling_pdf(receiver, hit, time);
    }

    /// Gives that density once the light is chosen.
    float sampling_pdf(const Anchor& receiver, const EmitterHit& hit, float time) const {
        if (hit.surface == nullptr) return hit.environment_pdf;
        const Motion* motion = lights_.motion(hit.source);
        const bool by_area = bindings_[hit.surface->shape_index].is_sampled_by_area;
        return motion == nullptr ? AreaLight::pdf_of(receiver.position, *hit.surface, by_area)
                                 : pdf_on_moving(motion->at(time), receiver.position, *hit.surface, by_area);
    }

    bool shows_background() const { return camera_->background() != nullptr && !camera_->film().request().hides_sky; }
    /// Whether a camera ray that leaves the scene sees an environment or a background.
    bool shows_sky() const;
    bool has_environment() const { return !environments_.empty(); }
    size_t environment_count() const { return environments_.size(); }

    /// Whether a ray's time matters.
    bool moves() const { return !motions_.empty(); }
    /// Null for a camera at rest.
    const Motion* camera_motion() const { return camera_motion_; }

    /// Whether any surface lets light straight through.
    bool has_see_through_surfaces() const { return has_see_through_surfaces_; }
    /// Whether any surface has a delta lobe.
    bool has_mirrors() const;

    /// What would surprise the user of any unbiased integrator; empty if nothing.
    std::string lighting_warning() const;

private:
    friend class SceneAssembler;

    /// The ray's direction, as something that moves sees it.
    static Vec3 at_rest(const Ray& ray, const Motion* motion) {
        return motion == nullptr ? ray.direction : normalize(motion->at(ray.time).transposed(ray.direction));
    }

    Spectrum background(const Ray& ray, const spectral::Wavelengths& wavelengths) const;
    Ray in_medium_space(Ray ray, const Interior& interior) const;

    /// What a shape is made of.
    struct Binding {
        const Material* material;
        const SurfaceEmission* emission;
        uint32_t source;
        bool is_sampled_by_area;
        bool disperses = false;
    };

    struct PlacedEnvironment {
        const Environment* environment;
        Visibility visibility;
        uint32_t source;
    };

    NodePtr root_;
    const Camera* camera_ = nullptr;
    std::deque<Motion> motions_;
    const Motion* camera_motion_ = nullptr;
    std::vector<Binding> bindings_;
    std::vector<Origin> origins_;
    std::shared_ptr<const Accelerator> geometry_;
    std::optional<Nesting> nesting_;
    std::deque<MaterialEmission> glowing_materials_;
    std::deque<AreaLight> area_lights_;
    std::vector<PlacedEnvironment> environments_;
    LightSet lights_;
    compositing::SceneLayers layers_;
    std::vector<UsedMedium> media_;
    std::map<uint32_t, const media::Subsurface*> textured_subsurfaces_;
    Bounds bounds_;
    const spectral::WavelengthSampler* wavelength_sampler_ = nullptr;
    bool has_see_through_surfaces_ = false;
    bool has_uneven_blockers_ = false;
};

}  // namespace nacre
