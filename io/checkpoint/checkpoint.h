// The checkpoint file, whose format docs/long-renders.md describes.
#pragma once

#include <functional>
#include <map>
#include <memory>

#include "core/film/film_state.h"
#include "core/scene/fingerprint.h"
#include "io/files.h"

namespace nacre {

/// This is the newest. A checkpoint that has neither layers nor guides is still written as version 1.
inline constexpr int checkpoint_format_version = 2;

/// All that a checkpoint holds beside its film.
struct CheckpointHeader {
    /// The settings, as JSON.
    std::string job;
    Fingerprint fingerprint;
    std::string build;
    std::string processor;
    // Over all of the render's runs.
    double seconds = 0;
    uint64_t rays = 0;
    /// Whether its budget is spent.
    bool finished = false;
    /// These are the views of the first hit that have been rendered, by name, so that denoising needs no scene.
    std::shared_ptr<const std::map<std::string, Picture>> guides;
};

struct Checkpoint {
    CheckpointHeader header;
    FilmState film;
};

/// The file is whole, but only a later Nacre can read it.
class NewerCheckpoint : public InputError {
public:
    using InputError::InputError;
};

/// Writes the file, but does not commit it. `after_each_row` may throw to give up.
void write_checkpoint(
    PendingFile& file, const CheckpointHeader& header, const FilmState& film,
    const std::function<void()>& after_each_row = [] {});

struct Checksum {
    /// Where it belongs in the file.
    size_t offset;
    std::string digits;
};

/// It covers every byte of a checkpoint but the digits themselves.
Checksum checksum_of(std::string_view bytes);

/// Whether the file starts as a checkpoint does. It may still be damaged.
bool is_checkpoint(const std::filesystem::path& path);

/// Throws an InputError unless every byte is as it was written.
Checkpoint read_checkpoint(const std::filesystem::path& path);

}  // namespace nacre
