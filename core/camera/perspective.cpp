// The thin lens, and the pinhole as a lens of radius 0.

#include "core/camera/camera.h"
#include "core/camera/field_of_view.h"
#include "core/camera/packed_camera.h"
#include "core/sampling/warp.h"
#include "core/scene/registration.h"

namespace nacre {
namespace {

struct PinholeSettings : Camera::Settings {
    FieldOfView field_of_view;
    Vec2 principal_point_offset;
    float pixel_aspect = 1;
    bool square_aperture = false;
    float aperture_radius = 0;
    float focus_distance = 0;

    void declare_view(Parameters& parameters) {
        field_of_view.declare(parameters);
        parameters.add(principal_point_offset.x, "principal_point_offset_x", "shifts the view, in picture widths");
        parameters.add(principal_point_offset.y, "principal_point_offset_y", "shifts the view, in picture heights");
        parameters.add(pixel_aspect, "pixel_aspect", "widens the view by this factor, and keeps its height", positive);
        Camera::Settings::declare(parameters);
    }

    void declare(Parameters& parameters) {
        declare_view(parameters);
        parameters.ignore("focus_distance");
    }
};

struct ThinLensSettings : PinholeSettings {
    void declare(Parameters& parameters) {
        parameters.add(aperture_radius, "aperture_radius", "of the lens, in world units", at_least(0)).required();
        parameters.add(square_aperture, "square_aperture", "makes the lens the square round that circle");
        parameters.add(focus_distance, "focus_distance", "of the sharp plane; far_clip if left out", positive)
            .otherwise("far_clip");
        declare_view(parameters);
    }
};

class Perspective final : public Camera, public PackedCamera {
public:
    Perspective(const PinholeSettings& settings, Builder& builder)
        : Camera(settings, builder),
          centre_(Vec2{0.5f, 0.5f} - settings.principal_point_offset),
          is_square_(settings.square_aperture),
          aperture_radius_(settings.aperture_radius),
          focus_distance_(settings.focus_distance > 0 ? settings.focus_distance : far_clip_) {
        if (!is_similarity(settings.to_world, 2e-3) || std::abs(length(settings.to_world.x) - 1) > 1e-3) {
            throw InputError("its to_world may move, turn and mirror, but not scale");
        }
        const auto width = static_cast<float>(2 * settings.field_of_view.half_width(aspect()));
        size_ = {width * settings.pixel_aspect, width * aspect()};
    }

    Ray ray(Vec2 film, Vec2 lens_sample) const override {
        Ray ray{.kind = RayKind::camera};
        aim<float>(film, lens_sample, ray);
        return ray;
    }

    RayPack rays(const Vec2Pack& film, const Vec2Pack& lens_sample) const override {
        RayPack rays{.time = 0, .kind = static_cast<uint32_t>(RayKind::camera)};
        aim<Floats>(film, lens_sample, rays);
        return rays;
    }

    std::optional<Connection> connect(const Vec3& point, Vec2 lens_sample) const override {
        const Vec3 lens = lens_point<float>(lens_sample);
        const Vec3 span = to_local_.vector(point - to_world_.origin) - lens;
        if (span.z <= near_clip_ || span.z > far_clip_) return std::nullopt;
        const Vec3 slope = span / span.z;
        const Vec3 image = slope + lens / focus_distance_;
        return Connection{to_world_.point(lens + slope * near_clip_),
                          centre_ - Vec2{image.x / size_.x, image.y / size_.y},
                          length(slope) / (size_.x * size_.y * sqr(span.z))};
    }

    Vec2 film_position(const Vec3& direction) const override {
        const auto [x, y, z] = to_local_.vector(direction);
        return centre_ - Vec2{x / (z * size_.x), y / (z * size_.y)};
    }

private:
    template <class Real>
    void aim(const generic::Pair<Real>& film, const generic::Pair<Real>& lens_sample, auto& ray) const {
        const Affine<Real> to_world(to_world_);
        const Vector3<Real> lens = lens_point<Real>(lens_sample);
        // The slope advances by 1 in z, so that multiples of it reach the clipping planes.
        const Vector3<Real> slope = Vector3<Real>{(centre_.x - film.x) * size_.x, (centre_.y - film.y) * size_.y, 1} -
                                    lens * (1 / focus_distance_);
        const Vector3<Real> step = to_world.vector(slope);
        const Real step_length = length(step);
        ray.origin = to_world.point(lens + slope * near_clip_);
        ray.direction = step / step_length;
        ray.reach = (far_clip_ - near_clip_) * step_length;
    }

    template <class Real>
    Vector3<Real> lens_point(const generic::Pair<Real>& u) const {
        if (aperture_radius_ == 0) return {};
        const auto [x, y] =
            (is_square_ ? u * 2 - generic::Pair<Real>{1, 1} : generic::sample_disk<Real>(u)) * aperture_radius_;
        return {x, y, 0};
    }

    /// The film position that looks straight ahead.
    Vec2 centre_;
    /// The picture has this size at a distance of 1.
    Vec2 size_;
    bool is_square_;
    float aperture_radius_;
    float focus_distance_;
};

const Registration<Perspective, PinholeSettings> pinhole("perspective", "a pinhole camera");
const Registration<Perspective, ThinLensSettings> thin_lens("thinlens", "a camera with depth of field");

}  // namespace
}  // namespace nacre
