#include "io/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

#include "core/scene/input_error.h"
#include "io/file_guard.h"
#include "io/followed_folder.h"

namespace nacre {
namespace {

namespace fs = std::filesystem;

std::string system_reason() { return std::generic_category().message(errno); }

}  // namespace

fs::path behind_links(fs::path path) {
    // The system gives up on a loop of links after as many.
    constexpr int most_links = 40;
    std::error_code error;
    for (int link = 0; link < most_links && fs::is_symlink(path, error); ++link)
        path = FollowedFolder::place_of(path.parent_path() / fs::read_symlink(path, error));
    return path;
}

MappedFile::MappedFile(const fs::path& path, Role role) {
    if (role == Role::input) note_input(path);
    const auto unreadable = [&](const std::string& reason) {
        return InputError("cannot read " + path.string() + ": " + reason);
    };
    std::error_code error;
    size_ = fs::file_size(path, error);
    if (error) throw unreadable(error.message());
    if (size_ == 0) return;
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) throw unreadable(system_reason());
    address_ = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor, 0);
    const std::string reason = system_reason();
    close(descriptor);
    if (address_ == MAP_FAILED) throw unreadable(reason);
}

MappedFile::~MappedFile() {
    if (size_ > 0) munmap(address_, size_);
}

PendingFile::PendingFile(fs::path destination) : destination_(std::move(destination)), descriptor_(-1) {
    destination_ = FollowedFolder::place_of(destination_);
    std::error_code error;
    if (fs::is_symlink(behind_links(destination_), error)) throw OutputError(destination_, "its links form a loop");
    if (fs::exists(destination_, error) && !fs::is_regular_file(destination_, error)) {
        throw OutputError(destination_, "it is a folder or a device");
    }
    // One name for each destination, so that what a killed process leaves behind is used again and never piles up.
    // Its lock keeps two processes from writing it at once.
    temporary_ = behind_links(destination_) += ".part";
    require_scratch(temporary_);
    do {
        if (descriptor_ >= 0) close(descriptor_);
        descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
        if (descriptor_ < 0) fail();
        flock(descriptor_, LOCK_EX);
    } while (!is_same_file(descriptor_, temporary_));
    if (ftruncate(descriptor_, 0) != 0) fail();
    inherit_permissions(fs::perms::owner_read | fs::perms::owner_write);
}

void PendingFile::inherit_permissions(fs::perms more) const {
    struct stat old{};
    if (stat(destination_.c_str(), &old) != 0) return;
    // Not every user may give a file away, and some file systems keep no permissions.
    [[maybe_unused]] const bool is_owned_alike =
        fchown(descriptor_, old.st_uid, old.st_gid) == 0 || fchown(descriptor_, -1, old.st_gid) == 0;
    fchmod(descriptor_, (old.st_mode & ACCESSPERMS) | static_cast<mode_t>(more));
}

PendingFile::~PendingFile() {
    if (is_same_file(descriptor_, temporary_)) unlink(temporary_.c_str());
    close(descriptor_);
}

void PendingFile::fail() const { throw OutputError(destination_, system_reason()); }

void PendingFile::write(size_t offset, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
        if (written < 0) fail();
        bytes.remove_prefix(written);
        offset += written;
    }
}

void PendingFile::sync() {
    if (fsync(descriptor_) != 0) fail();
}

void PendingFile::commit() {
    require_replaceable(destination_, temporary_);
    inherit_permissions(fs::perms::none);
    sync();
    if (rename(temporary_.c_str(), behind_links(destination_).c_str()) != 0) fail();
    // The new name survives a power cut only once its folder is synced too.
    const int folder = open(fs::absolute(temporary_).parent_path().c_str(), O_RDONLY | O_CLOEXEC);
    if (folder < 0) return;
    fsync(folder);
    close(folder);
}

void write_file(const fs::path& path, std::string_view bytes) {
    PendingFile file(path);
    file.write(0, bytes);
    file.commit();
}

void require_writable(const fs::path& path) { const PendingFile trial(path); }

bool is_same_file(int descriptor, const fs::path& path) {
    struct stat opened{};
    struct stat named{};
    return fstat(descriptor, &opened) == 0 && stat(path.c_str(), &named) == 0 && opened.st_dev == named.st_dev &&
           opened.st_ino == named.st_ino;
}

int line_at(std::string_view text, size_t offset) {
    int line = 1;
    for (size_t at = 0; at < std::min(offset, text.size()); ++at) {
        if (text[at] == '\n' || (text[at] == '\r' && !text.substr(at + 1).starts_with('\n'))) ++line;
    }
    return line;
}

std::string_view utf8_text(std::string_view bytes, const std::string& file) {
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
        throw InputError({file}, "it is UTF-16, which only XML may be; save it as UTF-8");
    return bytes.starts_with("\xEF\xBB\xBF") ? bytes.substr(3) : bytes;
}

void require_distinct(const std::filesystem::path& output, const std::filesystem::path& input) {
    std::error_code ignored;
    if (std::filesystem::equivalent(output, input, ignored))
        throw InputError({output.string()}, "it is an input, which an output must not replace");
}

}  // namespace nacre
