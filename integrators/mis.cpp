#include "integrators/mis.h"

#include "core/scene/registration.h"

namespace nacre {
namespace {

const Registration<wavefront::Mis> registration("mis", "path tracing with multiple importance sampling; the default");

}  // namespace
}  // namespace nacre
