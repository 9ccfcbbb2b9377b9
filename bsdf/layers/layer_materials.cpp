#include <fmt/format.h>

#include "bsdf/btdf/dielectric_settings.h"
#include "bsdf/btdf/null_btdf.h"
#include "bsdf/layers/layer.h"
#include "bsdf/layers/layered_bsdf.h"
#include "bsdf/registration.h"
#include "bsdf/wrappers/composite_bsdf.h"
#include "bsdf/wrappers/without_front_reflection.h"

namespace nacre {
namespace {

bool transmits(const Bsdf& bsdf) { return has(bsdf.lobes(), Lobe::transmission); }

/// A refracting interface that takes the index above it from its stack.
class UnderSurroundings final : public Bsdf {
public:
    UnderSurroundings(const Bsdf& inner, float outer_ior) : Bsdf(inner.lobes()), inner_(inner), outer_ior_(outer_ior) {}

    BsdfValue evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& context) const override {
        return inner_.evaluate(wo, wi, placed(context));
    }
    std::optional<BsdfSample> sample(const Vec3& wo, BsdfRandom u, const BsdfContext& context) const override {
        return inner_.sample(wo, u, placed(context));
    }
    void for_each_delta(const Vec3& wo, const BsdfContext& context, DeltaVisitor visit) const override {
        inner_.for_each_delta(wo, placed(context), visit);
    }
    Spectrum emitted(const Vec3& wo, const BsdfContext& context) const override {
        return inner_.emitted(wo, placed(context));
    }
    float inner_ior() const override { return inner_.inner_ior(); }
    void anticipate(const BsdfContext& context) const override { inner_.anticipate(placed(context)); }

private:
    BsdfContext placed(BsdfContext context) const {
        if (context.outer_ior == 0) context.outer_ior = outer_ior_ > 0 ? outer_ior_ : context.ambient_ior;
        return context;
    }

    const Bsdf& inner_;
    float outer_ior_;
};

struct LayerSettings {
    float thickness = 1;
    Spectrum sigma_a = 0;
    Spectrum sigma_s = 0;
    float g = 0;
    NestedBsdfs nested;
    NestedEdf edf;
    /// Which of two nested BSDFs is the BTDF.
    size_t btdf = 0;

    void declare(Parameters& parameters) {
        parameters.add(thickness, "thickness", "of the medium under it", {0, 1e6});
        parameters.add(sigma_a, "sigma_a", "that medium's absorption, for each unit of thickness", {0, 1e6})
            .absorption();
        parameters.add(sigma_s, "sigma_s", "its scattering, for each unit of thickness", {0, 1e6});
        parameters.add(g, "g", "the mean cosine of that scattering", {-0.95, 0.95});
        nested.declare(parameters,
                       "one BSDF; or a BTDF, and a BRDF that replaces its front's reflection; or none, to be clear",
                       {0, 2});
        edf.declare(parameters, "an area emitter, which makes its front glow");
    }

    void prepare(const Preparation&) {
        if (nested.size() < 2) return;
        if (transmits(nested[0]) == transmits(nested[1]))
            throw InputError("of its two BSDFs, one must let light through and the other not");
        btdf = transmits(nested[0]) ? 0 : 1;
    }

    const Bsdf& interface(Arena& arena) const {
        if (nested.size() == 0) return arena.make<NullBtdf>();
        if (nested.size() == 1) return nested[0];
        return CompositeBsdf::sum({{&nested[1 - btdf], 1}, {&arena.make<WithoutFrontReflection>(nested[btdf]), 1}},
                                  arena);
    }

    const Bsdf& build(Arena& arena) const {
        const Spectrum optical_depth = (sigma_a + sigma_s) * thickness;
        if (edf.get() == nullptr && optical_depth.is_black()) return interface(arena);
        return arena.make<Layer>(interface(arena), edf.get(), optical_depth,
                                 Bsdf::LayerScattering{sigma_s * thickness, g});
    }
};

struct Layered {
    float ext_ior = 0;
    bool has_ext_ior = false;
    NestedBsdfs nested;

    void declare(Parameters& parameters) {
        parameters
            .add(ext_ior, "ext_ior", "the index above the stack; that of the surroundings if left out", index_range)
            .named(named_indices())
            .given(has_ext_ior);
        nested.declare(parameters, "layers or plain BSDFs, from the top down", {1, 100});
    }

    void prepare(const Preparation& preparation) const {
        if (!nested[nested.size() - 1].optical_depth().is_black())
            preparation.warn("no interface lies under the last layer, so its 'sigma_a' and 'sigma_s' have no effect");
        for (size_t i = 0; i + 1 < nested.size(); ++i) {
            if (transmits(nested[i])) continue;
            preparation.warn(
                fmt::format("its interface {} of {} is opaque, so from the front it hides all that lies below it",
                            i + 1, nested.size()));
            break;
        }
    }

    const Bsdf& build(Arena& arena) const {
        // A lone interface needs the stack only to be told the index above it.
        if (nested.size() == 1 && nested[0].inner_ior() == 0) return nested[0];
        if (nested.size() == 1) return arena.make<UnderSurroundings>(nested[0], ext_ior);
        const auto levels = arena.make_array<LayeredBsdf::Level>(nested.size());
        for (size_t i = 0; i < levels.size(); ++i) {
            levels[i] = {&nested[i], nested[i].optical_depth(), 0, nested[i].scattering_under()};
        }
        return arena.make<LayeredBsdf>(levels, ext_ior);
    }
};

const BsdfRegistration<LayerSettings> layer("layer", "an interface, its glow, and the medium under it");
const BsdfRegistration<Layered> layered("layered", "a stack of any number of layers",
                                        {.delta = true, .stochastic = true});

}  // namespace
}  // namespace nacre
