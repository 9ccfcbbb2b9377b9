// Decides what a command may replace: no file that it reads, no checkpoint, and none of its other outputs.
#pragma once

#include <filesystem>
#include <span>

namespace nacre {

/// While one of these lives, the files that are read are noted, and no PendingFile replaces one of them or a
/// checkpoint. A program that uses the library's readers and writers outside a job may replace what it likes.
class FileGuard {
public:
    FileGuard();
    FileGuard(const FileGuard&) = delete;
    FileGuard& operator=(const FileGuard&) = delete;
    ~FileGuard();
};

/// Readers call this. A file that is not there is left out.
void note_input(const std::filesystem::path& path);

/// Throws an InputError if a guard lives, and forbids that `written` take the place of `destination`.
void require_replaceable(const std::filesystem::path& destination, const std::filesystem::path& written);

/// Does the same for the file beside a destination in which a PendingFile is written.
void require_scratch(const std::filesystem::path& scratch);

/// Lets a command fail before its work and not after, so call it once the inputs are read. It throws an InputError for
/// a file that may not be replaced or is named twice, and an OutputError for one that cannot be written.
void require_outputs(std::span<const std::filesystem::path> results,
                     std::span<const std::filesystem::path> checkpoints = {});

inline void require_output(const std::filesystem::path& result) { require_outputs({&result, 1}); }

}  // namespace nacre
