#include "core/camera/camera.h"
#include "core/scene/registration.h"

namespace nacre {
namespace {

class Orthographic final : public Camera {
public:
    using Camera::Camera;

    Ray ray(Vec2 film, Vec2 /*lens_sample*/) const override {
        const Vec3 start{1 - 2 * film.x, (1 - 2 * film.y) * aspect(), near_clip_};
        return {to_world_.point(start), direction_, far_clip_ - near_clip_, 0, RayKind::camera};
    }

    std::optional<Connection> connect(const Vec3& point, Vec2 /*lens_sample*/) const override {
        const Vec3 local = to_local_.vector(point - to_world_.origin);
        const float distance = (local.z - near_clip_) * length(to_world_.z);
        if (distance <= 0 || distance > far_clip_ - near_clip_) return std::nullopt;
        const float cross_section = 4 * aspect() * std::abs(dot(cross(to_world_.x, to_world_.y), direction_));
        return Connection{
            point - direction_ * distance, {(1 - local.x) / 2, (1 - local.y / aspect()) / 2}, 1 / cross_section};
    }

private:
    Vec3 direction_ = normalize(to_world_.z);
};

const Registration<Orthographic> registration("orthographic",
                                              "parallel rays from a window 2 wide, which to_world scales");

}  // namespace
}  // namespace nacre
