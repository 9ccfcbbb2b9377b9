#include "bsdf/packed_phase.h"

#include "bsdf/phase_bsdf.h"

namespace nacre::media {
namespace {

class PhasePack final : public BsdfPack {
public:
    PhasePack(const Vec3Pack& to_viewer, const PhaseFunction& phase, const HenyeyGreenstein* packed, Mask wanted)
        : BsdfPack(to_viewer), phase_(phase), packed_(packed), wanted_(wanted) {}

    BsdfValuePack evaluate(const Vec3Pack& wi) const override {
        const Floats cosine = clamp(wi.z, -1, 1);
        const Floats value = packed_ != nullptr ? packed_->value(cosine) : each(&PhaseFunction::evaluate, cosine);
        return {over_cosine(value, wi), packed_ != nullptr ? value : each(&PhaseFunction::pdf, cosine)};
    }

    DirectionPack sample(const Vec2Pack& u, Floats /*lobe*/) const override {
        const Floats cosine = packed_ != nullptr ? packed_->inverse_cdf(u.x) : each(&PhaseFunction::sample_cosine, u.x);
        return {turned_by(cosine, u.y), lobe_pack(Lobe::glossy_transmission)};
    }

private:
    Floats each(float (PhaseFunction::*function)(float) const, Floats argument) const {
        Floats result = 0;
        wanted_.for_each([&](uint32_t lane) { result.set(lane, (phase_.*function)(argument[lane])); });
        return result;
    }

    const PhaseFunction& phase_;
    const HenyeyGreenstein* packed_;
    Mask wanted_;
};

}  // namespace

PackedPhase::PackedPhase(const PhaseFunction& phase)
    : phase_(phase), packed_(dynamic_cast<const HenyeyGreenstein*>(&phase)) {}

const BsdfPack& PackedPhase::pack_at(const MaterialPoints& points, Mask wanted, const Vec3Pack& wo) const {
    return points.make<PhasePack>(wo, phase_, packed_, wanted);
}

}  // namespace nacre::media
