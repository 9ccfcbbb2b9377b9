#include "io/followed_folder.h"

#include <fcntl.h>
#include <unistd.h>

#include <vector>

#include "io/files.h"

namespace nacre {
namespace {

namespace fs = std::filesystem;

std::mutex mutex;
std::vector<FollowedFolder*> followed;

int open_folder(const fs::path& folder) { return open((folder / ".").c_str(), O_PATH | O_CLOEXEC); }

}  // namespace

FollowedFolder::FollowedFolder(fs::path folder, Diagnostics::Sink warn)
    : name_(std::move(folder)),
      first_place_(fs::absolute(name_ / ".").parent_path()),
      place_(name_),
      warn_(std::move(warn)),
      descriptor_(open_folder(name_)) {
    const std::scoped_lock lock(mutex);
    followed.push_back(this);
}

FollowedFolder::~FollowedFolder() {
    const std::scoped_lock lock(mutex);
    std::erase(followed, this);
    if (descriptor_ >= 0) close(descriptor_);
}

fs::path FollowedFolder::place_of(const fs::path& file) {
    const std::scoped_lock lock(mutex);
    for (FollowedFolder* folder : followed) {
        if (folder->name_ / file.filename() != file) continue;
        folder->catch_up();
        return folder->place_ / file.filename();
    }
    return file;
}

void FollowedFolder::catch_up() {
    std::error_code error;
    // The system keeps the name of an open folder up to date. That of a deleted one leads nowhere.
    const fs::path now = fs::read_symlink("/proc/self/fd/" + std::to_string(descriptor_), error);
    if (error) return;
    if (is_same_file(descriptor_, now)) {
        if (is_same_file(descriptor_, place_ / ".")) return;
        place_ = now;
        return warn_("the folder " + first_place_.string() + " has moved, so its files now go to " + now.string());
    }
    fs::create_directories(first_place_, error);
    const int again = open_folder(first_place_);
    if (again < 0) return;
    close(descriptor_);
    descriptor_ = again;
    place_ = first_place_;
    warn_("the output's folder is gone, so its files go to a new " + place_.string());
}

}  // namespace nacre
