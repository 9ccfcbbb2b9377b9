#include "bsdf/mitsuba/coat_transmittance.h"

#include "bsdf/mitsuba/coat_quadrature.h"

namespace nacre {

CoatTransmittance::CoatTransmittance(const Facets& facets, float eta, int resolution) {
    generic::tabulate_coat(facets, eta, resolution, *this);
}

}  // namespace nacre
