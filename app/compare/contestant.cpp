#include "app/compare/contestant.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/compare/awake_stopwatch.h"
#include "app/version.h"
#include "io/followed_folder.h"

namespace nacre {

Contestant::Contestant(Entry entry, uint32_t runs, uint32_t first_replica, std::filesystem::path stem,
                       const Diagnostics::Sink& warn)
    : entry_(std::move(entry)), stem_(std::move(stem)) {
    for (uint32_t run = 0; run < runs; ++run) {
        Checkpoint start{{"[]", entry_.fingerprint, build_identity(), processor_name()},
                         FilmState(entry_.scene.camera().film().layout())};
        try {
            if (std::filesystem::exists(file_of(run))) start = read_checkpoint(file_of(run));
        } catch (const InputError& error) {
            warn(fmt::format("{}; that run starts again", error.what()));
        }
        runs_.emplace_back(std::move(start), entry_, first_replica + run);
    }
    for (const auto& moment : nlohmann::json::parse(runs_[0].header.job))
        history.push_back({moment[0], moment[1], moment[2]});
}

std::filesystem::path Contestant::file_of(size_t run) const {
    return fmt::format("{}-{}.checkpoint.exr", stem_.string(), run);
}

uint32_t Contestant::samples() const {
    uint32_t most = 0;
    for (const Run& run : runs_)
        most = std::max(most, std::ranges::max(run.film.at_rest().tiles, {}, &FilmState::Tile::samples).samples);
    return most;
}

double Contestant::seconds() const {
    double sum = 0;
    for (const Run& run : runs_) sum += run.header.seconds;
    return sum / static_cast<double>(runs_.size());
}

double Contestant::rays() const {
    double sum = 0;
    for (const Run& run : runs_) sum += static_cast<double>(run.header.rays);
    return sum / static_cast<double>(runs_.size());
}

uint64_t Contestant::invalid_samples() const {
    uint64_t sum = 0;
    for (const Run& run : runs_) sum += run.film.at_rest().invalid_samples();
    return sum;
}

std::vector<Picture> Contestant::pictures() const {
    std::vector<Picture> all;
    all.reserve(runs_.size());
    for (const Run& run : runs_) all.push_back(run.film.at_rest().picture());
    return all;
}

bool Contestant::advance(size_t run, uint32_t samples) {
    auto& [header, film, renderer, is_saved] = runs_[run];
    if (film.mean_samples() >= samples) return true;
    const uint64_t rays_before = renderer.rays();
    AwakeStopwatch stopwatch;
    const double start = stopwatch.seconds();
    const bool is_done = renderer.render(film, {.samples = samples});
    header.seconds += stopwatch.seconds() - start;
    header.rays += renderer.rays() - rays_before;
    is_saved = false;
    return is_done;
}

void Contestant::stop() {
    for (Run& run : runs_) run.renderer.control().stop = true;
}

void Contestant::save() {
    nlohmann::json moments = nlohmann::json::array();
    for (const auto& [samples, seconds, error] : history)
        moments.push_back({samples, seconds, std::isfinite(error) ? error : 0});
    runs_[0].header.job = moments.dump();
    for (size_t run = 0; run < runs_.size(); ++run) {
        if (runs_[run].is_saved) continue;
        PendingFile file(file_of(run));
        write_checkpoint(file, runs_[run].header, runs_[run].film.at_rest());
        file.commit();
        runs_[run].is_saved = true;
    }
}

void Contestant::remove_checkpoints() const {
    std::error_code ignored;
    for (size_t run = 0; run < runs_.size(); ++run)
        std::filesystem::remove(FollowedFolder::place_of(file_of(run)), ignored);
}

}  // namespace nacre
