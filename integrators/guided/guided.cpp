// A path tracer that learns. Before each round it traces training paths of its own, fits a guide to them, and shares
// out the round's paths among the pixels. A round's samples are independent of all that shaped it, and every sample has
// the same weight, so learning adds no bias.

#include <bit>

#include "core/scene/registration.h"
#include "core/text/byte_reader.h"
#include "integrators/guided/guided_step.h"
#include "integrators/guided/pixel_rates.h"
#include "integrators/guided/training.h"

namespace nacre {
namespace {

/// All that a checkpoint keeps of the learning.
struct Knowledge {
    /// Rises with any change to the layout of a Cell. What has another is learned again.
    static constexpr uint32_t layout = 1;

    /// How many rounds it has been prepared for.
    uint32_t rounds = 0;
    Guide guide;
    Allotment allotment;
    std::vector<float> history;

    template <class Self, class Visit>
    static void for_each_array(Self& self, Visit visit) {
        visit(self.guide.nodes);
        visit(self.guide.cell_of_node);
        visit(self.guide.cells);
        visit(self.allotment.doublings);
        visit(self.history);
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

    static Knowledge from(std::string_view bytes) {
        Knowledge known;
        ByteReader reader(bytes);
        if (bytes.empty() || reader.next<uint32_t>() != layout) return known;
        for (uint32_t* field : {&known.rounds, &known.guide.depth, &known.allotment.first_sample})
            *field = reader.next<uint32_t>();
        for_each_array(known,
                       [&]<class T>(std::vector<T>& array) { array = reader.next_array<T>(reader.next<uint64_t>()); });
        return known;
    }
};

/// Rounds start at 0, 4, 16, 64 and so on.
uint32_t round_of(uint32_t sample) { return (std::max<uint32_t>(std::bit_width(sample), 1) - 1) / 2; }

class Learner final : public Session {
public:
    Learner(const Scene& scene, const Integrator::Settings& settings, const RenderIdentity& identity)
        : scene_(scene),
          settings_(settings),
          key_(combine_keys(identity.salted(scene.camera().sampler().key_of_pixel(0, 0)), identity.shard.index)),
          step_(settings, scene, known_.guide) {}

    std::unique_ptr<Integrator::Worker> make_worker() const override { return step_.make_worker(scene_); }
    uint32_t end_of_round(uint32_t sample) const override {
        return round_of(sample) < 15 ? 4u << (2 * round_of(sample)) : ~0u;
    }
    const Allotment* allotment() const override {
        return known_.allotment.doublings.empty() ? nullptr : &known_.allotment;
    }

    void prepare(RoundStart& start) override {
        if (known_.rounds == 0) known_ = Knowledge::from(start.film.at_rest().learned);
        if (known_.rounds <= round_of(start.sample)) learn(start);
        known_.allotment.key = combine_keys(key_, ~known_.rounds);
    }

private:
    void learn(RoundStart& start) {
        // Training paths a pixel, for each round. They come to a few percent of the samples, and then end.
        constexpr std::array densities{0.7, 2., 4., 10., 20., 45.};
        constexpr double most_paths = 1 << 19;
        const uint32_t round = round_of(start.sample);
        Knowledge next = known_;
        if (round < densities.size() || next.guide.cells.empty()) {
            const double paths = std::min(densities[std::min<size_t>(round, densities.size() - 1)] *
                                              static_cast<double>(start.film.layout().crop.pixels()),
                                          most_paths);
            auto guide = train(scene_, settings_, known_.guide, static_cast<uint32_t>(std::ceil(paths)),
                               combine_keys(key_, round), start);
            if (!guide) return;
            next.guide = std::move(*guide);
        }
        reallot(next.allotment, next.history, start.film.at_rest(), start.sample);
        next.rounds = round + 1;
        known_ = std::move(next);
        start.film.keep_learned(known_.bytes());
    }

    const Scene& scene_;
    const Integrator::Settings& settings_;
    uint32_t key_;
    Knowledge known_;
    GuidedStep step_;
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
