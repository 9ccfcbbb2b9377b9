// A path tracer that learns. Before each round it traces training paths of its own, fits a guide to them, and shares
// out the round's paths among the pixels. A round's samples are independent of all that shaped it, and every sample has
// the same weight, so learning adds no bias.

#include <bit>

#include "core/scene/registration.h"
#include "integrators/guided/guided_tracer.h"
#include "integrators/guided/knowledge.h"
#include "integrators/guided/training.h"

namespace nacre {
namespace {

class Learner final : public Session {
public:
    Learner(const Scene& scene, const Integrator::Settings& settings, const RenderIdentity& identity)
        : scene_(scene),
          tracers_(scene, settings),
          key_(combine_keys(identity.salted(scene.camera().sampler().key_of_pixel(0, 0)), identity.shard.index)) {}

    std::unique_ptr<Integrator::Worker> make_worker() const override { return tracers_.make(known_.guide); }
    uint32_t end_of_round(uint32_t sample) const override {
        return static_cast<uint32_t>(std::min<uint64_t>(end_of(round_of(sample)), ~0u));
    }
    const Allotment* allotment() const override {
        return known_.allotment.doublings.empty() ? nullptr : &known_.allotment;
    }

    void prepare(RoundStart& start) override {
        if (known_.rounds == 0) known_ = Knowledge::from(start.film.at_rest().learned, start.film.layout().crop);
        // A tile that had stopped at a noise may now go on in an earlier round. Training repeats to the bit.
        if (known_.rounds > round_of(start.sample) + 1) known_ = {};
        while (known_.rounds <= round_of(start.sample) && !start.is_stopped()) learn(start);
        known_.allotment.key = combine_keys(combine_keys(key_, Knowledge::layout), ~known_.rounds);
    }

private:
    size_t pixels() const { return scene_.camera().film().layout().crop.pixels(); }

    /// A new round starts its sequences afresh, which costs some of their stratification, so rounds are few. The first
    /// takes 64 million paths or so, beside which its training is cheap.
    uint64_t end_of(uint32_t round) const {
        return std::clamp<uint64_t>(std::bit_ceil((size_t{1} << 26) / pixels()), 16, 4096) << (3 * round);
    }

    uint32_t round_of(uint32_t sample) const {
        uint32_t round = 0;
        while (end_of(round) <= sample) ++round;
        return round;
    }

    void learn(RoundStart& start) {
        const uint32_t round = known_.rounds;
        // Their records take up to 2 kB a path.
        constexpr size_t most_paths = 400'000;
        const size_t paths = std::min((round == 0 ? 8 : 64) * pixels(), most_paths);
        auto lesson =
            train(scene_, tracers_, known_.guide, static_cast<uint32_t>(paths), combine_keys(key_, round), start);
        if (!lesson) return;

        const uint32_t first_sample = round == 0 ? 0 : static_cast<uint32_t>(end_of(round - 1));
        known_ = {round + 1, std::move(lesson->guide), {0, first_sample, std::move(lesson->doublings)}};
        start.film.keep_learned(known_.bytes());
    }

    const Scene& scene_;
    GuidedTracers tracers_;
    uint32_t key_;
    Knowledge known_;
};

class Guided final : public Integrator {
public:
    using Integrator::Integrator;

    std::unique_ptr<Worker> make_worker(const Scene& /*scene*/) const override {
        throw InputError(
            "guided cannot trace a pixel alone, since its samples depend on what it has learned: use --integrator mis");
    }

    std::unique_ptr<Session> start(const Scene& scene, const RenderIdentity& identity) const override {
        return std::make_unique<Learner>(scene, settings(), identity);
    }

    std::string warning(const Scene& scene) const override { return scene.lighting_warning(); }
};

const Registration<Guided> registration(
    "guided", "a path tracer that learns where the light is and where samples pay; for long renders");

}  // namespace

}  // namespace nacre
