// A medium that varies from point to point. Null collisions top it up to a majorant, so that tentative collisions can
// be drawn as in a homogeneous one.

#include "core/colour/blackbody.h"
#include "core/medium/majorant_grid.h"
#include "core/medium/medium.h"
#include "core/medium/named_volumes.h"
#include "core/scene/registration.h"

namespace nacre::media {
namespace {

using spectral::SpectrumType;
using spectral::Wavelengths;

class Heterogeneous final : public Medium {
public:
    struct Settings : Medium::Settings {
        float temperature = 0;
        float temperature_scale = 1;
        float reference_temperature = 0;

        void declare(Parameters& parameters) {
            Medium::Settings::declare(parameters);
            parameters.add(temperature, "temperature", "colours the emission as a black body, and makes its default 1",
                           {0, 1e6});
            parameters.add(temperature_scale, "temperature_scale", "turns the temperature into kelvins", {1e-6, 1e6});
            parameters.add(reference_temperature, "reference_temperature",
                           "the black body's luminance is 1 at these kelvins; at 0, those of the hottest voxel",
                           {0, 1e6});
        }
    };

    /// Each of a medium's quantities.
    struct Fields {
        const Volume* sigma_t;
        const Volume* albedo;
        const Volume* emission;
        /// It is null where none is given.
        const Volume* temperature;
    };

    Heterogeneous(const Settings& settings, Builder& builder, const Node& node)
        : Heterogeneous(settings, builder, fields_of(settings, builder, node)) {
        if (fields_.temperature == nullptr) return;
        // Below this, the Draper point, nothing is seen to glow.
        constexpr float coolest_glow = 798;
        const float hottest = std::min(fields_.temperature->highest() * kelvins_, 1e6f);
        if (hottest > 0 && hottest < coolest_glow) {
            builder.diagnostics().warn(
                node.where, fmt::format("{}: at {:.3g} kelvins it hardly glows; is a 'temperature_scale' missing?",
                                        node.label(), hottest));
        }
        const float reference = settings.reference_temperature > 0 ? settings.reference_temperature : hottest;
        blackbody_.emplace(std::max(hottest, coolest_glow), std::max(reference, coolest_glow));
    }

    Flight fly(const Ray& ray, Spectrum throughput, Vec2 u, Rng& rng) const override {
        return spectral_flight(ray, throughput, u, rng, {});
    }
    Spectrum transmittance_along(const Ray& ray, Rng& rng) const override {
        return spectral_transmittance(ray, rng, {});
    }
    bool follows_wavelengths() const override { return true; }

    /// This is spectral tracking (Kutz et al. 2017), with the chances of real and null collisions set by the
    /// throughput.
    Flight spectral_flight(const Ray& ray, Spectrum throughput, Vec2 u, Rng& rng,
                           const Wavelengths& wavelengths) const override {
        if (is_homogeneous_) return Medium::spectral_flight(ray, throughput, u, rng, wavelengths);
        Flight flight{ray.reach, false, 1, 0};
        for_each_collision(ray, u.x, rng, wavelengths, [&](float distance, Spectrum real) {
            const Vec3 point = ray.at(distance);
            const Spectrum albedo = fields_.albedo->at(point, SpectrumType::albedo, wavelengths);
            if (emits()) flight.emitted += flight.weight * real * (1 - albedo) * glow_at(point, wavelengths);
            const Spectrum carried = max(throughput * flight.weight, 1e-30f);
            const float chance = (carried * real).mean() / carried.mean();
            flight.scatters = rng.uniform() < chance;
            flight.weight *= flight.scatters ? real * albedo / chance : (1 - real) / (1 - chance);
            if (flight.scatters) flight.distance = distance;
            return !flight.scatters && !flight.weight.is_black();
        });
        return flight;
    }

    /// This is ratio tracking (Novák, Selle and Jarosz 2014), with roulette once little is left.
    Spectrum spectral_transmittance(const Ray& ray, Rng& rng, const Wavelengths& wavelengths) const override {
        if (is_homogeneous_) return transmittance(ray.reach, wavelengths);
        Spectrum share = 1;
        for_each_collision(ray, rng.uniform(), rng, wavelengths, [&](float /*distance*/, Spectrum real) {
            share *= 1 - real;
            const float survival = 10 * share.largest();
            if (survival < 1) share = rng.uniform() < survival ? share / survival : 0;
            return !share.is_black();
        });
        return share;
    }

    Bounds bounds() const override { return majorants_ ? fields_.sigma_t->bounds() : Bounds{}; }

private:
    /// In a thicker medium, null collisions alone could hold a ray for seconds.
    static constexpr float deepest_voxel = 1e4f;

