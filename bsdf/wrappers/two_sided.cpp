#include "bsdf/registration.h"

namespace nacre {
namespace {

class TwoSided final : public Bsdf {
public:
    struct Settings {
        NestedBsdfs nested;

        void declare(Parameters& parameters) {
            nested.declare(parameters, "the front, and the back if it differs", {1, 2});
        }

        std::optional<StandardForm> standard_form(const Preparation& preparation) const {
            const StandardForm* front = HasStandardForm::of(preparation.builder().build<Material>(nested.node(0)));
            if (front == nullptr || nested.size() > 1) return std::nullopt;
            StandardForm both = *front;
            both.is_two_sided = true;
            return both;
        }

        void prepare(const Preparation&) const {
            if (has(nested[0].lobes() | nested[nested.size() - 1].lobes(), Lobe::transmission)) {
                throw InputError("a BSDF that lets light through already has two sides, and cannot be nested here");
            }
        }
    };

    explicit TwoSided(const Settings& settings)
        : TwoSided(settings.nested[0], settings.nested[settings.nested.size() - 1]) {}

    BsdfValue evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& context) const override {
        return side(wo).evaluate(seen_from(wo, wo), seen_from(wo, wi), context);
    }

    std::optional<BsdfSample> sample(const Vec3& wo, BsdfRandom u, const BsdfContext& context) const override {
        auto sample = side(wo).sample(seen_from(wo, wo), u, context);
        if (sample) sample->wi = seen_from(wo, sample->wi);
        return sample;
    }

    void for_each_delta(const Vec3& wo, const BsdfContext& context, DeltaVisitor visit) const override {
        side(wo).for_each_delta(seen_from(wo, wo), context, [&](BsdfSample lobe) {
            lobe.wi = seen_from(wo, lobe.wi);
            visit(lobe);
        });
    }

    float albedo_estimate(const Vec3& wo) const override { return side(wo).albedo_estimate(seen_from(wo, wo)); }

    std::optional<Spectrum> ambient_reflectance(const Vec3& wo) const override {
        return side(wo).ambient_reflectance(seen_from(wo, wo));
    }

    std::optional<Substrate> substrate() const override {
        return back_.substrate() ? front_.substrate() : std::nullopt;
    }
    void anticipate(const BsdfContext& context) const override {
        front_.anticipate(context);
        back_.anticipate(context);
    }

    Spectrum emitted(const Vec3& wo, const BsdfContext& context) const override {
        return side(wo).emitted(seen_from(wo, wo), context);
    }

private:
    TwoSided(const Bsdf& front, const Bsdf& back) : Bsdf(front.lobes() | back.lobes()), front_(front), back_(back) {}

    const Bsdf& side(const Vec3& wo) const { return wo.z < 0 ? back_ : front_; }
    static Vec3 seen_from(const Vec3& wo, const Vec3& w) { return {w.x, w.y, w.z * std::copysign(1.f, wo.z)}; }

    const Bsdf& front_;
    const Bsdf& back_;
};

const BsdfRegistration<TwoSided> registration("twosided", "puts a reflecting BSDF on both sides");

}  // namespace
}  // namespace nacre
