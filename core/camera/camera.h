#pragma once

#include <optional>

#include "core/film/film_format.h"
#include "core/geometry/motion.h"
#include "core/geometry/ray.h"
#include "core/medium/medium.h"
#include "core/sampling/sampler.h"

namespace nacre {

class Builder;

/// Looks along its local +z, with +y up and +x to the left. A film position runs from (0, 0) at the top left of the
/// whole picture to (1, 1).
class Camera : public SceneObject {
public:
    static constexpr std::string_view kind = "sensor";

    struct Settings {
        Transform to_world;
        float near_clip = 0.01f;
        float far_clip = 10000;
        Shutter shutter;
        float cull_distance = 0;
        const Texture* background = nullptr;
        Nodes keyframes;
        Nodes film;
        Nodes sampler;
        Nodes medium;

        void declare(Parameters& parameters);
    };

    /// How a point of the scene is seen, for methods that start at the lights.
    struct Connection {
        /// Where a shadow ray from the point ends: on the near clipping plane.
        Vec3 target;
        /// May lie outside the picture, since filters reach past its border.
        Vec2 film;
        /// Area of film, out of 1, for each unit of area at the point that faces the camera. It is the camera's
        /// importance over the density of the lens sample, and also the density with which its rays reach the point.
        float importance;
    };

    Camera(const Settings& settings, Builder& builder);

    /// Every ray has a weight of 1.
    virtual Ray ray(Vec2 film, Vec2 lens_sample) const = 0;
    /// Empty where the point is clipped.
    virtual std::optional<Connection> connect(const Vec3& point, Vec2 lens_sample) const = 0;

    /// Whether `connect` ever succeeds.
    virtual bool can_be_connected() const { return true; }
    /// A meter averages over its whole film in every pixel, with no filter, and multiplies the result by this.
    virtual std::optional<float> meter_gain() const { return std::nullopt; }

    /// How far one of its rays had come before the near clipping plane, where it starts.
    float clipped_length(const Ray& ray) const { return near_clip_ / depth_rate(ray); }

    /// Along the camera's axis: the focus distance at which the point is sharp.
    float depth_of(const Vec3& point) const { return to_local_.vector(point - to_world_.origin).z; }

    /// Where on the film a ray along this direction is, if it is told from that.
    virtual Vec2 film_position(const Vec3& /*direction*/) const { return {0.5f, 0.5f}; }

    /// How far along one of its rays back faces are skipped.
    float culled_length(const Ray& ray) const { return (cull_distance_ - near_clip_) / depth_rate(ray); }
    bool culls() const { return cull_distance_ > near_clip_; }
    Shutter shutter() const { return shutter_; }
    /// What its rays see when they miss, by their position on the film. Null where they see the environment.
    const Texture* background() const { return background_; }

    /// Null where none is given.
    const Medium* medium() const { return medium_; }
    const FilmFormat& film() const { return film_; }
    const Sampler& sampler() const { return sampler_; }

protected:
    /// The depth, by which it clips, grows this fast along one of its rays.
    virtual float depth_rate(const Ray& ray) const { return to_local_.vector(ray.direction).z; }

    /// The picture's height over its width.
    float aspect() const {
        return static_cast<float>(film_.layout().height) / static_cast<float>(film_.layout().width);
    }

    Affine<float> to_world_;
    Affine<float> to_local_;
    float near_clip_;
    float far_clip_;

private:
    const FilmFormat& film_;
    const Sampler& sampler_;
    const Medium* medium_;
    Shutter shutter_;
    float cull_distance_;
    const Texture* background_;
};

}  // namespace nacre