    Heterogeneous(const Settings& settings, Builder& builder, const Fields& fields)
        : Medium(typical(settings, fields), phase_of(settings, builder)),
          fields_(fields),
          scale_(settings.scale),
          kelvins_(settings.temperature_scale) {
        is_homogeneous_ = fields.temperature == nullptr && fields.sigma_t->grid() == nullptr &&
                          fields.albedo->grid() == nullptr && fields.emission->grid() == nullptr;
        if (fields.sigma_t->grid() == nullptr) {
            const Spectrum share = fields.sigma_t->mean() / fields.sigma_t->highest();
            if (!is_homogeneous_ &&
                share.map([](float channel) { return channel > 0 ? channel : 1; }).smallest() < 0.002f)
                throw InputError(
                    "the channels of its constant 'sigma_t' may differ 500 times at most, unless they are 0");
            return;
        }
        const Affine<float> voxel = fields.sigma_t->to_index().inverse();
        const float depth =
            scale_ * fields.sigma_t->highest() * std::max({length(voxel.x), length(voxel.y), length(voxel.z)});
        if (!(depth <= deepest_voxel)) {
            throw InputError(
                fmt::format("its densest voxel has an optical depth of {:.3g}, and the limit is {}; lower its 'scale'",
                            depth, deepest_voxel));
        }
        majorants_.emplace(*fields.sigma_t);
    }

    static Fields fields_of(const Settings& settings, Builder& builder, const Node& node) {
        const auto given = named_volumes(node, builder, {"sigma_t", "albedo", "emission", "temperature"});
        const auto field = [&](const std::string& name, Spectrum constant,
                               const spectral::Curve* curve = nullptr) -> const Volume* {
            return given.contains(name) ? given.at(name) : &builder.keep<Volume>(constant, curve);
        };
        const bool has_heat = given.contains("temperature") || node.find("temperature") != nullptr;
        const Volume* temperature = has_heat ? field("temperature", settings.temperature) : nullptr;
        const bool glows_by_heat = has_heat && node.find("emission") == nullptr;
        return {field("sigma_t", settings.sigma_t, settings.curves.sigma_t),
                field("albedo", settings.albedo, settings.curves.albedo),
                field("emission", glows_by_heat ? 1 : settings.emission, settings.curves.emission), temperature};
    }

    /// The base class tells from these whether the medium scatters or glows anywhere.
    static Medium::Settings typical(const Settings& settings, const Fields& fields) {
        return {.sigma_t = fields.sigma_t->mean(),
                .scale = settings.scale,
                .albedo = fields.albedo->mean(),
                .emission = fields.emission->mean(),
                .curves = {fields.sigma_t->curve(), fields.albedo->curve(), fields.emission->curve()}};
    }

    Spectrum glow_at(const Vec3& point, const Wavelengths& wavelengths) const {
        if (!blackbody_) return fields_.emission->at(point, SpectrumType::illuminant, wavelengths);
        return fields_.emission->at(point, SpectrumType::unbounded, wavelengths) *
               blackbody_->at(fields_.temperature->at(point)[0] * kelvins_, wavelengths);
    }

    /// Calls `visit` with the distance of each tentative collision and the share of it that is real, until it returns
    /// false. `u` places the first.
    template <class Visit>
    void for_each_collision(const Ray& ray, float u, Rng& rng, const Wavelengths& wavelengths, Visit visit) const {
        const Volume& density = *fields_.sigma_t;
        const Vec3 origin = density.to_index().point(ray.origin);
        const Vec3 direction = density.to_index().vector(ray.direction);
        const Spectrum constant = majorants_ ? 0 : density.at({}, SpectrumType::unbounded, wavelengths);
        // A colour's spectrum reaches twice its largest channel at most.
        const float headroom = wavelengths.is_spectral && majorants_ && density.grid()->channels() > 1 ? 2 : 1;
        float depth_left = -std::log(1 - u);
        const auto cross = [&](float start, float end, float bound) {
            bound *= headroom;
            const float majorant = bound * scale_;
            // Distances count from the stretch's start, or short steps far along the ray would be rounded away.
            for (float passed = 0;; depth_left = -std::log(1 - rng.uniform())) {
                const float depth_ahead = (end - start - passed) * majorant;
                if (!(depth_left < depth_ahead)) {
                    depth_left -= std::max(depth_ahead, 0.f);
                    return true;
                }
                passed += depth_left / majorant;
                const float distance = start + passed;
                const Spectrum value = majorants_ ? lift(density.at_index(origin + direction * distance),
                                                         SpectrumType::unbounded, wavelengths)
                                                  : constant;
                if (!visit(distance, min(value / bound, 1))) return false;
            }
        };
        if (majorants_) return majorants_->for_each_stretch(origin, direction, ray.reach, cross);
        // A channel that nothing dims would be tracked for ever along an endless ray. At most e^-20 is left of others.
        const float bound = constant.largest();
        if (bound * scale_ > 0) cross(0, std::min(ray.reach, deepest_voxel / (bound * scale_)), bound);
    }

    Fields fields_;
    float scale_;
    float kelvins_;
    std::optional<MajorantGrid> majorants_;
    std::optional<Blackbody> blackbody_;
};

const Registration<Heterogeneous> registration("heterogeneous", "smoke, cloud or fire: volumes give its quantities");

}  // namespace
}  // namespace nacre::media
