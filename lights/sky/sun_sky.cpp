#include "core/geometry/motion.h"
#include "core/sampling/grid_distribution.h"
#include "core/scene/registration.h"
#include "lights/distant_light.h"
#include "lights/sky/hosek_wilkie.h"
#include "lights/sky/solar_position.h"

namespace nacre {
namespace {

struct SunSkySettings : Environment::Settings {
    float turbidity = 3;
    Spectrum albedo = 0.3f;
    const spectral::Curve* albedo_curve = nullptr;
    Observer observer;
    Vec3d sun_direction;
    bool has_direction = false;
    float sun_scale = 1;
    float sky_scale = 1;
    float sun_aperture = HosekWilkie::sun_degrees;
    bool complex_sun = false;
    Transform to_world;
    Nodes keyframes;

    void declare(Parameters& parameters) {
        parameters.add(turbidity, "turbidity", "2 is very clear, and 10 hazy", {1, 10});
        parameters.add(albedo, "albedo", "of the ground, which lights the sky but is not drawn", unit_range)
            .keep_curve(albedo_curve);
        parameters.add(sun_direction, "sun_direction", "towards the sun, in the world; replaces the place and the time")
            .given(has_direction);
        observer.declare(parameters);
        parameters.add(sun_scale, "sun_scale", "multiplies the sun", at_least(0));
        parameters.add(sky_scale, "sky_scale", "multiplies the sky", at_least(0));
        parameters.add(sun_aperture, "sun_aperture", "the sun's width in degrees, which leaves its power", {0.01, 179});
        parameters.add(complex_sun, "complex_sun", "darkens the sun towards its rim and the horizon");
        parameters.add(to_world, "to_world", "turns it from x south, y west and z up");
        declare_keyframes(parameters, keyframes);
        Environment::Settings::declare(parameters);
    }
};

template <float SunSkySettings::* Dark>
struct SettingsWithout : SunSkySettings {
    SettingsWithout() { this->*Dark = 0; }
};

class SunSky final : public Environment {
public:
    using Settings = SunSkySettings;

    SunSky(const Settings& settings, Builder& builder, const Node& node)
        : Environment(settings),
          frame_(frame_of(settings.to_world)),
          sun_(Frame::around(sun_of(settings, frame_))),
          model_(
              settings.turbidity, settings.albedo,
              [&](float nanometres) {
                  return lift(settings.albedo, settings.albedo_curve, spectral::SpectrumType::albedo,
                              spectral::Wavelengths::single(std::max(nanometres, 360.f)))[0];
              },
              std::asin(std::clamp(sun_.n.z, 0.f, 1.f))),
          sun_height_(cap_height(settings.sun_aperture)),
          sun_scale_(settings.sun_scale * cap_height(HosekWilkie::sun_degrees) / sun_height_),
          sky_scale_(settings.sky_scale),
          is_sun_even_(!settings.complex_sun) {
        if (sun_.n.z < 0) {
            builder.diagnostics().warn(node.where, node.label() + ": the sun is below the horizon, so all is black");
            sun_scale_ = sky_scale_ = 0;
        }
        cells_ = GridDistribution(columns, rows, [&](int column, int row) {
            return model_
                       .sky(view_of(direction_at({static_cast<float>(column) + 0.5f, static_cast<float>(row) + 0.5f})))
                       .mean() +
                   1e-6f;
        });
        even_sun_ = model_.sun(std::max(sun_.n.z, 0.f), -1);
        const float sun = even_sun_.mean() * sun_scale_ * 2 * pi * sun_height_;
        const float sky = static_cast<float>(cells_.total()) * sky_scale_ * cell_solid_angle;
        integral_ = sun + sky;
        sun_chance_ = sun_scale_ == 0 ? 0 : sky_scale_ == 0 ? 1 : std::clamp(sun / integral_, 0.1f, 0.9f);
    }

    Arrival look(const Vec3& direction) const override { return spectral_look(direction, {}); }

