#pragma once

#include <set>

#include "core/schedule/scheduler.h"
#include "integrators/integrator.h"
#include "integrators/session.h"

namespace nacre {

/// A sample that was NaN or infinite, and so was left out.
struct InvalidSample {
    int x;
    int y;
    uint32_t index;

    friend auto operator<=>(const InvalidSample&, const InvalidSample&) = default;
};

/// Takes a scene's camera samples through an integrator to a film. Other threads may ask how it is going.
class Renderer {
public:
    Renderer(const Scene& scene, const Integrator& integrator, const RenderIdentity& identity = {})
        : scene_(scene),
          identity_(identity),
          is_spectral_(integrator.require_supported_colour(scene, "this integrator")),
          clamp_(integrator.facts().is_view ? 0 : scene.camera().film().request().clamp),
          session_(integrator.start(scene, identity)) {
        integrator.require_supported_media(scene, "this integrator");
    }

    /// The budget's samples are those of all shards together. Returns whether it is spent, or the run was stopped.
    /// Further calls must bring the same film.
    bool render(Film& film, Budget budget);

    RunControl& control() { return control_; }
    const RunControl& control() const { return control_; }
    uint64_t rays() const { return rays_; }
    /// The first few, by pixel. The film knows how many there are.
    std::set<InvalidSample> invalid_samples() const;

private:
    class Tiles;

    const Scene& scene_;
    RenderIdentity identity_;
    bool is_spectral_;
    float clamp_;
    std::unique_ptr<Session> session_;
    RunControl control_;
    std::atomic<uint64_t> rays_ = 0;
    mutable std::mutex mutex_;
    std::set<InvalidSample> invalid_;
};

/// Gives the film that a render starts from, with those of the scene's bands and layers that the integrator can fill.
FilmState empty_film(const Scene& scene, const Integrator& integrator);

/// A whole render in one call.
FilmState render(const Scene& scene, const Integrator& integrator, const Budget& budget);

}  // namespace nacre
