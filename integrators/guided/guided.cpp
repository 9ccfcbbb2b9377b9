// A path tracer that learns. Before each round it traces training paths of its own, fits a guide to them, and shares
// out the round's paths among the pixels. A round's samples are independent of all that shaped it, and every sample has
// the same weight, so learning adds no bias.

#include <bit>

#include "core/scene/registration.h"
#include "core/text/byte_reader.h"
#include "integrators/guided/guided_step.h"
#include "integrators/guided/training.h"

namespace nacre {
namespace {

/// All that a checkpoint keeps of the learning.
struct Knowledge {
    /// Rises with any change to the layout of a Cell. What has another is learned again.
    static constexpr uint32_t layout = 2;

    /// How many rounds it has been prepared for.
    uint32_t rounds = 0;
    Guide guide;
    Allotment allotment;

    template <class Self, class Visit>
    static void for_each_array(Self& self, Visit visit) {
        visit(self.guide.nodes);
        visit(self.guide.cell_of_node);
        visit(self.guide.cells);
        visit(self.allotment.doublings);
    }

    std::string bytes() const {
        std::string text;
        const auto append = [&](const auto* data, size_t count) {
            text.append(reinterpret_cast<const char*>(data), count * sizeof *data);
        };
        const std::array header{layout, rounds, guide.depth, allotment.first_sample};
        append(header.data(), header.size());
        for_each_array(*this, [&](const auto& array) {
            const uint64_t size = array.size();
            append(&size, 1);
            append(array.data(), size);
        });
        return text;
    }

    bool suits(const Window& crop) const {
        return guide.is_sound() && allotment.doublings.size() == crop.pixels() &&
               std::ranges::all_of(allotment.doublings, [](int doublings) { return std::abs(doublings) <= 8; });
    }

    /// Nothing, unless the bytes have this layout.
    static Knowledge from(std::string_view bytes, const Window& crop) {
        Knowledge known;
        ByteReader reader(bytes);
        if (bytes.empty() || reader.next<uint32_t>() != layout) return known;
        for (uint32_t* field : {&known.rounds, &known.guide.depth, &known.allotment.first_sample})
            *field = reader.next<uint32_t>();
        for_each_array(known,
                       [&]<class T>(std::vector<T>& array) { array = reader.next_array<T>(reader.next<uint64_t>()); });
        return known.suits(crop) ? known : Knowledge{};
    }
};

class Learner final : public Session {
public:
    Learner(const Scene& scene, const Integrator::Settings& settings, const RenderIdentity& identity)
        : scene_(scene),
          settings_(settings),
          key_(combine_keys(identity.salted(scene.camera().sampler().key_of_pixel(0, 0)), identity.shard.index)) {}

    std::unique_ptr<Integrator::Worker> make_worker() const override {
        return make_guided_worker(settings_, scene_, known_.guide);
    }
    uint32_t end_of_round(uint32_t sample) const override {
        return static_cast<uint32_t>(std::min<uint64_t>(end_of(round_of(sample)), ~0u));
    }
    const Allotment* allotment() const override {
        return known_.allotment.doublings.empty() ? nullptr : &known_.allotment;
    }

    void prepare(RoundStart& start) override {
        if (known_.rounds == 0) known_ = Knowledge::from(start.film.at_rest().learned, start.film.layout().crop);
        if (known_.rounds <= round_of(start.sample)) learn(start);
        known_.allotment.key = combine_keys(combine_keys(key_, Knowledge::layout), ~known_.rounds);
    }

private:
    size_t pixels() const { return scene_.camera().film().layout().crop.pixels(); }

    /// A new round starts its sequences afresh, which costs some of their stratification, so rounds are few. The first
    /// takes 16 million paths or so, beside which its training is cheap.
    uint64_t end_of(uint32_t round) const {
        return std::clamp<uint64_t>(std::bit_ceil((size_t{1} << 24) / pixels()), 16, 1024) << (3 * round);
    }

    uint32_t round_of(uint32_t sample) const {
        uint32_t round = 0;
        while (end_of(round) <= sample) ++round;
        return round;
    }

    void learn(RoundStart& start) {
        const uint32_t round = round_of(start.sample);
        // Their records take up to 2 kB a path.
        constexpr size_t most_paths = 400'000;
        const size_t paths = std::min((round == 0 ? 8 : 64) * pixels(), most_paths);
        auto lesson =
            train(scene_, settings_, known_.guide, static_cast<uint32_t>(paths), combine_keys(key_, round), start);
        if (!lesson) return;
        known_ = {round + 1, std::move(lesson->guide), {0, start.sample, std::move(lesson->doublings)}};
        start.film.keep_learned(known_.bytes());
    }

    const Scene& scene_;
    const Integrator::Settings& settings_;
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
