#include "bsdf/btdf/dielectric_settings.h"

#include <array>

namespace nacre {

std::span<const NamedNumber> named_indices() {
    static constexpr auto indices = std::to_array<NamedNumber>({
        {"vacuum", 1},
        {"helium", 1.000036f},
        {"hydrogen", 1.000132f},
        {"air", index_of_air},
        {"carbon dioxide", 1.00045f},
        {"water ice", 1.31f},
        {"water", 1.333f},
        {"acetone", 1.36f},
        {"ethanol", 1.361f},
        {"fused quartz", 1.458f},
        {"carbon tetrachloride", 1.461f},
        {"pyrex", 1.47f},
        {"glycerol", 1.4729f},
        {"acrylic glass", 1.49f},
        {"polypropylene", 1.49f},
        {"benzene", 1.501f},
        {"bk7", 1.5046f},
        {"silicone oil", 1.52045f},
        {"sodium chloride", 1.544f},
        {"amber", 1.55f},
        {"pet", 1.575f},
        {"bromine", 1.661f},
        {"diamond", 2.419f},
    });
    return indices;
}

}  // namespace nacre
