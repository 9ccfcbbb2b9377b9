#include "io/volume/volume_readers.h"

#include "core/scene/input_error.h"
#include "io/files.h"

namespace nacre::media {

VoxelGrid read_voxels(const std::filesystem::path& path, std::string_view grid_name) {
    return blame({path.string()}, "", [&] {
        const MappedFile file(path);
        if (file.bytes().starts_with(" BDV")) return read_vdb(path, grid_name);
        if (!file.bytes().starts_with("VOL")) throw InputError("it is neither a Mitsuba volume nor an OpenVDB file");
        if (!grid_name.empty()) throw InputError("it holds one grid with no name, so 'grid' cannot pick one");
        return read_vol(file.bytes());
    });
}

}  // namespace nacre::media
