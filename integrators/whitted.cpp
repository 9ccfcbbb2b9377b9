// Whitted 1980, "An Improved Illumination Model for Shaded Display".
#include "core/scene/registration.h"
#include "integrators/ray_integrator.h"
#include "integrators/roulette.h"

namespace nacre {
namespace {

class Whitted final : public RayIntegrator {
public:
    struct Settings : Integrator::Settings {
        Spectrum ambient = 0;
        float roulette_below = 0.01f;
        const spectral::Curve* ambient_curve = nullptr;

        void declare(Parameters& parameters) {
            parameters
                .add(ambient, "ambient", "radiance that reaches every surface from all around, unshadowed", at_least(0))
                .keep_curve(ambient_curve);
            parameters.add(roulette_below, "roulette_below", "the weight under which branches are ended at random",
                           {1e-6, 1});
            Integrator::Settings::declare(parameters);
        }
    };

    explicit Whitted(const Settings& whitted)
        : RayIntegrator(whitted),
          ambient_(whitted.ambient),
          ambient_curve_(whitted.ambient_curve),
          roulette_(Roulette::adaptive(whitted.roulette_below)) {}

    Facts facts() const override {
        return {.biased_by = "leaving out diffuse and glossy bounces", .takes_wavelengths = true};
    }

    Spectrum radiance(const Ray& ray, RayContext& context) const override {
        // The tree of rays is walked with a stack of its own, since mirrors can make it thousands deep.
        thread_local std::vector<Branch> pending;
        pending.assign(1, {ray, context.first_interior(), context.wavelengths()});
        Spectrum sum;
        while (!pending.empty()) {
            const Branch branch = pending.back();
            pending.pop_back();
            if (branch.segments <= settings().most_segments()) sum += branch.weight * shade(branch, context, pending);
        }
        return sum;
    }

private:
    struct Branch {
        Ray ray;
        Interior interior;
        spectral::Wavelengths wavelengths;
        Spectrum weight = 1;
        /// The index of refraction here, relative to that at the camera.
        float eta = 1;
        uint32_t segments = 1;
        uint32_t lossless_bounces = 0;
    };

    /// The light that the branch's own hit sends back. Its reflections and refractions are added to `pending`.
    Spectrum shade(const Branch& branch, RayContext& context, std::vector<Branch>& pending) const {
        const Ray& ray = branch.ray;
        const Arrival hit = context.trace(ray, branch.interior, branch.weight, branch.wavelengths);
        if (!hit.bsdf) return hit.emitted;

        const Scattering& bsdf = *hit.bsdf;
        Spectrum light = hit.emitted;
        if (branch.segments < settings().most_segments()) {
            const Spectrum direct = has(bsdf.lobes(), Lobe::smooth) ? direct_light(hit, context) : 0;
            light += hit.transmittance * (direct + ambient_light(bsdf, context));
        }
        const auto follow = [&](const BsdfSample& lobe) {
            const bool passes = lobe.lobe == Lobe::pass_through;
            const Spectrum weight = branch.weight * hit.transmittance * lobe.weight;
            const float eta = branch.eta * lobe.eta;
            const float chance =
                roulette_.survival_chance<float>(weight * sqr(eta), branch.segments, branch.lossless_bounces);
            if (context.rng().uniform() >= chance) return;
            context.log(lobe);
            pending.push_back(
                {hit.surface.ray_towards(lobe.wi, ray.time, passes ? ray.kind : RayKind::bounce),
                 context.interior_towards(hit, lobe.wi), hit.surface.wavelengths, weight / chance, eta,
                 branch.segments + (generic::is_crossing(passes, settings().transparent_shadows, false) ? 0 : 1),
                 Roulette::count_lossless(branch.lossless_bounces, lobe.weight, lobe.eta)});
        };
        // Between lossless surfaces a tree would grow faster than roulette thins it, so a deep branch no longer splits.
        constexpr uint32_t deepest_split = 64;
        if (branch.segments < deepest_split) {
            bsdf.for_each_delta(follow);
        } else if (const auto lobe = bsdf.sample({context.rng().uniform_2d(), context.rng().uniform()});
                   lobe && lobe->is_delta()) {
            follow(*lobe);
        }
        return light;
    }

    /// One sample of every source.
    static Spectrum direct_light(const Arrival& hit, RayContext& context) {
        const LightSet& lights = context.scene().lights();
        Spectrum sum;
        for (size_t source = 0; source < lights.source_count(); ++source) {
            const Sample4 u = context.draw();
            if (!lights.is_sampled(source)) continue;
            const LightSet::Choice choice = lights.choose_part(source, u.third);
            const auto sample = choice.sample(hit.surface.position, u.pair, hit.ray.time, hit.surface.wavelengths);
            if (!sample) continue;
            const Spectrum reflected =
                hit.bsdf->evaluate(sample->direction).f * sample->radiance / (choice.probability * sample->pdf);
            if (!reflected.is_black()) sum += reflected * context.visibility(hit, *sample);
        }
        return sum;
    }

    /// A sample's weight estimates the albedo, and for a matte surface it is exact.
    Spectrum ambient_light(const Scattering& bsdf, RayContext& context) const {
        if (ambient_.is_black()) return 0;
        const Spectrum ambient =
            lift(ambient_, ambient_curve_, spectral::SpectrumType::illuminant, context.wavelengths());
        if (const auto reflectance = bsdf.ambient_reflectance()) return ambient * *reflectance;
        const Sample4 u = context.draw();
        const auto sample = bsdf.sample({u.pair, u.third});
        return sample && !sample->is_delta() ? ambient * sample->weight : 0;
    }

    Spectrum ambient_;
    const spectral::Curve* ambient_curve_;
    Roulette roulette_;
};

const Registration<Whitted> registration("whitted", "direct light, ambient light, and every mirror and glass ray");

}  // namespace
}  // namespace nacre
