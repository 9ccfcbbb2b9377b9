#include "core/scene/registration.h"
#include "core/schedule/stopwatch.h"
#include "integrators/integrator.h"

namespace nacre {
namespace {

class Timer final : public Integrator::Worker {
public:
    explicit Timer(std::unique_ptr<Worker> timed) : timed_(std::move(timed)) {}

    /// A pixel's samples are traced together, as one batch.
    void trace(CameraBatch& batch) override {
        for (size_t first = 0, count = 0; first < batch.ids.size(); first += count) {
            for (count = 1; first + count < batch.ids.size() && batch.ids[first + count].key == batch.ids[first].key;)
                ++count;
            CameraBatch pixel{batch.sampler, batch.ids.subspan(first, count), batch.rays.subspan(first, count),
                              batch.radiance.subspan(first, count), unused_splats_};
            unused_splats_.clear();
            const Stopwatch stopwatch;
            timed_->trace(pixel);
            std::ranges::fill(pixel.radiance,
                              static_cast<float>(1e6 * stopwatch.seconds() / static_cast<double>(count)));
            batch.rays_traced += pixel.rays_traced;
        }
    }

private:
    std::unique_ptr<Worker> timed_;
    std::vector<Splat> unused_splats_;
};

class Cost final : public Integrator {
public:
    struct Settings : Integrator::Settings {
        std::string_view of = "mis";

        void declare(Parameters& parameters) {
            parameters.add(of, "of", "the integrator to time");
            Integrator::Settings::declare(parameters);
        }
    };

    Cost(const Settings& cost, Builder& builder)
        : Integrator(cost), timed_(builder.build<Integrator>(*node_for(cost))) {}

    std::unique_ptr<Worker> make_worker(const Scene& scene) const override {
        return std::make_unique<Timer>(timed_.make_worker(scene));
    }
    void require_support(const Scene& scene) const override {
        timed_.require_support(scene);
        if (timed_.facts().needs_session)
            throw InputError(
                "cost times each pixel alone, and cannot time an integrator whose samples share a session");
    }

    Facts facts() const override { return {.takes_any_medium = timed_.facts().takes_any_medium, .is_view = true}; }
    std::string_view tone_map() const override { return "heat"; }

private:
    static NodePtr node_for(const Settings& cost) {
        NodePtr node = make_node("integrator", std::string(cost.of));
        node->set("max_depth", static_cast<double>(cost.max_depth), {});
        node->set("transparent_shadows", cost.transparent_shadows, {});
        return node;
    }

    const Integrator& timed_;
};

const Registration<Cost> registration("cost",
                                      "microseconds a sample, shown as a heat map; being a time, it does not repeat",
                                      {.stochastic = true});

}  // namespace
}  // namespace nacre
