#include "tests/support/folder.h"

#include <cstdlib>
#include <fstream>

#include "io/files.h"

namespace nacre::test {

namespace fs = std::filesystem;

Folder::Folder() {
    std::string name = fs::temp_directory_path() / "nacré test XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
    path_ = name;
}

Folder::~Folder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

fs::path Folder::write(const std::string& name, std::string_view bytes) const {
    fs::create_directories((path_ / name).parent_path());
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return path_ / name;
}

std::string Folder::read(const std::string& name) const { return std::string(MappedFile(path_ / name).bytes()); }

fs::path project_file(const std::string& name) { return fs::path(NACRE_SOURCE) / name; }

}  // namespace nacre::test
