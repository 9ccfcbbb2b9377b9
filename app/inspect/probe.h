#pragma once

// The paths behind one pixel, vertex by vertex.

#include <string>

#include "app/console.h"
#include "app/job/loaded_scene.h"

namespace nacre {

struct ProbeRequest {
    /// The pixel is counted in the whole picture, from the top left.
    int x = 0;
    int y = 0;
    uint32_t first_sample = 0;
    uint32_t samples = 4;
    /// An integrator that learns takes other samples when a render is shared out.
    uint32_t shards = 1;
    /// What it has learned already, as FilmState has it. It learns the rest again.
    std::string learned;
};

/// Traces the very samples that a render takes, and describes them in JSON. Any thread may call it, during a render
/// too. A pixel outside the picture is an InputError.
std::string probe_json(const LoadedScene& loaded, const ProbeRequest& request);

/// The same as tables.
std::string probe_text(const LoadedScene& loaded, const ProbeRequest& request);

}  // namespace nacre
