#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace nacre::test {

/// A new folder, removed with all that it holds. Its name has a space and an accent, as users' folders do.
class Folder {
public:
    Folder();
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder();

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::string& name) const { return path_ / name; }
    std::filesystem::path write(const std::string& name, std::string_view bytes) const;
    std::string read(const std::string& name) const;

private:
    std::filesystem::path path_;
};

/// A file of the project, by its path from the root.
std::filesystem::path project_file(const std::string& name);

}  // namespace nacre::test
