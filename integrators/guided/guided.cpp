// A path tracer that learns. Before each round it traces training paths of its own, fits a guide to them, and shares
// out the round's paths among the pixels. A round's samples are independent of all that shaped it, and every sample has
// the same weight, so learning adds no bias.

#include <bit>

#include "core/scene/registration.h"
#include "integrators/guided/guide_state.h"
#include "integrators/guided/guided_policy.h"
#include "integrators/guided/training.h"

namespace nacre {
namespace {

class GuidedSession final : public Session {
public:
    GuidedSession(const Scene& scene, const PathRules& rules, const RenderIdentity& identity)
        : scene_(scene),
          packed_(std::make_shared<wavefront::PackedScene>(scene, rules)),
          key_(combine_keys(identity.salted(scene.camera().sampler().key_of_pixel(0, 0)), identity.shard.index)) {}

    std::unique_ptr<Integrator::Worker> make_worker() const override {
        return std::make_unique<wavefront::Wavefront>(packed_, std::make_unique<GuidedPolicy>(*packed_, state_.guide));
    }
    uint32_t end_of_round(uint32_t sample) const override {
        return static_cast<uint32_t>(std::min<uint64_t>(end_of(round_of(sample)), ~0u));
    }
    const Allotment* allotment() const override {
        return state_.allotment.doublings.empty() ? nullptr : &state_.allotment;
    }

    void prepare(RoundStart& start) override {
        if (state_.rounds == 0) state_ = GuideState::from(start.film.at_rest().learned, start.film.layout().crop);
        // A tile that had stopped at a noise may now go on in an earlier round. Training repeats to the bit.
        if (state_.rounds > round_of(start.sample) + 1) state_ = {};
        while (state_.rounds <= round_of(start.sample) && !start.is_stopped()) learn(start);
        state_.allotment.key = combine_keys(combine_keys(key_, GuideState::layout), ~state_.rounds);
    }

private:
    /// A crop trains as the whole picture does, and so has its very pixels.
    size_t pixels() const {
        const FilmLayout& layout = scene_.camera().film().layout();
        return static_cast<size_t>(layout.width) * layout.height;
    }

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
        const uint32_t round = state_.rounds;
        // Their records take up to 2 kB a path.
        constexpr size_t most_paths = 400'000;
        const size_t paths = std::min((round == 0 ? 8 : 64) * pixels(), most_paths);
        auto trained = train(packed_, state_.guide, static_cast<uint32_t>(paths), combine_keys(key_, round), start);
        if (!trained) return;

        const uint32_t first_sample = round == 0 ? 0 : static_cast<uint32_t>(end_of(round - 1));
        state_ = {round + 1, std::move(trained->guide), {0, first_sample, std::move(trained->log2_paths)}};
        start.film.keep_learned(state_.bytes());
    }

    const Scene& scene_;
    std::shared_ptr<const wavefront::PackedScene> packed_;
    uint32_t key_;
    GuideState state_;
};

class Guided final : public Integrator {
public:
    using Settings = PathTracer::Settings;

    explicit Guided(const Settings& guided) : Integrator(guided), rules_(guided.rules()) {}

    Facts facts() const override {
        return {.needs_session = true, .takes_any_medium = true, .takes_wavelengths = true, .keeps_light_layers = true};
    }

    std::unique_ptr<Session> start(const Scene& scene, const RenderIdentity& identity) const override {
        return std::make_unique<GuidedSession>(scene, rules_, identity);
    }

    std::string warning(const Scene& scene) const override { return scene.lighting_warning(); }

private:
    PathRules rules_;
};

const Registration<Guided> registration(
    "guided", "a path tracer that learns where the light is and where samples pay; for long renders");

}  // namespace

}  // namespace nacre
