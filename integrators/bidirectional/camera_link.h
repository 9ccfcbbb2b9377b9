#pragma once

#include "integrators/scene.h"

namespace nacre {

/// The camera's connection to a point at a time, in world space.
inline std::optional<Camera::Connection> connect_camera(const Scene& scene, const Vec3& point, Vec2 lens_sample,
                                                        float time) {
    if (scene.camera_motion() == nullptr) return scene.camera().connect(point, lens_sample);
    const Affine<float> moved = scene.camera_motion()->at(time);
    auto connection = scene.camera().connect(moved.inverse().point(point), lens_sample);
    if (connection) connection->target = moved.point(connection->target);
    return connection;
}

}  // namespace nacre
