#include "lights/sky/solar_position.h"

#include <chrono>

#include "core/scene/input_error.h"

namespace nacre {

void Observer::declare(Parameters& parameters) {
    parameters.add(latitude, "latitude", "degrees north", {-90, 90});
    parameters.add(longitude, "longitude", "degrees east", {-360, 360});
    parameters.add(timezone, "timezone", "hours ahead of UTC", {-24, 24});
    parameters.add(year, "year", "of the date", {1, 9999});
    parameters.add(month, "month", "of the date", {1, 12});
    parameters.add(day, "day", "of the date", {1, 31});
    parameters.add(hour, "hour", "on the local clock", {0, 24});
    parameters.add(minute, "minute", "on the local clock", {0, 60});
    parameters.add(second, "second", "on the local clock", {0, 60});
}

/// Blanco-Muriel et al. 2001, "Computing the Solar Vector", which is good to half a minute of arc.
Vec3d Observer::sun_direction() const {
    using namespace std::chrono_literals;
    const auto date = std::chrono::year(year) / month / day;
    if (!date.ok()) throw InputError("that month has no day " + std::to_string(day));
    const double hours = hour - timezone + (minute + second / 60.) / 60;
    const double days =
        static_cast<double>((std::chrono::sys_days(date) - std::chrono::sys_days(2000y / 1 / 1)).count()) + hours / 24 -
        0.5;
    const double node = 2.1429 - 0.0010394594 * days;
    const double anomaly = 6.24006 + 0.0172019699 * days;
    const double ecliptic_longitude = 4.895063 + 0.017202791698 * days + 0.03341607 * std::sin(anomaly) +
                                      0.00034894 * std::sin(2 * anomaly) - 0.0001134 - 0.0000203 * std::sin(node);
    const double obliquity = 0.4090928 - 6.214e-9 * days + 0.0000396 * std::cos(node);
    const double sidereal_degrees = 15 * (6.6974243242 + 0.0657098283 * days + hours) + longitude;
    // This takes the ecliptic's frame to one with x on the meridian, y east and z at the celestial pole.
    const Transform to_equator = rotation({0, 0, 1}, -sidereal_degrees) * rotation({1, 0, 0}, obliquity / radians(1));
    const Vec3d sun = to_equator.vector({std::cos(ecliptic_longitude), std::sin(ecliptic_longitude), 0});
    const double north = radians(latitude);
    return {sun.x * std::sin(north) - sun.z * std::cos(north), -sun.y,
            sun.z * std::sin(north) + sun.x * std::cos(north)};
}

}  // namespace nacre
