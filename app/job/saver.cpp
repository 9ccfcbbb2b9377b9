#include "app/job/saver.h"

#include <fmt/format.h>

#include <thread>

#include "app/job/signals.h"
#include "core/text/durations.h"

namespace nacre {
namespace {

/// A save that gives way to the last one.
class Superseded : public std::exception {};

void give_way() {
    if (signals::stop_requested()) throw Superseded();
}

std::optional<OutputError> failure_of(const std::function<void()>& write) {
    try {
        write();
    } catch (const OutputError& error) {
        return error;
    }
    return std::nullopt;
}

void pause_unless_stopped(double seconds) {
    for (const Stopwatch paused; paused.seconds() < seconds && !signals::stop_requested();)
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
}

}  // namespace

void Saver::write_images(const CheckpointHeader& header, const FilmState& film) const {
    outputs_.write(film, describe_render(job_, header.fingerprint, film, header.seconds), header.finished);
}

bool Saver::save_meanwhile(const RunningRender& render) {
    bool is_saved = false;
    try {
        // Only the last save may say that the render is finished: it alone goes on to the final images.
        CheckpointHeader header = render.header();
        header.finished = false;
        header.guides = outputs_.guides();
        const FilmState film = render.film().snapshot();
        const auto unsaved =
            store_ != nullptr ? failure_of([&] { store_->save(header, film, give_way); }) : std::nullopt;
        is_saved = store_ != nullptr && !unsaved;
        if (is_saved) since_saved_ = {};
        if (unsaved) {
            console_.warn(
                fmt::format("{}; the work of the last {} is not saved, but the render goes on and will try again",
                            unsaved->what(), format_duration(since_saved_.seconds())));
        }
        give_way();
        write_images(header, film);
    } catch (const Superseded&) {
        return is_saved;
    } catch (const std::exception& error) {
        console_.warn(fmt::format("{}; the render goes on", error.what()));
    }
    return is_saved;
}

void Saver::save_last(const RunningRender& render, bool with_checkpoint) {
    CheckpointHeader header = render.header();
    header.guides = outputs_.guides();
    const FilmState& film = render.film().at_rest();
    const double patience = since_saved_.seconds();
    const Stopwatch waited;
    for (bool is_first = true;; is_first = false) {
        const auto unsaved =
            store_ != nullptr && with_checkpoint ? failure_of([&] { store_->save(header, film); }) : std::nullopt;
        const auto unwritten = failure_of([&] { write_images(header, film); });
        if (!unsaved && !unwritten) return;

        const OutputError& error = unsaved ? *unsaved : *unwritten;
        const bool is_safe = store_ != nullptr && !unsaved;
        // A stopped render's images are only a preview.
        if (is_safe && !header.finished) return console_.warn(error.what());
        if (is_safe || signals::stop_requested() || waited.seconds() >= patience) {
            if (unsaved && unwritten) console_.warn(unwritten->what());
            throw OutputError(error);
        }
        if (is_first)
            console_.warn(fmt::format("{}; the render has ended, and will keep trying for {}", error.what(),
                                      format_duration(patience)));
        pause_unless_stopped(std::min(patience / 10, 30.0));
    }
}

}  // namespace nacre
