#include "core/scene/builder.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>

#include "core/scene/once_map.h"
#include "core/scene/registry.h"

namespace nacre {

namespace {

std::unique_ptr<const SceneObject> create(const Plugin& plugin, const Node& node, Builder& builder) {
    try {
        return plugin.create(node, builder);
    } catch (...) {
        if (plugin.library.empty()) throw;
        throw InputError(fmt::format("the plugin {} threw: {}", plugin.library, message_of_foreign_exception()));
    }
}

}  // namespace

struct Builder::Store {
    // The key keeps its node alive, so that no later node can take over its address.
    OnceMap<std::shared_ptr<const Node>, std::shared_ptr<const SceneObject>> objects;
    std::atomic<bool> has_built_colours = false;
    std::mutex mutex;
    std::vector<std::shared_ptr<const void>> kept;
};

Builder::Builder(Assets& assets, Diagnostics& diagnostics, Purpose purpose, bool is_spectral)
    : assets_(assets),
      diagnostics_(diagnostics),
      purpose_(purpose),
      is_spectral_(is_spectral),
      store_(std::make_unique<Store>()) {}

Builder::~Builder() = default;

const SceneObject& Builder::build_object(const Node& node) {
    return *store_->objects.get(node.shared_from_this(), [&] {
        const Plugin* plugin = blame(node.where, "", [&] { return &find_plugin(node.kind, node.type); });
        if (node.kind == "bsdf" || node.kind == "emitter" || node.kind == "medium") store_->has_built_colours = true;
        // Isolated, or a thread that waits inside a plugin's parallel loop could take up a node that needs this one.
        return tbb::this_task_arena::isolate(
            [&] { return blame(node.where, node.label(), [&] { return create(*plugin, node, *this); }); });
    });
}

void Builder::build_all(std::span<const NodePtr> nodes) {
    std::vector<std::exception_ptr> failures(nodes.size());
    tbb::parallel_for(size_t{0}, nodes.size(), [&](size_t index) {
        try {
            build_object(*nodes[index]);
        } catch (...) {
            failures[index] = std::current_exception();
        }
    });
    for (const std::exception_ptr& failure : failures) {
        if (failure) std::rethrow_exception(failure);
    }
}

void Builder::adopt(const Node& node, std::shared_ptr<const SceneObject> object) {
    store_->objects.get(node.shared_from_this(), [&] { return std::move(object); });
}

void Builder::set_spectral(bool spectral) {
    if (spectral != is_spectral_ && store_->has_built_colours)
        throw InputError("one Builder cannot serve both RGB and wavelengths; give this scene its own");
    is_spectral_ = spectral;
}

void Builder::own(std::shared_ptr<const void> object) {
    const std::scoped_lock lock(store_->mutex);
    store_->kept.push_back(std::move(object));
}

}  // namespace nacre
