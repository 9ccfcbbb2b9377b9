#include "integrators/roulette.h"

#include <fmt/format.h>

#include "core/scene/input_error.h"
#include "core/text/words.h"

namespace nacre {

Roulette Roulette::parse(std::string_view text, float adaptive_threshold) {
    if (equal_ignoring_case(text, "adaptive")) return adaptive(adaptive_threshold);
    if (equal_ignoring_case(text, "off")) return {0, 1};
    const auto chance = to_number(text);
    if (!chance || !(*chance > 0 && *chance <= 1)) {
        throw InputError(
            fmt::format("roulette is '{}', but must be adaptive, off, or a chance above 0 and at most 1", text));
    }
    return {0, static_cast<float>(*chance)};
}

}  // namespace nacre
