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
    /// An empty `spec` is srgb. A bad one is an InputError. `stops` add to its exposure.
    explicit Display(const std::string& spec, double stops = 0);

    Picture apply(const Picture& picture) const { return tone_map_.apply(picture); }

    void write(const std::filesystem::path& file, const Picture& picture, Metadata metadata = {}) const;

private:
    std::string spec_;
    FileAssets assets_{{}};
    Diagnostics diagnostics_{[](const std::string&) {}};
    Builder builder_{assets_, diagnostics_};
    const ToneMap& tone_map_;
};

}  // namespace nacre
