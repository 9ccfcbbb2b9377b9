#pragma once

#include <functional>
#include <optional>

#include "core/film/film.h"
#include "core/schedule/shard.h"
#include "integrators/integrator.h"

namespace nacre {

/// Which of many independent renders of one scene this is, and which share of it.
struct RenderIdentity {
    Shard shard;
    /// Renders with different numbers are as independent as those with different seeds.
    uint32_t replica = 0;

    uint32_t salted(uint32_t key) const { return replica == 0 ? key : combine_keys(key, replica); }
};

/// The moment before some more samples are taken. No worker is running.
struct RoundStart {
    /// The fewest samples that a tile has, of those that want more.
    uint32_t sample;
    Film& film;
    /// Long work asks this often. Once it is true, the work is dropped and nothing further is rendered.
    std::function<bool()> is_stopped;
    uint64_t rays_traced = 0;
};

/// How many paths a sample of each pixel is the mean of, during one round.
struct Allotment {
    /// Makes the round's paths independent of all earlier ones.
    uint32_t key = 0;
    uint32_t first_sample = 0;
    /// For each pixel of the crop: 2^this paths a sample. Below 0, that many samples repeat one path.
    std::vector<int16_t> doublings;
};

/// What the workers of one render share, such as a photon map. It changes only between rounds, which end at fixed
/// sample counts, so that the picture depends on neither the threads nor the stops.
class Session {
public:
    Session() = default;
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    virtual ~Session() = default;

    virtual std::unique_ptr<Integrator::Worker> make_worker() const = 0;

    /// No tile goes past this count until all have reached it.
    virtual uint32_t end_of_round(uint32_t /*sample*/) const { return ~0u; }

    /// Called before each round, and in the middle of one that is resumed or taken further.
    virtual void prepare(RoundStart& /*start*/) {}

    /// Null where each sample is one path.
    virtual const Allotment* allotment() const { return nullptr; }

    /// The time of all of this round's camera rays, if they share one.
    virtual std::optional<float> instant() const { return std::nullopt; }

    /// Gives the number from which all of this round's paths draw their wavelengths, if they share them.
    virtual std::optional<float> wavelength_number() const { return std::nullopt; }

    /// Whether the workers make splats, which the first `prepare` may settle. If so, a round also ends at each power of
    /// two.
    virtual bool splats() const { return false; }
    /// If there is one, this worker gets one ray for each sample, whatever the Allotment, and only makes splats.
    virtual std::unique_ptr<Integrator::Worker> make_light_tracer() const { return nullptr; }
    /// How many pixels share their paths in this round: 1, 4 or 16.
    virtual uint32_t pixels_in_group() const { return 1; }
};

/// It serves an integrator whose workers share nothing.
class PlainSession : public Session {
public:
    PlainSession(const Integrator& integrator, const Scene& scene) : integrator_(integrator), scene_(scene) {}

    std::unique_ptr<Integrator::Worker> make_worker() const override { return integrator_.make_worker(scene_); }

private:
    const Integrator& integrator_;
    const Scene& scene_;
};

}  // namespace nacre
