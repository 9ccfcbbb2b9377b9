#pragma once

#include "app/report/heat_map.h"
#include "app/report/plot.h"
#include "bsdf/material.h"
#include "core/medium/phase_function.h"

// What a report shows of a BSDF. Values are means over the channels, and angles are in degrees. The light comes from
// -x.

namespace nacre {

/// f in the plane of incidence, against the viewer's angle from the normal.
Plot::Curve lobe_in_plane(const Bsdf& bsdf, double incidence);

/// Gives a phase function on the same axes.
Plot::Curve lobe_in_plane(const media::PhaseFunction& phase, double incidence);

/// f over the viewer's hemisphere, seen from above; or over the hemisphere under the surface.
HeatMap lobe_from_above(const Bsdf& bsdf, double incidence, bool transmitted);

/// f by half and difference angle, where the difference's azimuth is 90 degrees (Burley 2012).
HeatMap half_difference_slice(const Bsdf& bsdf);

Plot::Curve albedo_by_angle(const Bsdf& bsdf);

/// Gives the share of light that is reflected, against the wavelength. The material must have been built for those.
Plot::Curve reflectance_by_wavelength(const Material& material, double incidence);

/// The density of the smooth samples by their angle from the normal: as counted, and as the pdf integrates.
std::array<Plot::Curve, 2> samples_and_pdf(const Bsdf& bsdf, double incidence);

struct Timing {
    double evaluate;
    double sample;
};

/// Nanoseconds a call, over random directions.
Timing time_calls(const Bsdf& bsdf);

}  // namespace nacre
