#include "io/file_guard.h"

#include <sys/stat.h>

#include <map>
#include <mutex>
#include <optional>

#include "io/checkpoint/checkpoint.h"

namespace nacre {
namespace {

namespace fs = std::filesystem;

using Inode = std::pair<dev_t, ino_t>;

std::optional<Inode> inode_of(const fs::path& path) {
    struct stat status{};
    return stat(path.c_str(), &status) == 0 ? std::optional(Inode{status.st_dev, status.st_ino}) : std::nullopt;
}

struct Ledger {
    std::mutex mutex;
    int guards = 0;
    std::map<Inode, fs::path> inputs;
} ledger;

bool is_input(const fs::path& path) {
    const auto inode = inode_of(path);
    const std::scoped_lock lock(ledger.mutex);
    const auto input = inode ? ledger.inputs.find(*inode) : ledger.inputs.end();
    // An input that is deleted during a render may hand its inode on to an output.
    return input != ledger.inputs.end() && inode_of(input->second) == inode;
}

void require_free(const fs::path& path, bool is_for_checkpoint) {
    if (!is_for_checkpoint && is_checkpoint(path))
        throw InputError({path.string()}, "it is a checkpoint, which an output must not replace");
    if (is_input(path))
        throw InputError({path.string()},
                         "it is an input, which an output must not replace; give the output another name");
}

}  // namespace

FileGuard::FileGuard() {
    const std::scoped_lock lock(ledger.mutex);
    ++ledger.guards;
}

FileGuard::~FileGuard() {
    const std::scoped_lock lock(ledger.mutex);
    if (--ledger.guards == 0) ledger.inputs.clear();
}

void note_input(const fs::path& path) {
    const auto inode = inode_of(path);
    const std::scoped_lock lock(ledger.mutex);
    if (inode && ledger.guards > 0) ledger.inputs[*inode] = path;
}

void require_replaceable(const fs::path& destination, const fs::path& written) {
    if (const std::scoped_lock lock(ledger.mutex); ledger.guards == 0) return;
    require_free(destination, is_checkpoint(written));
}

void require_scratch(const fs::path& scratch) {
    if (const std::scoped_lock lock(ledger.mutex); ledger.guards == 0) return;
    // What a killed save has left there looks like a checkpoint, and is not one to keep.
    require_free(scratch, true);
}

void require_outputs(std::span<const fs::path> results, std::span<const fs::path> checkpoints) {
    std::map<fs::path, fs::path> places;
    const auto claim = [&](const fs::path& path, bool is_for_checkpoint) {
        require_free(path, is_for_checkpoint);
        if (is_for_checkpoint && (path.extension() == ".part" || path.extension() == ".lock"))
            throw InputError({path.string()}, "Nacre keeps the names that end in .part and .lock for its own files");
        std::error_code ignored;
        const fs::path place = fs::weakly_canonical(fs::absolute(behind_links(path)), ignored);
        for (const char* suffix : {"", ".part", ".lock"}) {
            const auto [known, is_new] = places.try_emplace(place.string() + suffix, path);
            if (!is_new && !place.empty())
                throw InputError({path.string()},
                                 "it would take the place of another output, " + known->second.string());
        }
        require_writable(path);
    };
    for (const fs::path& path : checkpoints) claim(path, true);
    for (const fs::path& path : results) claim(path, false);
}

}  // namespace nacre
