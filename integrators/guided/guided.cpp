// A path tracer that learns. Before each round it traces training paths of its own, fits a guide to them, and shares
// out the round's paths among the pixels. A round's samples are independent of all that shaped it, and every sample has
// the same weight, so learning adds no bias.

#include <bit>
#include <utility>

#include "core/scene/registration.h"
#include "integrators/guided/caustic_survey.h"
#include "integrators/guided/caustic_tracer.h"
#include "integrators/guided/guide_state.h"
#include "integrators/guided/guided_policy.h"
#include "integrators/guided/training.h"
#include "integrators/guided/trial.h"
#include "integrators/mis.h"
#include "integrators/wavefront/reuse_setting.h"

namespace nacre {
namespace {

using guiding::Caustics;

/// Takes each batch as the latest training says: by the guide, or else as `mis` does, which is quicker.
class GuidedWorker final : public Integrator::Worker {
public:
    GuidedWorker(const std::shared_ptr<const wavefront::PackedScene>& packed, const wavefront::Mis& mis,
                 const GuideState& state)
        : state_(state), guided_(make_guided_worker(packed, state.guide)), unguided_(mis.make_worker(packed)) {}

    void trace(CameraBatch& batch) override { (state_.guide.cells.empty() ? unguided_ : guided_)->trace(batch); }

private:
    const GuideState& state_;
    std::unique_ptr<Integrator::Worker> guided_;
    std::unique_ptr<Integrator::Worker> unguided_;
};

class GuidedSession final : public Session {
public:
    GuidedSession(const Scene& scene, const wavefront::Mis& mis, std::optional<uint32_t> pixels_in_group,
                  Caustics caustics, const RenderIdentity& identity)
        : scene_(scene),
          mis_(mis),
          pixels_in_group_(pixels_in_group),
          caustics_(caustics),
          packed_(
              std::make_shared<wavefront::PackedScene>(scene, mis.rules(), wavefront::PackedScene::Glints::split_off)),
          key_(combine_keys(identity.salted(scene.camera().sampler().key_of_pixel(0, 0)), identity.shard.index)) {}

    std::unique_ptr<Integrator::Worker> make_worker() const override {
        return std::make_unique<GuidedWorker>(packed_, mis_, state_);
    }
    uint32_t end_of_round(uint32_t sample) const override {
        return static_cast<uint32_t>(std::min<uint64_t>(end_of(round_of(sample)), ~0u));
    }
    const Allotment* allotment() const override {
        return state_.allotment.doublings.empty() ? nullptr : &state_.allotment;
    }

    uint32_t pixels_in_group() const override { return pixels_in_group_.value_or(state_.pixels_in_group); }

    bool splats() const override { return light_path_chance_ && packed_->leaves_out_caustics; }
    std::unique_ptr<Integrator::Worker> make_light_tracer() const override {
        if (!light_path_chance_ || !packed_->leaves_out_caustics) return nullptr;
        return std::make_unique<guiding::CausticTracer>(*packed_, *light_path_chance_);
    }

    void prepare(RoundStart& start) override {
        if (!light_path_chance_) choose_caustics(start);
        if (state_.rounds == 0) state_ = GuideState::from(start.film.at_rest().learned, start.film.layout().crop);
        // A tile that had stopped at a noise may now go on in an earlier round. Training repeats to the bit.
        if (state_.rounds > round_of(start.sample) + 1) state_ = {};
        while (state_.rounds <= round_of(start.sample) && !start.is_stopped()) learn(start);
        state_.allotment.key = combine_keys(combine_keys(key_, GuideState::layout), ~state_.rounds);
    }

private:
    /// A crop trains as the whole picture does, so that its paths from the camera are the same.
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

    /// A film keeps to the choice that it began with, since its tiles may have unequal counts of samples.
    void choose_caustics(RoundStart& start) {
        const FilmState& film = start.film.at_rest();
        const Caustics so_far = film.splats.empty() ? Caustics::camera : Caustics::lamps;
        const auto choice =
            guiding::choose_caustics(packed_, mis_, film.total_samples() > 0 ? so_far : caustics_, start);
        if (!start.is_stopped()) light_path_chance_ = choice.light_path_chance;
    }

