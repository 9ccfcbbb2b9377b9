#pragma once

#include <optional>

#include "core/scene/diagnostics.h"
#include "io/checkpoint/checkpoint.h"

namespace nacre {

/// Where the checkpoint before `path` is kept: a.checkpoint.exr has a.checkpoint.previous.exr.
std::filesystem::path previous_checkpoint(const std::filesystem::path& path);

struct FoundCheckpoint {
    Checkpoint checkpoint;
    /// Whether the newest was damaged or missing.
    bool is_previous;
};

/// The newest that is whole; falling back to the one before is reported to `warn`. Empty where neither file exists,
/// and an InputError where neither can be read.
std::optional<FoundCheckpoint> find_checkpoint(const std::filesystem::path& path, const Diagnostics::Sink& warn);

/// The same, but a missing one is an InputError too.
Checkpoint require_checkpoint(const std::filesystem::path& path, const Diagnostics::Sink& warn);

/// One render's checkpoint and the one before it, which no other process may use while this lives.
class CheckpointStore {
public:
    /// Throws an InputError if another process has them, and an OutputError if they cannot be written.
    explicit CheckpointStore(std::filesystem::path path);
    CheckpointStore(const CheckpointStore&) = delete;
    CheckpointStore& operator=(const CheckpointStore&) = delete;
    ~CheckpointStore();

    const std::filesystem::path& path() const { return path_; }

    /// Acts as `find_checkpoint`. Later saves continue from what it gives; without this call they replace both files.
    std::optional<Checkpoint> resume(const Diagnostics::Sink& warn);

    /// Gives the newest whole checkpoint a name that no save will replace, and returns it.
    std::filesystem::path set_aside();

    /// Whatever happens, even an OutputError or a power cut, a whole checkpoint as new as the last one remains.
    void save(
        const CheckpointHeader& header, const FilmState& film, const std::function<void()>& after_each_row = [] {});

private:
    /// Which file holds this render's latest state.
    enum class Latest : uint8_t { neither, newest, previous };

    std::filesystem::path path_;
    std::filesystem::path lock_path_;
    int lock_ = -1;
    Latest latest_ = Latest::neither;
};

}  // namespace nacre
