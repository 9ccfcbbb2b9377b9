#include "integrators/integrator.h"

#include <fmt/format.h>

#include "integrators/session.h"

namespace nacre {

std::unique_ptr<Integrator::Worker> Integrator::make_worker(const Scene& /*scene*/) const {
    throw InputError("this integrator cannot trace a pixel alone, since its samples share what a session prepares");
}

void Integrator::require_supported_media(const Scene& scene, std::string_view name) const {
    const Scene::UsedMedium* used = scene.medium_beyond_beers_law();
    if (used == nullptr || facts().takes_any_medium) return;
    const Medium& medium = *used->medium;
    throw InputError(used->node->where,
                     fmt::format("{} cannot render {}, which {}; mis, nee, naive, guided, bdpt and vcm can", name,
                                 used->node->label(),
                                 medium.scatters() ? "scatters"
                                 : medium.emits()  ? "glows"
                                                   : "varies"));
}

bool Integrator::require_supported_colour(const Scene& scene, std::string_view name) const {
    if (!scene.is_spectral() || facts().is_view) return false;
    if (facts().takes_wavelengths) return true;
    throw InputError(fmt::format("{} works only in RGB; render with --rgb, or with mis, guided, bdpt or sppm", name));
}

std::unique_ptr<Session> Integrator::start(const Scene& scene, const RenderIdentity& /*identity*/) const {
    return std::make_unique<PlainSession>(*this, scene);
}

}  // namespace nacre
