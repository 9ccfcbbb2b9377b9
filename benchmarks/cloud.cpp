#include <fmt/format.h>

#include "benchmarks/benchmarks.h"

#ifndef NACRE_OPENVDB

void nacre::bench::cloud() { fmt::print("this build has no OpenVDB\n"); }

#else

#include <openvdb/openvdb.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>

#include "core/math/vector.h"
#include "core/sampling/rng.h"

namespace nacre::bench {
namespace {

namespace fs = std::filesystem;

/// Writes forty puffs within a cube of this many voxels a side, with no compression.
void write_cloud(const fs::path& file, int side) {
    openvdb::initialize();
    const openvdb::FloatGrid::Ptr grid = openvdb::FloatGrid::create();
    grid->setTransform(openvdb::math::Transform::createLinearTransform(1.0 / side));
    auto voxels = grid->getAccessor();
    Rng rng(1);
    const int radius = side / 12;
    const auto place = [&] { return radius + static_cast<int>(rng.bits() % (side - 2 * radius)); };
    for (int puff = 0; puff < 40; ++puff) {
        const openvdb::Coord centre{place(), place(), place()};
        for (const openvdb::Coord voxel : openvdb::CoordBBox(centre.offsetBy(-radius), centre.offsetBy(radius))) {
            const double density = 1 - (voxel - centre).asVec3d().length() / radius;
            if (density > 0) voxels.setValue(voxel, voxels.getValue(voxel) + static_cast<float>(density));
        }
    }
    voxels.setValue({0, 0, 0}, 1);
    voxels.setValue(openvdb::Coord(side - 1), 1);
    openvdb::io::File output(file.string());
    output.setCompression(openvdb::io::COMPRESS_NONE);
    output.write({grid});
}

/// Runs `work` in a process of its own, and gives that process's peak memory in bytes.
template <class Work>
double peak_memory_of(Work work) {
    const pid_t child = fork();
    if (child == 0) {
        work();
        _exit(0);
    }
    int status = 0;
    rusage usage{};
    if (wait4(child, &status, 0, &usage) < 0 || status != 0) throw std::runtime_error("the cloud's process failed");
    return 1024.0 * static_cast<double>(usage.ru_maxrss);
}

}  // namespace

void cloud() {
    const fs::path folder = fs::temp_directory_path() / fmt::format("nacre-cloud-{}", getpid());
    fs::create_directory(folder);
    const fs::path scene = folder / "cloud.xml";
    std::ofstream(scene) << R"(<scene version="3.0.0"><integrator type="volpath"/><emitter type="constant"/>
        <sensor type="perspective"><transform name="to_world"><translate x="0.5" y="0.5" z="-1"/></transform>
        <medium type="heterogeneous"><float name="scale" value="50"/>
        <volume type="gridvolume" name="sigma_t"><string name="filename" value="cloud.vdb"/></volume></medium></sensor></scene>)";
    const auto render = [&](int side) {
        peak_memory_of([&] { write_cloud(folder / "cloud.vdb", side); });
        return peak_memory_of([&] {
            execl(NACRE_PROGRAM, "nacre", "render", scene.c_str(), "--size", "64x64", "--spp", "4", "--quiet",
                  "--no-checkpoint", "-o", (folder / "cloud.exr").c_str(), nullptr);
            _exit(1);
        });
    };
    const double without = render(12);
    const double with = render(512);
    const auto data = static_cast<double>(fs::file_size(folder / "cloud.vdb"));
    fmt::print(
        "a sparse cloud of 512 x 512 x 512 voxels, in a file of {:.0f} MB, adds {:.0f} MB to the peak: {:.2f} times\n",
        data / 1e6, (with - without) / 1e6, (with - without) / data);
    fs::remove_all(folder);
}

}  // namespace nacre::bench

#endif
