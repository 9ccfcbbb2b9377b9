#include "app/features.h"

#include <fmt/format.h>

#include "app/version.h"
#include "core/scene/registry.h"
#include "core/simd/lanes_in_use.h"
#include "core/text/words.h"
#include "io/checkpoint/checkpoint.h"

namespace nacre {

std::string describe_build() {
    return fmt::format(
        "nacre {}\nprocessor   {}, with {} lanes\nlibraries   {}\ndenoiser    {}\nOpenVDB     {}\nplugins     "
        "interface {}\ncheckpoints format versions 1 to {}",
        version(), is_portable_build() ? "portable" : "tuned for the machine that built it", lanes_in_use(),
        NACRE_LIBRARIES, NACRE_DENOISER_TEXT, NACRE_OPENVDB_TEXT, split(interface_marker.data(), "=;")[1],
        checkpoint_format_version);
}

}  // namespace nacre
