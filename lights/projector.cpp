#include "core/camera/field_of_view.h"
#include "core/geometry/motion.h"
#include "core/scene/registration.h"
#include "core/texture/constant_texture.h"
#include "lights/point_like_light.h"

namespace nacre {
namespace {

class Projector final : public PointLikeLight {
public:
    struct Settings {
        const Texture* irradiance = nullptr;
        float scale = 1;
        bool even_intensity = false;
        FieldOfView field_of_view;
        Transform to_world;
        Nodes keyframes;

        void declare(Parameters& parameters) {
            parameters
                .add(irradiance, "irradiance", "the slide, as a white wall shows it at a distance of 1; 1 if left out",
                     at_least(0))
                .emission();
            parameters.add(scale, "scale", "multiplies it", at_least(0));
            parameters.add(even_intensity, "even_intensity",
                           "takes the slide for flux per unit solid angle, as pbrt does");
            field_of_view.declare(parameters);
            parameters.add(to_world, "to_world", "places it as a camera, which shines along +z");
            declare_keyframes(parameters, keyframes);
            parameters.ignore("sampling_weight");
        }
    };

    Projector(const Settings& settings, Builder& builder, const Node& node)
        : Projector(settings,
                    settings.irradiance != nullptr ? *settings.irradiance : builder.keep<ConstantTexture>(1.f),
                    half_size_of(settings, builder, node)) {}

    float power(const Bounds& /*world*/) const override {
        return 4 * half_size_.x * half_size_.y * scale_ * slide_.mean().mean();
    }

private:
    Projector(const Settings& settings, const Texture& slide, Vec2 half_size)
        : PointLikeLight(Vec3(settings.to_world.origin), cone_of(settings, half_size)),
          slide_(slide),
          half_size_(half_size),
          to_local_(settings.to_world.inverse()),
          scale_(settings.scale * (settings.even_intensity ? 1 : pi)),
          is_even_(settings.even_intensity) {}

    /// The slide has the shape of its first image, however deep that lies.
    static Vec2 half_size_of(const Settings& settings, Builder& builder, const Node& node) {
        const std::vector<NodePtr> parts = descendants(node);
        const auto image = std::ranges::find(parts, "bitmap", &Node::type);
        const Vec2 texel = image != parts.end() ? builder.build<Texture>(**image).texel_size() : Vec2{1, 1};
        const float aspect = texel.x / texel.y;
        return Vec2{1, aspect} * static_cast<float>(settings.field_of_view.half_width(aspect));
    }

    static Cone cone_of(const Settings& settings, Vec2 half_size) {
        if (!is_invertible(settings.to_world)) throw InputError("its to_world flattens space");
        if (!is_similarity(settings.to_world, 1e-4)) return {};
        return {Vec3(normalize(settings.to_world.z)), 1 / length(Vec3{half_size.x, half_size.y, 1})};
    }

    Spectrum intensity(const Vec3& direction) const override {
        const auto [x, y, z] = normalize(to_local_.vector(direction));
        if (!(std::abs(x) < half_size_.x * z && std::abs(y) < half_size_.y * z)) return 0;
        Surface on_slide;
        on_slide.uv = {(1 - x / (z * half_size_.x)) / 2, (1 - y / (z * half_size_.y)) / 2};
        return max(slide_.colour(on_slide), 0) * (is_even_ ? scale_ : scale_ / (z * z * z));
    }

    const Texture& slide_;
    Vec2 half_size_;
    Affine<float> to_local_;
    float scale_;
    bool is_even_;
};

const Registration<Projector> registration("projector", "a point light that throws a picture");

}  // namespace
}  // namespace nacre
