#include "io/checkpoint/checkpoint_store.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include "io/followed_folder.h"

namespace nacre {

namespace fs = std::filesystem;

fs::path previous_checkpoint(const fs::path& path) {
    return fs::path(path).replace_extension(".previous" + path.extension().string());
}

std::optional<FoundCheckpoint> find_checkpoint(const fs::path& path, const Diagnostics::Sink& warn) {
    const fs::path previous = previous_checkpoint(path);
    std::error_code ignored;
    if (!fs::exists(path, ignored) && !fs::exists(previous, ignored)) return std::nullopt;
    try {
        return FoundCheckpoint{read_checkpoint(path), false};
    } catch (const NewerCheckpoint&) {
        throw;
    } catch (const InputError& error) {
        if (!fs::exists(previous, ignored)) throw;
        warn(std::string(error.what()) + "; falling back to the one before, " + previous.string());
    }
    return FoundCheckpoint{read_checkpoint(previous), true};
}

Checkpoint require_checkpoint(const fs::path& path, const Diagnostics::Sink& warn) {
    auto found = find_checkpoint(path, warn);
    if (!found) throw InputError({path.string()}, "there is no such checkpoint");
    return std::move(found->checkpoint);
}

CheckpointStore::CheckpointStore(fs::path path) : path_(std::move(path)), lock_path_(behind_links(path_) += ".lock") {
    // The system drops the lock when its process dies, so a killed render leaves nothing to clean up.
    while (!is_same_file(lock_, lock_path_)) {
        if (lock_ >= 0) close(lock_);
        lock_ = open(lock_path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (lock_ < 0) throw OutputError(path_, std::generic_category().message(errno));
        if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
            close(lock_);
            throw InputError({path_.string()}, "another process is rendering with this checkpoint");
        }
    }
}

CheckpointStore::~CheckpointStore() {
    const fs::path moved = behind_links(FollowedFolder::place_of(path_)) += ".lock";
    // A lock is empty, so any other file of that name is the user's.
    std::error_code ignored;
    if (is_same_file(lock_, moved) && fs::is_empty(moved, ignored)) unlink(moved.c_str());
    close(lock_);
}

std::optional<Checkpoint> CheckpointStore::resume(const Diagnostics::Sink& warn) {
    auto found = find_checkpoint(path_, warn);
    if (!found) return std::nullopt;
    latest_ = found->is_previous ? Latest::previous : Latest::newest;
    return std::move(found->checkpoint);
}

fs::path CheckpointStore::set_aside() {
    const fs::path newest = behind_links(path_);
    fs::path kept = newest;
    std::string state = "finished";
    try {
        const auto found = find_checkpoint(path_, [](const std::string&) {});
        if (found && found->is_previous) kept = previous_checkpoint(path_);
        if (found && !found->checkpoint.header.finished) state = "unfinished";
    } catch (const InputError&) {
        state = "unread";
    }
    for (int number = 1;; ++number) {
        fs::path aside = fs::path(kept == newest ? newest : path_)
                             .replace_extension(fmt::format(".{}-{}{}", state, number, path_.extension().string()));
        if (fs::exists(fs::symlink_status(aside))) continue;
        fs::rename(kept, aside);
        fs::remove(newest);
        fs::remove(previous_checkpoint(path_));
        return aside;
    }
}

void CheckpointStore::save(const CheckpointHeader& header, const FilmState& film,
                           const std::function<void()>& after_each_row) {
    PendingFile file(path_);
    write_checkpoint(file, header, film, after_each_row);
    file.sync();
    const fs::path previous = previous_checkpoint(file.destination());
    std::error_code ignored;
    // A damaged file must not push out the good one, and another render's must not pass for this one's.
    if (latest_ == Latest::neither) fs::remove(previous, ignored);
    if (latest_ == Latest::newest) {
        // With a second name, the first never goes missing. Some file systems have no links.
        const fs::path newest = behind_links(file.destination());
        fs::remove(previous, ignored);
        if (link(newest.c_str(), previous.c_str()) != 0) fs::rename(newest, previous, ignored);
        latest_ = Latest::previous;
    }
    file.commit();
    latest_ = Latest::newest;
}

}  // namespace nacre