    Arrival spectral_look(const Vec3& direction, const spectral::Wavelengths& wavelengths) const override {
        const Vec3 local = frame_.to_local(direction);
        // The chord keeps its digits across so small a disk, where a cosine would not.
        const float rim = length_squared(local - sun_.n) / (2 * sun_height_);
        Arrival arrival{0, rim <= 1 ? sun_chance_ / (2 * pi * sun_height_) : 0};
        if (!(local.z > 0)) return arrival;
        const auto cell = [](float share, int count) {
            return std::min(static_cast<int>(share * static_cast<float>(count)), count - 1);
        };
        arrival.pdf += (1 - sun_chance_) *
                       cells_.probability(cell(turns_of(local.y, local.x), columns), cell(local.z, rows)) /
                       cell_solid_angle;
        const HosekWilkie::View view = view_of(local);
        const float sun_cosine = is_sun_even_ ? sun_.n.z : local.z;
        const float cos_psi = is_sun_even_ ? -1 : safe_sqrt(1 - rim);
        const bool meets_sun = rim <= 1 && sun_scale_ > 0;
        if (wavelengths.is_spectral) {
            arrival.radiance = wavelengths.nanometres().map([&](float nanometres) {
                return model_.sky(view, nanometres) * sky_scale_ +
                       (meets_sun ? model_.sun(sun_cosine, cos_psi, nanometres) * sun_scale_ : 0);
            });
        } else {
            arrival.radiance = model_.sky(view) * sky_scale_;
            if (meets_sun)
                arrival.radiance += (is_sun_even_ ? even_sun_ : model_.sun(sun_cosine, cos_psi)) * sun_scale_;
        }
        return arrival;
    }

    std::optional<LightSample> sample(const Vec3& from, Vec2 u) const override { return spectral_sample(from, u, {}); }

    std::optional<LightSample> spectral_sample(const Vec3& /*from*/, Vec2 u,
                                               const spectral::Wavelengths& wavelengths) const override {
        const Vec3 direction = frame_.to_world(
            u.x < sun_chance_
                ? sun_.to_world(sample_cap({u.x / sun_chance_, u.y}, sun_height_))
                : direction_at(cells_.sample({reuse_sample(u.x, sun_chance_, 1 - sun_chance_), u.y}).point));
        const auto [radiance, pdf] = spectral_look(direction, wavelengths);
        if (!(pdf > 0)) return std::nullopt;
        return LightSample{direction, pdf, radiance};
    }

    std::optional<EmittedRay> spectral_emission(Vec2 position, Vec2 direction, const Bounds& world,
                                                const spectral::Wavelengths& wavelengths) const override {
        auto emitted = sample_emission(position, direction, world);
        if (emitted) emitted->radiance = spectral_look(-emitted->ray.direction, wavelengths).radiance;
        return emitted;
    }

    float power(const Bounds& world) const override { return cross_section(world) * integral_; }

private:
    // The sky is sampled by cells that are even in the azimuth and in z.
    static constexpr int columns = 128;
    static constexpr int rows = 64;
    static constexpr float cell_solid_angle = 2 * pi / (columns * rows);

    static Vec3 direction_at(Vec2 cell) {
        const float z = cell.y / rows;
        return spherical_direction(safe_sqrt(1 - sqr(z)), z, cell.x / columns);
    }

    static float cap_height(double degrees) { return static_cast<float>(2 * sqr(std::sin(radians(degrees) / 4))); }

    static Vec3 sun_of(const Settings& settings, const Frame& frame) {
        if (!settings.has_direction) return Vec3(settings.observer.sun_direction());
        if (settings.sun_direction == Vec3d{}) throw InputError("its sun_direction has no length");
        return normalize(frame.to_local(Vec3(normalize(settings.sun_direction))));
    }

    HosekWilkie::View view_of(const Vec3& local) const {
        return {local.z, angle_of(length(cross(local, sun_.n)), dot(local, sun_.n)), dot(local, sun_.n)};
    }

    Frame frame_;
    /// Its normal points to the sun, within `frame_`.
    Frame sun_;
    HosekWilkie model_;
    float sun_height_;
    float sun_scale_;
    float sky_scale_;
    bool is_sun_even_;
    Spectrum even_sun_;
    GridDistribution cells_;
    float sun_chance_;
    /// This is the radiance integrated over the sphere.
    float integral_;
};

const Registration<SunSky> sun_and_sky("sunsky", "Hošek and Wilkie's clear sky, and its sun");
const Registration<SunSky, SettingsWithout<&SunSkySettings::sky_scale>> sun("sun", "a sunsky without its sky");
const Registration<SunSky, SettingsWithout<&SunSkySettings::sun_scale>> sky("sky", "a sunsky without its sun");

}  // namespace
}  // namespace nacre
