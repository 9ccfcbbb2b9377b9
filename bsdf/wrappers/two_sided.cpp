#include "bsdf/packed_material.h"

namespace nacre {
namespace {

/// Mirrors a direction if the viewer is behind the surface.
template <class Real>
Vector3<Real> seen_from(const Vector3<Real>& wo, const Vector3<Real>& w) {
    using std::copysign;
    return {w.x, w.y, w.z * copysign(Real(1), wo.z)};
}

class TwoSidedPack final : public BsdfPack {
public:
    TwoSidedPack(const Vec3Pack& to_viewer, const BsdfPack& front, const BsdfPack& back)
        : BsdfPack(to_viewer), front_(front), back_(back) {}

    BsdfValuePack evaluate(const Vec3Pack& wi) const override {
        return of_each_side([&](const BsdfPack& side) { return side.evaluate(seen_from(wo, wi)); });
    }

    DirectionPack sample(const Vec2Pack& u, Floats lobe) const override {
        DirectionPack sample = of_each_side([&](const BsdfPack& side) { return side.sample(u, lobe); });
        sample.wi = seen_from(wo, sample.wi);
        return sample;
    }

    Floats albedo_estimate() const override {
        return of_each_side([](const BsdfPack& side) { return side.albedo_estimate(); });
    }

    bool is_lambertian() const override { return front_.is_lambertian() && back_.is_lambertian(); }

private:
    template <class Ask>
    std::invoke_result_t<Ask, const BsdfPack&> of_each_side(Ask ask) const {
        return &front_ == &back_ ? ask(front_) : select(wo.z < 0, ask(back_), ask(front_));
    }

    const BsdfPack& front_;
    const BsdfPack& back_;
};

class TwoSided final : public Bsdf {
public:
    struct Settings {
        NestedBsdfs nested;

        void declare(Parameters& parameters) {
            nested.declare(parameters, "the front, and the back if it differs", {1, 2});
        }

        static const BsdfPack& pack(const PackInputs& at) {
            const Vec3Pack wo = seen_from(at.wo, at.wo);
            const BsdfPack& front = at.nested[0]->pack_at(at.points, at.wanted, wo);
            return at.make<TwoSidedPack>(
                front, at.nested.size() == 1 ? front : at.nested[1]->pack_at(at.points, at.wanted, wo));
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

    const Bsdf& front_;
    const Bsdf& back_;
};

const PackedBsdfRegistration<TwoSided> registration("twosided", "puts a reflecting BSDF on both sides",
                                                    {.lossless = true});

}  // namespace
}  // namespace nacre
