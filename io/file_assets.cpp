#include "io/file_assets.h"

#include <fmt/ranges.h>

#include <utility>

#include "io/array_assets.h"
#include "io/files.h"
#include "io/gzip.h"
#include "io/image/image_files.h"
#include "io/measured/measured_readers.h"
#include "io/mesh/mesh_readers.h"
#include "io/volume/volume_readers.h"

namespace nacre {

namespace fs = std::filesystem;

constexpr std::string_view start_of_part = "the file '";

fs::path find_file(std::string_view name, std::span<const std::string> folders) {
    std::string portable(name);
    std::ranges::replace(portable, '\\', '/');
    std::error_code ignored;
    if (fs::path(portable).is_absolute() || folders.empty()) return portable;
    std::vector<std::string> tried;
    for (const std::string& folder : folders) {
        fs::path path = fs::path(folder) / portable;
        if (fs::exists(path, ignored)) return path;
        tried.push_back(path.string());
    }
    throw InputError(fmt::format("cannot find '{}': there is no {}", name, fmt::join(tried, " and no ")));
}

std::shared_ptr<const Image> FileAssets::image(std::string_view name) { return image_channel(name, ""); }

std::shared_ptr<const Image> FileAssets::image_channel(std::string_view name, std::string_view channel) {
    return images_.get(fmt::format("{}\n{}", name, channel), [&] {
        const memory::Array* array = offered(name);
        const fs::path path = array != nullptr ? name : find_file(name, folders_);
        const auto warn = [&](const std::string& cause) {
            if (diagnostics_ != nullptr) diagnostics_->warn({path.string()}, cause);
        };
        if (array != nullptr)
            return std::make_shared<const Image>(memory::is_file(*array)
                                                     ? decode_image(memory::bytes_of(*array), warn, channel)
                                                     : memory::image_of(*array, channel));
        record(name, MappedFile(path).bytes());
        return std::make_shared<const Image>(read_image(path, warn, channel));
    });
}

std::shared_ptr<const media::VoxelGrid> FileAssets::voxels(std::string_view name, std::string_view grid) {
    return grids_.get(fmt::format("{}\n{}", name, grid), [&] {
        if (const memory::Array* array = offered(name))
            return std::make_shared<const media::VoxelGrid>(memory::voxels_of(*array));
        const fs::path path = find_file(name, folders_);
        record(name, MappedFile(path).bytes());
        return std::make_shared<const media::VoxelGrid>(media::read_voxels(path, grid));
    });
}

MeshData FileAssets::mesh(std::string_view name, MeshFormat format, int index) {
    const fs::path path = find_file(name, folders_);
    const MappedFile file(path);
    record(name, file.bytes());
    if (format == MeshFormat::obj && index < 0) return read_obj(file.bytes(), path, diagnostics_);
    if (format == MeshFormat::obj) {
        const auto& obj = *objs_.get(std::string(name), [&] {
            return std::make_shared<const ObjFile>(read_obj_with_parts(file.bytes(), path, diagnostics_));
        });
        if (std::cmp_greater_equal(index, obj.parts.size()))
            throw InputError(fmt::format("'{}' uses only {} materials", name, obj.parts.size()));
        return obj.mesh.part(obj.parts[index]);
    }
    if (format == MeshFormat::ply && is_gzip(file.bytes())) return read_ply(gunzip(path), path, diagnostics_);
    return format == MeshFormat::ply ? read_ply(file.bytes(), path, diagnostics_)
                                     : read_serialized(file.bytes(), path, index);
}

MeasuredData FileAssets::measured(std::string_view name) {
    const fs::path path = find_file(name, folders_);
    const MappedFile file(path);
    record(name, file.bytes());
    return blame({path.string()}, "", [&] { return read_measured(file.bytes(), path); });
}

void FileAssets::offer(const std::shared_ptr<const memory::Array>& array) {
    const std::scoped_lock lock(mutex_);
    arrays_.try_emplace(array->name(), array);
}

const memory::Array* FileAssets::offered(std::string_view name) const {
    const std::scoped_lock lock(mutex_);
    const auto found = arrays_.find(name);
    return found == arrays_.end() ? nullptr : found->second.get();
}

std::string FileAssets::bytes(std::string_view name) {
    if (const memory::Array* array = offered(name)) return std::string(memory::bytes_of(*array));
    const MappedFile file(find_file(name, folders_));
    record(name, file.bytes());
    return std::string(file.bytes());
}

void FileAssets::record(std::string_view name, std::string_view bytes) {
    const std::string part = fmt::format("{}{}'", start_of_part, name);
    std::unique_lock lock(mutex_);
    // One serialized file may hold thousands of the scene's meshes.
    if (!hashes_.try_emplace(part).second) return;
    lock.unlock();
    std::string hash = hash_bytes(bytes);
    lock.lock();
    hashes_[part] = std::move(hash);
}

std::vector<std::string> FileAssets::names_in(const Fingerprint& fingerprint) {
    std::vector<std::string> names;
    for (const auto& [part, hash] : fingerprint) {
        if (part.starts_with(start_of_part))
            names.push_back(part.substr(start_of_part.size(), part.size() - start_of_part.size() - 1));
    }
    return names;
}

Fingerprint FileAssets::fingerprint() const {
    const std::scoped_lock lock(mutex_);
    return hashes_;
}

}  // namespace nacre
