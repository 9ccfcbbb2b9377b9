#include "core/text/durations.h"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "core/scene/input_error.h"
#include "core/text/words.h"

namespace nacre {

double parse_duration(std::string_view text) {
    const std::map<std::string_view, double> units{{"", 1},   {"ms", 1e-3}, {"s", 1},    {"sec", 1},
                                                   {"m", 60}, {"min", 60},  {"h", 3600}, {"d", 86400}};
    const std::string lowered = lower_case(trim(text));
    double seconds = 0;
    for (std::string_view rest = lowered; !rest.empty();) {
        const size_t unit = std::min(rest.find_first_of("smhd"), rest.size());
        const size_t end = std::min(rest.find_first_of("0123456789.", unit), rest.size());
        const auto number = to_number(trim(rest.substr(0, unit)));
        const auto scale = units.find(trim(rest.substr(unit, end - unit)));
        // In "1h30" the 30 might be minutes or seconds.
        const bool lacks_unit = unit == rest.size() && rest.size() < lowered.size();
        seconds += number && scale != units.end() && !lacks_unit ? *number * scale->second : NAN;
        rest.remove_prefix(end);
    }
    if (!(seconds > 0 && std::isfinite(seconds))) {
        throw InputError(fmt::format("'{}' should be a time above 0, such as 90s, 10m, 8h or 2d", text));
    }
    return seconds;
}

std::string format_duration(double seconds) {
    if (seconds < 59.95) return fmt::format("{:.1f}s", seconds);
    const auto whole = static_cast<int64_t>(std::min(std::round(seconds), 1e15));
    if (whole < 3600) return fmt::format("{}m {:02}s", whole / 60, whole % 60);
    if (whole < 86400) return fmt::format("{}h {:02}m", whole / 3600, whole / 60 % 60);
    return fmt::format("{}d {:02}h", whole / 86400, whole / 3600 % 24);
}

}  // namespace nacre
