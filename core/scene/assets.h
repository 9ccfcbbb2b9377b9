#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/scene/array.h"
#include "core/scene/input_error.h"
#include "core/scene/measured_data.h"

namespace nacre {

struct Image;
struct MeshData;

namespace media {
class VoxelGrid;
}

enum class MeshFormat { obj, ply, serialized };

/// The only way by which plugins read files. It finds them, decodes them and records their hashes for the scene's
/// fingerprint. Any thread may call it. A failure is an InputError that names the file.
class Assets {
public:
    Assets() = default;
    Assets(const Assets&) = delete;
    Assets& operator=(const Assets&) = delete;
    virtual ~Assets() = default;

    virtual std::shared_ptr<const Image> image(std::string_view name) = 0;
    /// `index` picks one mesh of a serialized file, or one material's part of an OBJ file, which is whole at -1. The
    /// caller owns the result, and may move it in place.
    virtual MeshData mesh(std::string_view name, MeshFormat format, int index) = 0;
    virtual MeasuredData measured(std::string_view name) = 0;
    virtual std::string bytes(std::string_view name) = 0;
    /// Gives one channel of an image as grey, or one layer of an EXR.
    virtual std::shared_ptr<const Image> image_channel(std::string_view /*name*/, std::string_view /*channel*/) {
        throw InputError("these assets give only whole images");
    }

    /// `grid` picks one of an OpenVDB file's, and may be empty.
    virtual std::shared_ptr<const media::VoxelGrid> voxels(std::string_view /*name*/, std::string_view /*grid*/) {
        throw InputError("these assets give no voxels");
    }

    /// From now on the array's name stands for a file with its content.
    virtual void offer(const std::shared_ptr<const memory::Array>& /*array*/) {
        throw InputError("these assets give only files");
    }
};

}  // namespace nacre
