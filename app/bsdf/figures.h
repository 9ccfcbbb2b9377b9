#pragma once

#include "app/bsdf/loaded_bsdf.h"
#include "app/report/heat_map.h"
#include "app/report/plot.h"
#include "bsdf/material.h"
#include "core/medium/phase_function.h"

// What a report shows of a BSDF. Angles are in degrees, and the light comes from -x.

namespace nacre {

/// f in the plane of incidence, against the viewer's angle from the normal.
Plot::Curve lobe_in_plane(const Bsdf& bsdf, double incidence);

/// Gives a phase function on the same axes.
Plot::Curve lobe_in_plane(const media::PhaseFunction& phase, double incidence);

namespace workbench {

/// Draws those curves of some materials, under these labels.
Plot polar_plot(std::span<const LoadedBsdf* const> materials, std::span<const std::string> labels, double incidence);

/// Gives maps one scale, which spans all but the brightest and the darkest few of their values.
void scale_together(std::span<HeatMap> maps);

/// Divides one map by another of the same kind. As in a fit, what is dark in both counts as equal.
HeatMap ratio_of(HeatMap map, const HeatMap& target);

}  // namespace workbench

/// f over the viewer's hemisphere, seen from above; or over the hemisphere under the surface.
HeatMap lobe_from_above(const Bsdf& bsdf, double incidence, bool transmitted);

/// f by half and difference angle, where the difference's azimuth is 90 degrees (Burley 2012). The half angle's axis
/// is stretched near 0, where the highlight is.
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
