#include "app/plugins.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <set>

#include "core/scene/fingerprint.h"
#include "core/scene/registry.h"
#include "core/text/byte_reader.h"
#include "core/text/words.h"
#include "io/files.h"

namespace nacre {
namespace {

namespace fs = std::filesystem;

/// Checked in the file's bytes, since loading it already runs its code.
void require_same_interface(std::string_view bytes) {
    const std::string_view own = interface_marker.data();
    const std::string_view key = own.substr(0, own.find('=') + 1);
    const auto version_in = [&](std::string_view marker) {
        return marker.substr(key.size(), std::min<size_t>(marker.find(';') - key.size(), 8));
    };
    const size_t first = bytes.find(key);
    if (!bytes.starts_with("\177ELF") || first == std::string_view::npos) {
        throw InputError("it is not a Nacre plugin: a shared library built with nacre_add_plugin");
    }
    for (size_t at = first; at != std::string_view::npos; at = bytes.find(key, at + 1)) {
        if (bytes.substr(at).starts_with(own)) continue;
        throw InputError(fmt::format(
            "it was built for plugin interface {}, and this Nacre has {}; build it again against this Nacre's headers",
            version_in(bytes.substr(at)), version_in(own)));
    }
}

/// The loader maps a library without looking at its length, and would crash on one that is cut short.
void require_whole(std::string_view bytes) {
    const auto header = ByteReader(bytes).next<ElfW(Ehdr)>();
    ByteReader(bytes, header.e_shoff).take(header.e_shnum, sizeof(ElfW(Shdr)));
}

}  // namespace

void load_plugin(const fs::path& file) {
    static std::set<std::string> loaded;
    const MappedFile mapped(file);
    const std::string hash = hash_bytes(mapped.bytes());
    if (loaded.contains(hash)) return;
    blame({file.string()}, "", [&] {
        require_same_interface(mapped.bytes());
        require_whole(mapped.bytes());
        const fs::path absolute = fs::absolute(file).lexically_normal();
        register_library(absolute.string(), hash, [&] {
            const void* library = nullptr;
            try {
                library = dlopen(absolute.c_str(), RTLD_NOW | RTLD_LOCAL);
            } catch (...) {
                throw InputError("it threw as it was loaded: " + message_of_foreign_exception());
            }
            if (library == nullptr) throw InputError(std::string("it cannot be loaded: ") + dlerror());
        });
    });
    loaded.insert(hash);
}

void load_plugins_on_path() {
    const char* list = std::getenv("NACRE_PLUGIN_PATH");
    for (const fs::path entry : split(list != nullptr ? list : "", ":")) {
        std::set<fs::path> files{entry};
        if (fs::is_directory(entry)) {
            files.clear();
            for (const fs::directory_entry& file : fs::directory_iterator(entry)) {
                if (file.path().extension() == ".so") files.insert(file);
            }
        }
        for (const fs::path& file : files) blame({"NACRE_PLUGIN_PATH"}, "", [&] { load_plugin(file); });
    }
}

void blame_plugins(const SceneDescription& scene, const std::function<void()>& work) {
    try {
        work();
    } catch (const OutputError&) {
        throw;
    } catch (...) {
        const std::string message = message_of_foreign_exception();
        std::string suspects;
        for (const auto& [label, plugin] : plugins_used_by(scene))
            suspects +=
                fmt::format("{}{} of the plugin {}", suspects.empty() ? "" : " or ", label, plugin.file.string());
        if (suspects.empty()) throw;
        throw std::runtime_error(fmt::format("{} threw: {}", suspects, message));
    }
}

std::map<std::string, UsedPlugin> plugins_used_by(const SceneDescription& scene) {
    std::map<std::string, UsedPlugin> used;
    std::vector<NodePtr> nodes = descendants(*scene.root);
    if (scene.root->kind != "scene") nodes.push_back(scene.root);
    for (const NodePtr& node : nodes) {
        const Plugin& plugin = find_plugin(node->kind, node->type);
        if (!plugin.library.empty()) used[node->label()] = {plugin.library, plugin.library_hash};
    }
    return used;
}

}  // namespace nacre
