#include "core/scene/input_error.h"
#include "io/volume/volume_readers.h"

#ifndef NACRE_OPENVDB

nacre::media::VoxelGrid nacre::media::read_vdb(const std::filesystem::path& /*path*/, std::string_view /*grid_name*/) {
    throw InputError("this build of Nacre has no OpenVDB; install it, and build again");
}

#else

#include <fmt/ranges.h>
#include <openvdb/io/Stream.h>
#include <openvdb/openvdb.h>

#include <fstream>

namespace nacre::media {
namespace {

constexpr int side = VoxelGrid::brick_side;

Transform index_to_space(const openvdb::math::Transform& transform, const openvdb::Coord& first) {
    if (!transform.isLinear()) throw InputError("its grid is a frustum, and Nacre reads only boxes");
    const auto place = [&](int x, int y, int z) {
        const openvdb::Vec3d point = transform.indexToWorld(first.offsetBy(x, y, z));
        return Vec3d{point.x(), point.y(), point.z()};
    };
    const Vec3d origin = place(0, 0, 0);
    return {place(1, 0, 0) - origin, place(0, 1, 0) - origin, place(0, 0, 1) - origin, origin};
}

/// Empties the source a leaf at a time, so that the two are never both whole in memory.
template <class Grid>
VoxelGrid convert(Grid& source) {
    using Leaf = typename Grid::TreeType::LeafNodeType;
    using Value = typename Grid::ValueType;
    static_assert(Leaf::DIM == side);
    if (source.background() != Value(0))
        throw InputError(
            "its grid's background must be 0: turn a level set into a fog volume, and subtract an ambient value");

    // A margin of one brick lets the outer voxels fade to 0.
    openvdb::CoordBBox box = source.evalActiveVoxelBoundingBox();
    if (box.empty()) box = {{}, {}};
    std::array<int64_t, 3> size{};
    openvdb::Coord first;
    for (size_t axis = 0; axis < 3; ++axis) {
        if (std::max(-int64_t{box.min()[axis]}, int64_t{box.max()[axis]}) > 1 << 30)
            throw InputError("its voxels lie too far from its origin");
        first[axis] = (box.min()[axis] & ~(side - 1)) - side;
        size[axis] = int64_t{box.max()[axis] & ~(side - 1)} + int64_t{2} * side - first[axis];
    }
    VoxelGrid grid(size, openvdb::VecTraits<Value>::Size, {first.x(), first.y(), first.z()});
    grid.index_to_space = index_to_space(source.transform(), first);
    const auto set_brick = [&](const openvdb::Coord& origin, const std::array<Value, Leaf::SIZE>& values) {
        const openvdb::Coord corner = origin - first;
        grid.set_brick({corner.x(), corner.y(), corner.z()}, reinterpret_cast<const float*>(values.data()));
    };

    std::array<Value, Leaf::SIZE> values;
    auto tile = source.cbeginValueOn();
    for (tile.setMaxDepth(tile.getLeafDepth() - 1); tile; ++tile) {
        values.fill(*tile);
        const openvdb::CoordBBox covered = tile.getBoundingBox();
        for (const openvdb::Coord brick : openvdb::CoordBBox(covered.min() >> 3, covered.max() >> 3))
            set_brick({brick.x() * side, brick.y() * side, brick.z() * side}, values);
    }
    std::vector<Leaf*> stolen;
    source.tree().stealNodes(stolen);
    std::vector<std::unique_ptr<Leaf> > leaves(stolen.begin(), stolen.end());
    for (std::unique_ptr<Leaf>& leaf : leaves) {
        const openvdb::Coord origin = leaf->origin();
        const bool is_empty = leaf->isEmpty();
        for (openvdb::Index i = 0; i < Leaf::SIZE; ++i) values[i] = leaf->isValueOn(i) ? leaf->getValue(i) : Value(0);
        leaf.reset();
        if (!is_empty) set_brick(origin, values);
    }
    return grid;
}

openvdb::GridBase::Ptr read_grid(const std::filesystem::path& path, std::string_view name) {
    // OpenVDB's own File reads on past the end of a file that is cut short, and gives what it finds in memory.
    std::ifstream file(path, std::ios::binary);
    file.exceptions(std::ios::failbit);
    const openvdb::GridPtrVecPtr grids = openvdb::io::Stream(file, false).getGrids();
    if (name.empty() && grids->size() == 1) return grids->front();
    const std::string wanted(name.empty() ? "density" : name);
    std::vector<std::string> names;
    for (const openvdb::GridBase::Ptr& grid : *grids) {
        if (names.emplace_back(grid->getName()) == wanted) return grid;
    }
    throw InputError(fmt::format("it has no grid '{}'; give 'grid' as one of: {}", wanted, fmt::join(names, ", ")));
}

}  // namespace

VoxelGrid read_vdb(const std::filesystem::path& path, std::string_view grid_name) try {
    openvdb::initialize();
    const openvdb::GridBase::Ptr grid = read_grid(path, grid_name);
    if (const auto numbers = openvdb::gridPtrCast<openvdb::FloatGrid>(grid)) return convert(*numbers);
    if (const auto colours = openvdb::gridPtrCast<openvdb::Vec3SGrid>(grid)) return convert(*colours);
    throw InputError(fmt::format("its grid holds {}, and Nacre reads float and vec3s", grid->valueType()));
} catch (const std::ios_base::failure&) {
    throw InputError("it ends too soon; is it cut short?");
} catch (const InputError&) {
    throw;
} catch (const std::exception& error) {
    throw InputError(
        fmt::format("OpenVDB cannot read it ({}); is it damaged, or too large for the memory?", error.what()));
}

}  // namespace nacre::media

#endif
