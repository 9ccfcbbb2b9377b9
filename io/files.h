// Reading whole files, and replacing them so that no crash leaves half of one.
#pragma once

#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string_view>

namespace nacre {

/// A result could not be written. The message names the file and the cause.
class OutputError : public std::runtime_error {
public:
    OutputError(const std::filesystem::path& path, const std::string& cause)
        : std::runtime_error("cannot write " + path.string() + ": " + cause) {}
};

/// A file's bytes, mapped into memory.
class MappedFile {
public:
    /// A command reads its own files, such as its checkpoint, and may still replace them.
    enum class Role : uint8_t { input, own };

    /// Throws an InputError with the path and the system's reason.
    explicit MappedFile(const std::filesystem::path& path, Role role = Role::input);
    MappedFile(const MappedFile&) = delete;
    MappedFile& operator=(const MappedFile&) = delete;
    ~MappedFile();

    std::string_view bytes() const { return {static_cast<const char*>(address_), size_}; }

private:
    void* address_ = nullptr;
    size_t size_ = 0;
};

/// A file that is written beside its place, and takes that place only once it is whole. Failures throw an OutputError.
class PendingFile {
public:
    explicit PendingFile(std::filesystem::path destination);
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    /// Removes it, unless it was committed.
    ~PendingFile();

    void write(size_t offset, std::string_view bytes);
    /// Waits until the bytes are on the disk, which is also when some file systems report that they are full.
    void sync();
    /// Syncs it, and renames it over the destination, whose permissions it takes. Within a job, replacing one of its
    /// inputs or a checkpoint is an InputError.
    void commit();

    const std::filesystem::path& destination() const { return destination_; }
    const std::filesystem::path& temporary() const { return temporary_; }

private:
    [[noreturn]] void fail() const;
    void inherit_permissions(std::filesystem::perms more) const;

    std::filesystem::path destination_;
    std::filesystem::path temporary_;
    int descriptor_;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Throws an OutputError now if writing the file later is bound to fail. It changes nothing.
void require_writable(const std::filesystem::path& path);

/// The end of a chain of symbolic links, which need not exist. Renaming over a link would cut it.
std::filesystem::path behind_links(std::filesystem::path path);

/// Whether `path` still names the open file. After waiting for a lock it may not.
bool is_same_file(int descriptor, const std::filesystem::path& path);

/// The line, from 1, on which an offset into a text falls. A line ends in LF, CRLF or CR.
int line_at(std::string_view text, size_t offset);

/// Without the byte order mark that some editors put before UTF-8. That of UTF-16 is an InputError about `file`.
std::string_view utf8_text(std::string_view bytes, const std::string& file);

/// Throws an InputError if writing `output` would replace `input`.
void require_distinct(const std::filesystem::path& output, const std::filesystem::path& input);

}  // namespace nacre
