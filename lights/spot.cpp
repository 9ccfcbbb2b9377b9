#include <utility>

#include "core/geometry/motion.h"
#include "core/scene/registration.h"
#include "core/texture/texture.h"
#include "lights/point_like_light.h"

namespace nacre {
namespace {

enum class Fade { linear, quartic, quadratic, smoothstep };

class Spot final : public PointLikeLight {
public:
    struct Settings {
        Spectrum intensity = 1;
        float cutoff_angle = 20;
        float beam_width = 0;
        bool has_beam_width = false;
        Fade fade = Fade::linear;
        const Texture* texture = nullptr;
        Transform to_world;
        Nodes keyframes;

        void declare(Parameters& parameters) {
            parameters.add(intensity, "intensity", "flux per unit solid angle, on the axis", at_least(0)).emission();
            parameters.add(cutoff_angle, "cutoff_angle", "degrees from the axis at which it is dark", {1e-3, 180});
            parameters
                .add(beam_width, "beam_width", "degrees at which it starts to fade; 3/4 of the cutoff if left out",
                     {0, 180})
                .given(has_beam_width);
            parameters.choice(fade, "fade", "linear in the angle, or a function of what is linear in its cosine",
                              {"linear", "quartic", "quadratic", "smoothstep"});
            parameters.add(texture, "texture", "a slide that it projects");
            parameters.add(to_world, "to_world", "places the light, which shines along +z");
            declare_keyframes(parameters, keyframes);
            parameters.ignore("sampling_weight");
        }
    };

    explicit Spot(const Settings& settings)
        : PointLikeLight(Vec3(settings.to_world.origin), cone_of(settings)),
          intensity_(settings.intensity),
          to_local_(settings.to_world.inverse()),
          cutoff_(static_cast<float>(radians(settings.cutoff_angle))),
          beam_(settings.has_beam_width ? static_cast<float>(radians(settings.beam_width)) : 0.75f * cutoff_),
          slide_scale_(0.5f / std::tan(cutoff_)),
          slide_(settings.texture),
          fade_(settings.fade) {
        if (beam_ > cutoff_) throw InputError("beam_width cannot be more than cutoff_angle");
        if (slide_ != nullptr && !slide_->needs_uv()) intensity_ *= max(std::exchange(slide_, nullptr)->mean(), 0);
    }

    float power(const Bounds& /*world*/) const override {
        const float lit_solid_angle = 4 * pi * sqr(std::sin((beam_ + cutoff_) / 4));
        return lit_solid_angle * (intensity_ * (slide_ != nullptr ? max(slide_->mean(), 1e-6f) : 1)).mean();
    }

private:
    static Cone cone_of(const Settings& settings) {
        if (!is_invertible(settings.to_world)) throw InputError("its to_world flattens space");
        if (!is_similarity(settings.to_world, 1e-4)) return {};
        return {Vec3(normalize(settings.to_world.z)), static_cast<float>(std::cos(radians(settings.cutoff_angle)))};
    }

    float share_at(float angle) const {
        if (fade_ == Fade::linear) return (cutoff_ - angle) / (cutoff_ - beam_);
        const auto rise = [&](float to) { return std::sin((cutoff_ + to) / 2) * std::sin((cutoff_ - to) / 2); };
        const float share = rise(angle) / rise(beam_);
        return sqr(share) * (fade_ == Fade::quartic ? sqr(share) : fade_ == Fade::smoothstep ? 3 - 2 * share : 1);
    }

    Spectrum intensity(const Vec3& direction) const override {
        const auto [x, y, z] = to_local_.vector(direction);
        const float angle = angle_of(std::sqrt(x * x + y * y), z);
        if (angle >= cutoff_) return 0;
        const Spectrum faded = intensity_ * (angle <= beam_ ? 1 : share_at(angle));
        if (slide_ == nullptr) return faded;
        Surface on_slide;
        on_slide.uv = Vec2{0.5f, 0.5f} + Vec2{x, y} * (slide_scale_ / z);
        return faded * max(slide_->colour(on_slide), 0);
    }

    Spectrum intensity_;
    Affine<float> to_local_;
    float cutoff_;
    float beam_;
    float slide_scale_;
    const Texture* slide_;
    Fade fade_;
};

const Registration<Spot> registration("spot", "a point light with a cone");

}  // namespace
}  // namespace nacre