    void learn(RoundStart& start) {
        const uint32_t round = state_.rounds;
        // Their records take up to 2 kB a path.
        constexpr size_t most_paths = 400'000;
        const size_t paths = std::min((round == 0 ? 8 : 64) * pixels(), most_paths);
        const Trial trial(*packed_, combine_keys(key_, ~round), start);
        const auto settled_reuse = pixels_in_group_ ? std::optional(*pixels_in_group_ > 1) : std::nullopt;
        std::optional<Trial::Choice> unguided;
        const auto gain_in_trial = [&](const Guide& guide) {
            unguided = trial.choose_reuse([&] { return mis_.make_worker(packed_); }, settled_reuse);
            return trial.gain_from_guide([&] { return make_guided_worker(packed_, guide); }, *unguided);
        };
        auto trained =
            train(packed_, state_.guide, static_cast<uint32_t>(paths), combine_keys(key_, round), start, gain_in_trial);
        if (!trained) return;

        const uint32_t first_sample = round == 0 ? 0 : static_cast<uint32_t>(end_of(round - 1));
        GuideState earlier = std::exchange(
            state_, {round + 1, std::move(trained->guide), {0, first_sample, std::move(trained->log2_paths)}});
        if (!pixels_in_group_ && !Trial::rules_out_reuse(scene_)) {
            const bool was_tried = unguided && state_.guide.cells.empty();
            if ((was_tried ? *unguided : trial.choose_reuse([&] { return make_worker(); })).reuses)
                state_.pixels_in_group = 16;
        }
        if (pixels_in_group() == 16) {
            // Reuse quietens some parts of a picture far more than others. A group's pilot is surer than a pixel's.
            const FilmLayout& layout = scene_.camera().film().layout();
            state_.allotment.doublings = allot_paths({0, 0, layout.width, layout.height}, layout.crop,
                                                     trial.pilots_with_reuse([&] { return make_worker(); }),
                                                     {.near_radius = 1, .far_share = 0.3f});
        }
        if (start.is_stopped()) {
            state_ = std::move(earlier);
            return;
        }
        start.film.keep_learned(state_.bytes());
    }

    const Scene& scene_;
    const wavefront::Mis& mis_;
    std::optional<uint32_t> pixels_in_group_;
    Caustics caustics_;
    /// It is empty until the end from which caustics are traced is settled.
    std::optional<float> light_path_chance_;
    std::shared_ptr<wavefront::PackedScene> packed_;
    uint32_t key_;
    GuideState state_;
};

class Guided final : public Integrator {
public:
    struct Settings : PathTracer::Settings {
        int reuse = 0;
        Caustics caustics = Caustics::automatic;

        void declare(Parameters& parameters) {
            parameters.add(reuse, "reuse", "how many pixels share their paths: 1, 4 or 16; at 0 the training decides",
                           {0, 16});
            parameters.choice(caustics, "caustics", "the end from which caustics on matte surfaces in view are traced",
                              {"auto", "camera", "lamps"});
            PathTracer::Settings::declare(parameters);
        }
    };

    explicit Guided(const Settings& guided) : Integrator(guided), mis_({guided}), caustics_(guided.caustics) {
        if (guided.reuse > 0) pixels_in_group_ = wavefront::pixels_in_group_for(guided.reuse);
    }

    Facts facts() const override {
        return {.needs_session = true, .takes_any_medium = true, .takes_wavelengths = true, .keeps_light_layers = true};
    }

    std::unique_ptr<Session> start(const Scene& scene, const RenderIdentity& identity) const override {
        return std::make_unique<GuidedSession>(scene, mis_, pixels_in_group_, caustics_, identity);
    }

    std::string warning(const Scene& scene) const override {
        const std::string obstacle = caustics_ == Caustics::lamps ? guiding::CausticTracer::obstacle_in(scene) : "";
        const std::string lighting = scene.lighting_warning();
        return obstacle.empty() || !lighting.empty() ? lighting
                                                     : "caustics=lamps has no effect, because of " + obstacle;
    }

private:
    wavefront::Mis mis_;
    Caustics caustics_;
    std::optional<uint32_t> pixels_in_group_;
};

const Registration<Guided> registration(
    "guided",
    "a path tracer that learns where the light is, where samples pay, and whether to share paths; for long renders");

}  // namespace

}  // namespace nacre
