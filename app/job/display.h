#pragma once

#include <filesystem>
#include <string>

#include "core/film/tone_map.h"
#include "core/scene/builder.h"
#include "io/file_assets.h"
#include "io/image/image_files.h"

namespace nacre {

/// A tone map, made from NAME[:KEY=VALUE...], that writes 8-bit images.
class Display {
public:
    /// An empty `spec` is srgb. A bad one is an InputError.
    explicit Display(const std::string& spec);

    void write(const std::filesystem::path& file, const Picture& picture, Metadata metadata = {}) const;

private:
    std::string spec_;
    FileAssets assets_{{}};
    Diagnostics diagnostics_{[](const std::string&) {}};
    Builder builder_{assets_, diagnostics_};
    const ToneMap& tone_map_;
};

}  // namespace nacre
