#include "core/geometry/box_tree.h"

#include <tbb/task_arena.h>

#include <new>

#include "core/geometry/embree.h"

namespace nacre {
namespace {

/// A node as the builder makes it. Leaves are null.
struct Fork {
    std::array<Bounds, 2> boxes;
    std::array<const Fork*, 2> children{};
};

void copy_children(const Fork* fork, size_t index, int depth, BoxTree& tree) {
    if (fork == nullptr || depth == 0) return;
    for (size_t side = 0; side < 2; ++side) {
        tree.nodes[index].children[side] = static_cast<uint32_t>(tree.nodes.size());
        tree.nodes.push_back({fork->boxes[side]});
        copy_children(fork->children[side], tree.nodes.size() - 1, depth - 1, tree);
    }
}

RTCBuildArguments binary_builder() {
    RTCBuildArguments arguments = rtcDefaultBuildArguments();
    arguments.maxBranchingFactor = 2;
    arguments.maxDepth = 128;
    arguments.createNode = [](RTCThreadLocalAllocator allocator, unsigned, void*) -> void* {
        return new (rtcThreadLocalAlloc(allocator, sizeof(Fork), alignof(Fork))) Fork;
    };
    arguments.createLeaf = [](RTCThreadLocalAllocator, const RTCBuildPrimitive*, size_t, void*) -> void* {
        return nullptr;
    };
    arguments.setNodeChildren = [](void* node, void** children, unsigned count, void*) {
        for (unsigned i = 0; i < count; ++i)
            static_cast<Fork*>(node)->children[i] = static_cast<const Fork*>(children[i]);
    };
    arguments.setNodeBounds = [](void* node, const RTCBounds** boxes, unsigned count, void*) {
        for (unsigned i = 0; i < count; ++i) {
            const RTCBounds& box = *boxes[i];
            static_cast<Fork*>(node)->boxes[i] = {{box.lower_x, box.lower_y, box.lower_z},
                                                  {box.upper_x, box.upper_y, box.upper_z}};
        }
    };
    return arguments;
}

}  // namespace

BoxTree BoxTree::over(std::span<const Bounds> boxes, int depth) {
    if (boxes.empty()) return {};
    BoxTree tree{std::vector<Node>(1)};
    std::vector<RTCBuildPrimitive> primitives;
    for (const auto& [lower, upper] : boxes) {
        primitives.push_back(
            {lower.x, lower.y, lower.z, 0, upper.x, upper.y, upper.z, static_cast<unsigned>(primitives.size())});
        tree.nodes[0].box.extend(lower);
        tree.nodes[0].box.extend(upper);
    }

    const embree::Owned<RTCDevice, rtcReleaseDevice> device(rtcNewDevice(nullptr));
    const embree::Owned<RTCBVH, rtcReleaseBVH> memory(rtcNewBVH(device.get()));
    RTCBuildArguments arguments = binary_builder();
    arguments.bvh = memory.get();
    arguments.primitives = primitives.data();
    arguments.primitiveCount = arguments.primitiveArrayCapacity = primitives.size();
    // Isolated, since a worker may ask for the tree while the others wait for it.
    const void* root = tbb::this_task_arena::isolate([&] { return rtcBuildBVH(&arguments); });
    embree::throw_on_error(device.get());
    copy_children(static_cast<const Fork*>(root), 0, depth, tree);
    return tree;
}

}  // namespace nacre
