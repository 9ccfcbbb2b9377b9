#pragma once

#include <filesystem>
#include <mutex>
#include <span>

#include "core/scene/assets.h"
#include "core/scene/diagnostics.h"
#include "core/scene/fingerprint.h"
#include "core/scene/once_map.h"
#include "io/mesh/mesh_readers.h"

namespace nacre {

/// The first of the folders' files with that name, in which a backslash may stand for a slash. Throws an InputError.
std::filesystem::path find_file(std::string_view name, std::span<const std::string> folders);

/// Assets on disk, and arrays that stand in for them.
class FileAssets final : public Assets {
public:
    explicit FileAssets(std::vector<std::string> folders, Diagnostics* diagnostics = nullptr)
        : folders_(std::move(folders)), diagnostics_(diagnostics) {}

    std::shared_ptr<const Image> image(std::string_view name) override;
    std::shared_ptr<const Image> image_channel(std::string_view name, std::string_view channel) override;
    std::shared_ptr<const media::VoxelGrid> voxels(std::string_view name, std::string_view grid) override;
    MeshData mesh(std::string_view name, MeshFormat format, int index) override;
    MeasuredData measured(std::string_view name) override;
    std::string bytes(std::string_view name) override;
    void offer(const std::shared_ptr<const memory::Array>& array) override;

    /// A hash of every file read so far, under the name that the scene gave it.
    Fingerprint fingerprint() const;
    /// Gives the names of the files in a fingerprint.
    static std::vector<std::string> names_in(const Fingerprint& fingerprint);

private:
    void record(std::string_view name, std::string_view bytes);
    /// It is null for the name of a file.
    const memory::Array* offered(std::string_view name) const;

    std::vector<std::string> folders_;
    Diagnostics* diagnostics_;
    OnceMap<std::string, std::shared_ptr<const Image>> images_;
    OnceMap<std::string, std::shared_ptr<const media::VoxelGrid>> grids_;
    /// Those that are taken in parts.
    OnceMap<std::string, std::shared_ptr<const ObjFile>> objs_;
    mutable std::mutex mutex_;
    Fingerprint hashes_;
    std::map<std::string, std::shared_ptr<const memory::Array>, std::less<>> arrays_;
};

}  // namespace nacre
