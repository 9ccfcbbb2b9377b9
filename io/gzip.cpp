#include "io/gzip.h"

#include <zlib.h>

#include <array>
#include <memory>

#include "core/scene/input_error.h"

namespace nacre {

std::string gunzip(const std::filesystem::path& path) {
    const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
    if (file == nullptr) throw InputError({path.string()}, "it cannot be opened");
    std::string bytes;
    std::array<char, 1 << 16> block{};
    for (int count = 0; (count = gzread(file.get(), block.data(), block.size())) > 0;) {
        bytes.append(block.data(), count);
        if (bytes.size() > size_t{1} << 32)
            throw InputError({path.string()}, "it unpacks to more than 4 GiB; unpack it first");
    }
    int status = Z_OK;
    gzerror(file.get(), &status);
    if (status != Z_OK) throw InputError({path.string()}, "its gzip data is damaged or cut short");
    return bytes;
}

}  // namespace nacre
