#pragma once

#include <deque>

#include "app/job/loaded_scene.h"
#include "integrators/renderer.h"
#include "io/checkpoint/checkpoint.h"

namespace nacre {

/// An integrator on a scene, with several independent renders that advance together and survive a stop.
class Contestant {
public:
    struct Entry {
        std::string name;
        const Scene& scene;
        const Integrator& integrator;
        Fingerprint fingerprint;
    };

    /// A moment at which all the runs had the same sample count.
    struct Moment {
        double samples;
        /// One run has taken this long.
        double seconds;
        double relative_mse;
    };

    /// Its checkpoints are named after `stem`, and it goes on from any that are there.
    Contestant(Entry entry, uint32_t runs, uint32_t first_replica, std::filesystem::path stem,
               const Diagnostics::Sink& warn);

    const Entry& entry() const { return entry_; }
    size_t run_count() const { return runs_.size(); }

    /// The most that any tile of any run has.
    uint32_t samples() const;
    /// Means over the runs.
    double seconds() const;
    double rays() const;
    uint64_t invalid_samples() const;
    std::vector<Picture> pictures() const;
    const FilmState& first_film() const { return runs_[0].film.at_rest(); }

    /// Takes one run to this count, with the threads of the caller's arena. Returns false if it was stopped.
    bool advance(size_t run, uint32_t samples);
    /// Any thread may call it.
    void stop();

    /// Throws an OutputError.
    void save();
    void remove_checkpoints() const;

    std::vector<Moment> history;

private:
    struct Run {
        Run(Checkpoint start, const Entry& entry, uint32_t replica)
            : header(std::move(start.header)),
              film(std::move(start.film)),
              renderer(entry.scene, entry.integrator, {.replica = replica}) {}

        CheckpointHeader header;
        Film film;
        Renderer renderer;
        bool is_saved = true;
    };

    std::filesystem::path file_of(size_t run) const;

    Entry entry_;
    std::filesystem::path stem_;
    std::deque<Run> runs_;
};

}  // namespace nacre
