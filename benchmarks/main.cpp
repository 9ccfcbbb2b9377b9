#include <fmt/format.h>

#include <vector>

#include "benchmarks/benchmarks.h"

int main(int argc, char** argv) try {
    using namespace nacre::bench;
    const std::string wanted = argc > 1 ? argv[1] : "all";
    const std::vector<std::filesystem::path> files(argv + std::min(argc, 2), argv + argc);
    bool ran = false;
    const auto is_wanted = [&](const char* name) {
        ran = ran || wanted == name || wanted == "all";
        return wanted == name || wanted == "all";
    };
    // It forks, so it comes before any thread is started.
    if (is_wanted("cloud")) cloud();
    if (is_wanted("rays")) rays(files);
    if (is_wanted("scaling")) scaling(files);
    if (is_wanted("bsdfs")) bsdfs(files);
    if (is_wanted("checkpoints")) checkpoints();
    if (!ran)
        fmt::print(stderr,
                   "usage: ./dev bench [rays [SCENE...] | scaling [SCENE] | bsdfs [MEASURED_FILE...] | checkpoints | "
                   "cloud]\n");
    return ran ? 0 : 2;
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
}
