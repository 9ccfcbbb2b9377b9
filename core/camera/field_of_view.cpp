#include "core/camera/field_of_view.h"

#include <array>

#include "core/scene/input_error.h"
#include "core/text/words.h"

namespace nacre {

void FieldOfView::declare(Parameters& parameters) {
    parameters.add(degrees, "fov", "the field of view in degrees", {1e-6, 179.99}).given(is_given);
    parameters.choice(axis, "fov_axis", "along which it is measured", {"x", "y", "diagonal", "smaller", "larger"});
    parameters.add(focal_length, "focal_length", "on 36 x 24 mm film, instead of fov; 50mm if both are left out");
}

double FieldOfView::half_width(double aspect) const {
    const double diagonal = std::hypot(1, aspect);
    if (!is_given) {
        std::string_view text = focal_length.empty() ? "50" : trim(focal_length);
        if (lower_case(text).ends_with("mm")) text.remove_suffix(2);
        const double millimetres = parse_number(text);
        if (millimetres <= 0) throw InputError("focal_length must be above 0");
        return std::hypot(36, 24) / (2 * millimetres) / diagonal;
    }
    if (!focal_length.empty()) throw InputError("give either fov or focal_length, not both");
    const std::array lengths{1.0, aspect, diagonal, std::min(1.0, aspect), std::max(1.0, aspect)};
    return std::tan(radians(degrees) / 2) / lengths[static_cast<size_t>(axis)];
}

}  // namespace nacre
