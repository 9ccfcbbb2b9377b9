#pragma once

#include "core/film/film.h"
#include "integrators/path_log.h"
#include "integrators/scene.h"

namespace nacre {

class Session;
struct RenderIdentity;

/// Camera samples to be answered together. Neighbouring rays come from the same or neighbouring pixels.
struct CameraBatch {
    /// The sampler's sets below this one went to the camera.
    static constexpr uint32_t first_free_set = 2;

    const Sampler& sampler;
    std::span<const SampleId> ids;
    std::span<const Ray> rays;
    /// One for each ray; black at the start.
    std::span<Spectrum> radiance;
    std::vector<Splat>& splats;
    uint64_t rays_traced = 0;
    /// Where the paths are to be recorded, if anywhere.
    PathLog* log = nullptr;
    /// A spectral render has these for each ray, and its radiance is at them.
    std::span<const spectral::Wavelengths> wavelengths;
    /// It also needs the slot of the sample that each splat has come from.
    std::vector<uint32_t> splat_slots;
    /// Where light layers are kept, this holds those of one ray after another's, and each splat needs its layer too.
    std::span<Spectrum> layered;
    uint32_t layer_count = 0;
    std::vector<uint32_t> splat_layers;

    /// Where the Session reuses paths, this gives each ray its group times `most_in_group`, plus its place in that
    /// group. The rays of a group have one time and one set of wavelengths.
    std::span<const uint32_t> group_places;
    static constexpr uint32_t most_in_group = 16;

    /// Adds light from one layer of the scene's SceneLayers.
    void add(size_t slot, uint32_t layer, Spectrum light) const {
        radiance[slot] += light;
        if (layer_count > 0) layered[slot * layer_count + layer] += light;
    }

    spectral::Wavelengths wavelengths_of(size_t slot) const {
        return wavelengths.empty() ? spectral::Wavelengths{} : wavelengths[slot];
    }
};

/// A way to estimate the light that reaches the camera. A sample's value must depend on nothing but the scene, the
/// sample's id and the Session, which is what lets a render repeat to the bit. RayIntegrator and PathTracer are easier
/// to derive from.
class Integrator : public SceneObject {
public:
    static constexpr std::string_view kind = "integrator";

    /// Every integrator takes these, and keeps them when the command line replaces it by another.
    struct Settings {
        int max_depth = -1;
        bool hide_emitters = false;
        bool transparent_shadows = true;

        void declare(Parameters& parameters) {
            parameters.add(max_depth, "max_depth", "path segments: 1 shows emitters, 2 is direct light, -1 no limit",
                           at_least(-1));
            parameters.add(hide_emitters, "hide_emitters", "camera rays pass through lights, and see a black sky");
            parameters.add(transparent_shadows, "transparent_shadows",
                           "shadow rays pass through null, mask and thindielectric, and crossing them costs no depth");
        }

        uint32_t most_segments() const { return static_cast<uint32_t>(max_depth); }
    };

    /// Does the integrator's work on one thread, and holds that thread's memory.
    class Worker {
    public:
        Worker() = default;
        Worker(const Worker&) = delete;
        Worker& operator=(const Worker&) = delete;
        virtual ~Worker() = default;

        virtual void trace(CameraBatch& batch) = 0;
    };

    explicit Integrator(const Settings& settings) : settings_(settings) {}

    /// What an integrator declares about itself, so that nothing else need know it by name.
    struct Facts {
        /// What biases its pictures, in a few words; empty if nothing does. Images record it.
        std::string_view biased_by;
        /// Whether its Session makes the workers, so that `make_worker` is of no use.
        bool needs_session = false;
        /// Whether it is right in media that scatter, glow or vary. If not, it is refused a scene that has one.
        bool takes_any_medium = false;
        /// Whether it follows each sample's wavelengths. If not, it is refused a spectral scene, unless it is a view.
        bool takes_wavelengths = false;
        /// Whether its pictures show something other than light, and so are the same in a spectral scene.
        bool is_view = false;
        /// Whether all of its light goes through CameraBatch::add. If not, it is refused light layers.
        bool keeps_light_layers = false;
    };

    virtual Facts facts() const { return {}; }

    /// An integrator writes either this or `start`. By default it throws an InputError.
    virtual std::unique_ptr<Worker> make_worker(const Scene& scene) const;

    /// Begins a render. An integrator whose workers share something gives a Session of its own.
    virtual std::unique_ptr<Session> start(const Scene& scene, const RenderIdentity& identity) const;

    /// Throws an InputError if it cannot render this scene.
    virtual void require_support(const Scene& /*scene*/) const {}
    /// Throws an InputError that names a medium which its facts rule out. `name` is its own.
    void require_supported_media(const Scene& scene, std::string_view name) const;

    /// Does the same for a spectral scene. Returns whether its samples are to be given wavelengths.
    bool require_supported_colour(const Scene& scene, std::string_view name) const;

    /// What the user should know about this integrator on this scene; empty if nothing.
    virtual std::string warning(const Scene& /*scene*/) const { return ""; }

    /// What suits its pictures, as --tonemap spells it. Empty for radiance, which the film decides.
    virtual std::string_view tone_map() const { return ""; }

    const Settings& settings() const { return settings_; }

private:
    Settings settings_;
};

}  // namespace nacre
