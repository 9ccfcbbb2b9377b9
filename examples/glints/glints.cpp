// Flakes that sparkle, after Zirr and Kaplanyan 2016, "Real-time Rendering of Procedural Multiscale Materials". Where a
// pixel covers few flakes, most patches have none that faces the half vector, and the rest are the brighter for it.
#include "bsdf/brdf/brdf.h"
#include "bsdf/registration.h"

namespace {

using namespace nacre;

class Glints final : public Brdf {
public:
    struct Settings {
        Spectrum reflectance = 0.9f;
        float flakes = 1e7f;
        filtering::Footprint footprint;

        void declare(Parameters& parameters) {
            parameters.add(reflectance, "reflectance", "of a flake", unit_range);
            parameters.add(flakes, "flakes", "in the unit square of uv", {1, 1e15});
        }
    };

    explicit Glints(const Settings& settings) : settings_(settings) {}

    Spectrum eval(const Vec3& wo, const Vec3& wi) const override {
        constexpr float exponent = 12;
        const Vec3 h = normalize(wo + wi);
        const float normals = (exponent + 2) / (2 * pi) * std::pow(h.z, exponent);
        return settings_.reflectance * normals * sparkle(h, normals) / (2 * length(wo + wi) * std::max(wo.z, wi.z));
    }

private:
    /// Its mean over the surface is 1.
    float sparkle(const Vec3& h, float normals) const {
        const filtering::Footprint& footprint = settings_.footprint;
        if (!footprint.is_known) return 1;
        constexpr float cone = 0.1f;
        const float patch = std::exp2(std::ceil(std::log2(std::max(footprint.uv_area(), 1e-12f)) / 2));
        const float chance = std::min(settings_.flakes * sqr(patch * cone) * normals, 1.f);
        uint32_t key = 0;
        for (const float place : {footprint.uv.x / patch, footprint.uv.y / patch, h.x / cone, h.y / cone})
            key = combine_keys(key, static_cast<uint32_t>(std::llround(place)));
        return bits_to_unit(key) < chance ? 1 / chance : 0;
    }

    Settings settings_;
};

const BsdfRegistration<Glints> registration("glints", "metal flakes that sparkle");

}  // namespace
