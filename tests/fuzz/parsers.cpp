// libFuzzer's entry points. NACRE_FUZZ names the parser, and NACRE_FUZZ_SEEDS a folder to write its first inputs to.

#include <cstdlib>
#include <fstream>
#include <map>

#include "app/job/job_record.h"
#include "app/job/loaded_scene.h"
#include "integrators/renderer.h"
#include "io/checkpoint/checkpoint.h"
#include "io/measured/measured_readers.h"
#include "io/mesh/mesh_readers.h"
#include "io/volume/volume_readers.h"
#include "tests/support/specimens.h"

namespace nacre::test {
namespace {

namespace fs = std::filesystem;

const Folder& folder() {
    static const Folder one;
    return one;
}

/// The bytes are their own material library too, so that one input can hold both an OBJ and its MTL.
void try_scene(const std::string& bytes) {
    folder().write("input.mtl", bytes);
    Diagnostics diagnostics([](const std::string&) {});
    const LoadedScene loaded({.file = folder().write("input", bytes), .integrator = "mis:max_depth=3", .size = "2x2"},
                             diagnostics);
    loaded.fingerprint();
    render(loaded.scene(), loaded.integrator(), {.samples = 1});
}

void touch_every_corner(const MeshData& mesh) {
    for (const Triangle& triangle : mesh.triangles) {
        if (std::ranges::max(triangle) >= mesh.positions.size()) std::abort();
    }
}

/// As a file, and as the inflated part of one, which mutations would seldom reach.
void try_serialized(const std::string& bytes) {
    const bool is_file = bytes.starts_with("\x1c\x04");
    touch_every_corner(
        read_serialized(is_file ? bytes : serialized_of(bytes), "input", is_file && bytes.size() % 4 == 3 ? 1 : 0));
}

void try_measured(const std::string& bytes) {
    const std::string name = bytes.starts_with('<') ? "klems.xml" : bytes.starts_with('t') ? "rgl.bsdf" : "merl.binary";
    read_measured(bytes, name);
    folder().write(name, bytes);
    try_scene(folder().read(name + ".scene"));
}

void try_volume(const std::string& bytes) {
    media::read_vol(bytes);
    folder().write("smoke.vol", bytes);
    try_scene(folder().read("smoke.vol.scene"));
}

/// With the right checksum, or nothing would get past that.
void try_checkpoint(const std::string& bytes) {
    std::string sealed = bytes;
    const Checksum checksum = checksum_of(bytes);
    const fs::path path =
        folder().write("input.exr", sealed.replace(checksum.offset, checksum.digits.size(), checksum.digits));
    const Checkpoint checkpoint = read_checkpoint(path);
    checkpoint.film.picture();
    restore_job(checkpoint.header.job, path);
}

struct Target {
    void (*parse)(const std::string& bytes);
    std::vector<std::string> seeds;
};

const Target& target() {
    static const std::map<std::string, Target> targets{
        {"scenes",
         {try_scene,
          {"native.xml", "metu.xml", "metu.json", "utah.xml", "~brown.xml", "job.ini", "both.obj", "cornell.xml",
           "materials.xml", "caustics.xml", "fog.xml", "cloud.xml"}}},
        {"gltf", {try_scene, {"model.gltf", "model.glb"}}},
        {"pbrt", {try_scene, {"scene.pbrt"}}},
        {"ply",
         {[](const std::string& bytes) { touch_every_corner(read_ply(bytes, "input")); }, {"mesh.ply", "binary.ply"}}},
        {"serialized", {try_serialized, {"mesh.serialized"}}},
        {"measured", {try_measured, {"rgl.bsdf", "klems.xml"}}},
        {"volumes", {try_volume, {"smoke.vol"}}},
        {"checkpoints", {try_checkpoint, {"furnace.checkpoint.exr"}}}};
    static const Target& chosen =
        targets.at(std::getenv("NACRE_FUZZ"));  // NOLINT(concurrency-mt-unsafe,clang-analyzer-*)
    return chosen;
}

void write_seeds(const fs::path& corpus) {
    write_specimens(folder());
    folder().write("both.obj", "mtllib input.mtl\n" + folder().read("mesh.obj") + folder().read("paint.mtl") +
                                   "map_Kd -s 2 2 tile.png\n");
    for (const char* source : {"scenes", "tests/checkpoints/version-1"})
        fs::copy(project_file(source), folder().path(), fs::copy_options::recursive);
    for (const std::string& name : target().seeds)
        fs::copy_file(folder() / name, corpus / name, fs::copy_options::overwrite_existing);
}

}  // namespace
}  // namespace nacre::test

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chooses these names
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
    nacre::test::write_seeds(std::getenv("NACRE_FUZZ_SEEDS"));  // NOLINT(concurrency-mt-unsafe)
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) try {
    nacre::test::target().parse({bytes, size});
    return 0;
} catch (const nacre::InputError&) {
    return 0;
}
// NOLINTEND(readability-identifier-naming)
