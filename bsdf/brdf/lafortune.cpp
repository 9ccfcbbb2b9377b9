#include "bsdf/brdf/power_lobe.h"
#include "bsdf/brdf/specular_brdf.h"
#include "bsdf/brdf/specular_settings.h"
#include "bsdf/registration.h"
#include "bsdf/wrappers/composite_bsdf.h"

namespace nacre {
namespace {

struct LobeSettings {
    Spectrum reflectance = 1;
    Spectrum cx = -1;
    Spectrum cy = -1;
    Spectrum cz = 1;
    Spectrum exponent = 20;
    bool normalized = false;
};

/// One lobe of Lafortune, Foo, Torrance and Greenberg 1997, with its own shape in each channel.
class Lafortune final : public SpecularBrdf {
public:
    explicit Lafortune(const LobeSettings& lobe) : SpecularBrdf(1, {}), lobe_(lobe) {
        if (!lobe.normalized) return;
        // Ngan, Durand and Matusik 2005 divide by the n-th power of this, which alone would underflow.
        const Spectrum largest = max(max(max(lobe.cx, -lobe.cx), max(lobe.cz, -lobe.cz)), 1e-6f);
        lobe_ = {lobe.reflectance * (lobe.exponent + 2) / (2 * pi), lobe.cx / largest, lobe.cy / largest,
                 lobe.cz / largest, lobe.exponent};
    }

    Vec3 sample_direction(const Vec3& wo, BsdfRandom u) const override {
        const int channel = std::min(static_cast<int>(u.lobe * Spectrum::channels), Spectrum::channels - 1);
        return sample_power_lobe(normalize_or(axis(wo, channel), local_normal), lobe_.exponent[channel], u.direction);
    }

    float albedo_estimate(const Vec3& wo) const override {
        const auto albedo = [&](int channel) {
            return lobe_.reflectance[channel] * peak(wo, channel) / power_lobe_scale(lobe_.exponent[channel]);
        };
        return wo.z > 0 ? std::clamp(Spectrum::generate(albedo).mean(), 1e-3f, 1.f) : 0;
    }

private:
    Vec3 axis(const Vec3& wo, int channel) const {
        return {lobe_.cx[channel] * wo.x, lobe_.cy[channel] * wo.y, lobe_.cz[channel] * wo.z};
    }

    /// Nothing bounds the model, so it is capped where a float would overflow.
    float peak(const Vec3& wo, int channel) const {
        return std::min(std::pow(length(axis(wo, channel)), lobe_.exponent[channel]), 1e30f);
    }

    BsdfValue shape(const Vec3& wo, const Vec3& wi, const Vec3& /*h*/) const override {
        const Spectrum falloff = Spectrum::generate([&](int channel) {
            return cosine_power(normalize_or(axis(wo, channel), local_normal), wi, lobe_.exponent[channel]);
        });
        return {lobe_.reflectance *
                    min(falloff * Spectrum::generate([&](int channel) { return peak(wo, channel); }), 1e12f),
                (falloff * lobe_.exponent.map(power_lobe_scale)).mean()};
    }

    LobeSettings lobe_;
};

struct Lobes : LobeSettings {
    NestedBsdfs nested;

    void declare(Parameters& parameters) {
        parameters.add(reflectance, "reflectance", "multiplies the lobe", {0, 1e4});
        parameters.add(cx, "cx", "negative for a forward lobe, positive for one that sends light back", {-4, 4});
        parameters.add(cy, "cy", "the same across the tangent", {-4, 4});
        parameters.add(cz, "cz", "lower than those two tilts the lobe towards the horizon", {-4, 4});
        parameters.add(exponent, "exponent", "higher is sharper", exponent_range);
        parameters.add(normalized, "normalized", "adds the factor that Ngan's fits need");
        nested.declare(parameters, "further lobes, and a diffuse term, to add", at_least(0));
    }

    const Bsdf& build(Arena& arena) const {
        const Bsdf& own = arena.make<Lafortune>(*this);
        if (nested.size() == 0) return own;
        const auto parts = arena.make_array<CompositeBsdf::Part>(nested.size() + 1);
        for (size_t i = 0; i < parts.size(); ++i) parts[i] = {i == 0 ? &own : &nested[i - 1], 1};
        return arena.make<CompositeBsdf>(parts);
    }
};

const BsdfRegistration<Lobes> registration("lafortune", "generalised cosine lobes",
                                           {.conserving = false, .isotropic = false});

}  // namespace
}  // namespace nacre
