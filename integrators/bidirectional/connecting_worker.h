#pragma once

#include "integrators/bidirectional/photon_session.h"

namespace nacre::bidirectional {

enum class Strategies { all, light };

/// Gives a worker that joins each vertex of a path from the camera to each vertex of a path from a light. With
/// `photons` it also merges those vertices with the photons near them.
std::unique_ptr<Integrator::Worker> make_connecting_worker(const Scene& scene, const Integrator::Settings& settings,
                                                           Strategies strategies,
                                                           const PhotonSession* photons = nullptr);

/// Gives what the user should know of such a worker on this scene, or nothing.
std::string warning_of_connections(const Scene& scene);

}  // namespace nacre::bidirectional
