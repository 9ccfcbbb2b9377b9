#pragma once

#include "core/scene/parameters.h"

namespace nacre {

/// A place on the Earth and a time there. The defaults are Mitsuba's: a July afternoon in Tokyo.
struct Observer {
    float latitude = 35.6894f;
    float longitude = 139.6917f;
    float timezone = 9;
    int year = 2010;
    int month = 7;
    int day = 10;
    float hour = 15;
    float minute = 0;
    float second = 0;

    void declare(Parameters& parameters);
    /// As in Mitsuba 3, x is south, y west and z up, which is a mirror image of the Earth. A day that the month lacks
    /// is an InputError.
    Vec3d sun_direction() const;
};

}  // namespace nacre
