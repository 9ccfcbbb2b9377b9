// The sensors that have no flat picture plane. Light tracing cannot reach them.
#include "core/camera/camera.h"
#include "core/geometry/shape.h"
#include "core/math/frame.h"
#include "core/sampling/distribution.h"
#include "core/sampling/equal_area.h"
#include "core/sampling/warp.h"
#include "core/scene/registration.h"

namespace nacre {
namespace {

class Meter : public Camera {
public:
    struct Settings : Camera::Settings {
        Settings() {
            near_clip = 0;
            far_clip = 1e18f;
        }
    };

    using Camera::Camera;

    std::optional<Connection> connect(const Vec3& /*point*/, Vec2 /*lens_sample*/) const final { return std::nullopt; }
    bool can_be_connected() const final { return false; }

protected:
    Ray clipped(const Vec3& origin, const Vec3& direction) const {
        return {origin + direction * near_clip_, direction, far_clip_ - near_clip_, 0, RayKind::camera};
    }

private:
    float depth_rate(const Ray& /*ray*/) const final { return 1; }
};

/// Picks points of a shape by area.
class ShapePoints {
public:
    ShapePoints(const Node& node, Builder& builder) : shape_(builder.build<Shape>(node)) {
        std::vector<float> areas(shape_.part_count());
        for (uint32_t part = 0; part < areas.size(); ++part) areas[part] = shape_.area(part);
        parts_ = Distribution(areas);
        if (!(parts_.total() > 0)) throw InputError("its shape has no area");
        for (const float x : {0.1f, 0.4f, 0.8f}) {
            Surface point;
            if (std::abs(shape_.sample_area(0, {x, x}, {}, point) * areas[0] - 1) > 1e-2f)
                throw InputError("its shape is a stretched quadric, whose points cannot be picked evenly");
        }
    }

    Surface sample(Vec2 u) const {
        const auto pick = parts_.sample(u.x);
        Surface point;
        shape_.sample_area(pick.index, {pick.remainder, u.y}, {}, point);
        return point;
    }

private:
    const Shape& shape_;
    Distribution parts_;
};

class Spherical final : public Meter {
public:
    enum class Mapping { equirectangular, equalarea };

    struct Settings : Meter::Settings {
        Mapping mapping = Mapping::equirectangular;

        void declare(Parameters& parameters) {
            parameters.choice(mapping, "mapping", "laid out as an envmap, or as an equalareamap with y and z swapped",
                              {"equirectangular", "equalarea"});
            Camera::Settings::declare(parameters);
        }
    };

    Spherical(const Settings& settings, Builder& builder) : Meter(settings, builder), mapping_(settings.mapping) {}

    Ray ray(Vec2 film, Vec2 /*lens_sample*/) const override {
        const float sin_theta = std::sin(pi * film.y);
        Vec3 local{sin_theta * std::sin(2 * pi * film.x), -sin_theta * std::cos(2 * pi * film.x),
                   std::cos(pi * film.y)};
        if (mapping_ == Mapping::equalarea) local = equal_area_square_to_sphere(film);
        return clipped(to_world_.origin, normalize(to_world_.vector({local.x, local.z, local.y})));
    }

private:
    Mapping mapping_;
};

/// A sensor that looks along one direction.
struct AimedSettings : Meter::Settings {
    Vec3d direction;
    bool has_direction = false;

    void declare(Parameters& parameters) {
        parameters.add(direction, "direction", "in which it looks; the +z of to_world if left out")
            .given(has_direction);
        Camera::Settings::declare(parameters);
    }

    Vec3 aim() const {
        if (has_direction && direction == Vec3d{}) throw InputError("its direction has no length");
        return Vec3(normalize(has_direction ? direction : to_world.z));
    }
};

class RadianceMeter final : public Meter {
public:
    struct Settings : AimedSettings {
        Vec3d origin;
        bool has_origin = false;

        void declare(Parameters& parameters) {
            parameters.add(origin, "origin", "where it stands; that of to_world if left out").given(has_origin);
            AimedSettings::declare(parameters);
        }
    };

    RadianceMeter(const Settings& settings, Builder& builder)
        : Meter(settings, builder),
          ray_(clipped(Vec3(settings.has_origin ? settings.origin : settings.to_world.origin), settings.aim())) {}

    Ray ray(Vec2 /*film*/, Vec2 /*lens_sample*/) const override { return ray_; }

private:
    Ray ray_;
};

class Distant final : public Meter {
public:
    struct Settings : AimedSettings {
        Vec3d target;
        bool has_target = false;
        Nodes shape;

        void declare(Parameters& parameters) {
            parameters
                .add(target, "target", "the point that its rays aim at; the whole scene's bounding sphere if left out")
                .given(has_target);
            parameters.nested(shape, Shape::kind, "a target that is an area, and is not drawn", {0, 1});
            AimedSettings::declare(parameters);
        }
    };

    Distant(const Settings& settings, Builder& builder)
        : Meter(settings, builder), frame_(Frame::around(settings.aim())), world_(builder.scene_bounds()) {
        if (settings.has_target) target_ = Vec3(settings.target);
        if (!settings.shape.empty()) area_.emplace(*settings.shape[0], builder);
    }

    Ray ray(Vec2 film, Vec2 /*lens_sample*/) const override {
        const Vec3 centre = world_.empty() ? Vec3{} : world_.centre();
        const float radius = world_.empty() ? 1 : world_.radius();
        const auto [x, y] = sample_disk(film) * radius;
        const Vec3 target =
            area_ ? area_->sample(film).position : target_.value_or(centre + frame_.to_world({x, y, 0}));
        return clipped(target - frame_.n * (dot(target - centre, frame_.n) + 1.01f * radius), frame_.n);
    }

    std::optional<float> meter_gain() const override { return 1; }

private:
    Frame frame_;
    const Bounds& world_;
    std::optional<Vec3> target_;
    std::optional<ShapePoints> area_;
};

class IrradianceMeter final : public Meter {
public:
    struct Settings : Meter::Settings {
        Nodes shape;

        void declare(Parameters& parameters) {
            parameters.nested(shape, Shape::kind, "what it lies on; or write the sensor inside that shape", {1, 1});
            Camera::Settings::declare(parameters);
        }
    };

    IrradianceMeter(const Settings& settings, Builder& builder)
        : Meter(settings, builder), points_(*settings.shape[0], builder) {}

    Ray ray(Vec2 film, Vec2 lens_sample) const override {
        const Surface point = points_.sample(film);
        const Vec3 direction = Frame::around(point.shading_normal).to_world(sample_cosine_hemisphere(lens_sample));
        return clipped(point.origin_towards(direction), direction);
    }

    std::optional<float> meter_gain() const override { return pi; }

private:
    ShapePoints points_;
};

const Registration<Spherical> spherical("spherical", "sees all directions from one point");
const Registration<RadianceMeter> radiance_meter("radiancemeter", "the radiance along one ray");
const Registration<Distant> distant("distant", "the mean radiance that leaves the scene against one direction");
const Registration<IrradianceMeter> irradiance_meter("irradiancemeter", "the mean irradiance on the front of a shape");

}  // namespace
}  // namespace nacre
