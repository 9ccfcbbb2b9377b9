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

    /// With `alpha`, the picture is premultiplied. A PNG gets straight alpha, and other formats show it over black.
    void write(const std::filesystem::path& file, const Picture& picture, Metadata metadata = {},
               const Picture* alpha = nullptr) const;

    /// Gives the spec of a tone map that treats every picture as this one treats `picture`, of which it measures only
    /// what `alpha` covers.
    std::string held_at(const Picture& picture, const Picture* alpha = nullptr) const;

private:
    std::string spec_;
    double stops_;
    FileAssets assets_{{}};
    Diagnostics diagnostics_{[](const std::string&) {}};
    Builder builder_{assets_, diagnostics_};
    const ToneMap& tone_map_;
};

}  // namespace nacre
