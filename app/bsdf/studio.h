#pragma once

#include "app/console.h"
#include "core/scene/description.h"
#include "core/texture/image.h"
#include "io/files.h"

namespace nacre::workbench {

/// Renders a material, or a phase function in fog, on a ball.
class Studio {
public:
    /// It keeps a scratch file in the folder while it lives.
    Studio(const std::filesystem::path& folder, uint32_t samples, bool is_spectral, Console& console);

    /// Shows it on a floor, under lamps. Warnings call it by the label.
    Picture ball(const SceneDescription& material, const std::string& label, int side) const;

    struct Furnace {
        Picture picture;
        /// This is the ball's mean brightness over that of its surroundings.
        Spectrum share;
    };
    /// Shows it in even grey light from all sides, where one that neither loses nor gains light vanishes.
    Furnace furnace(const SceneDescription& material, const std::string& label, int side) const;

private:
    Picture shoot(SceneDescription scene, const SceneDescription& material, const std::string& label, int side) const;

    /// It is never committed, so it replaces nothing and does not stay.
    PendingFile scene_;
    uint32_t samples_;
    bool is_spectral_;
    Console& console_;
};

}  // namespace nacre::workbench
