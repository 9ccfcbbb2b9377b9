#include "app/version.h"

#include <dlfcn.h>

#include <fstream>

#include "core/scene/fingerprint.h"
#include "core/text/words.h"
#include "io/files.h"

namespace nacre {

std::string_view version() { return NACRE_VERSION; }

std::string_view compiler_path() { return NACRE_COMPILER; }

std::filesystem::path library_path() {
    static const char in_this_library = 0;
    Dl_info library{};
    dladdr(&in_this_library, &library);
    return std::filesystem::weakly_canonical(library.dli_fname);
}

std::string build_identity() { return std::string(version()) + " " + hash_bytes(MappedFile(library_path()).bytes()); }

bool is_portable_build() { return NACRE_NATIVE == 0; }

std::string processor_name() {
    std::ifstream info("/proc/cpuinfo");
    std::string name;
    for (std::string line; std::getline(info, line) && !line.empty();) {
        const std::string_view key = trim(std::string_view(line).substr(0, line.find(':')));
        if (key != "model name" && key != "cpu family" && key != "model" && key != "CPU part") continue;
        name += (name.empty() ? "" : " / ") + std::string(trim(line.substr(line.find(':') + 1)));
    }
    return name;
}

std::string processor_model() {
    const std::string name = processor_name();
    return std::string(trim(name.substr(name.rfind('/') + 1)));
}

}  // namespace nacre
