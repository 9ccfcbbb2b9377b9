#include "integrators/renderer.h"

#include <tbb/enumerable_thread_specific.h>

#include "integrators/camera_samples.h"

namespace nacre {

/// One thread's way from a block of a tile to the film.
class Renderer::Thread {
public:
    explicit Thread(Renderer& renderer) : renderer_(renderer), worker_(renderer.session_->make_worker()) {}

    void render(size_t tile, SampleBlock block, Film& film) {
        const Camera& camera = renderer_.scene_.camera();
        const Window window = film.layout().tile(tile);
        const RenderIdentity& identity = renderer_.identity_;
        samples_.generate(renderer_.scene_, window,
                          {static_cast<uint32_t>(identity.shard.sample_index(block.first)), block.count}, identity,
                          renderer_.session_->instant());
        values_.assign(samples_.ids.size(), 0);
        splats_.clear();
        uint64_t rays = 0;
        for (size_t first = 0; first < values_.size(); first += batch_size) {
            if (renderer_.control_.stop) return;
            const size_t count = std::min(batch_size, values_.size() - first);
            CameraBatch batch{camera.sampler(), std::span(samples_.ids).subspan(first, count),
                              std::span(samples_.rays).subspan(first, count), std::span(values_).subspan(first, count),
                              splats_};
            worker_->trace(batch);
            rays += batch.rays_traced;
        }
        for (size_t i = 0; i < values_.size(); ++i) {
            values_[i] *= samples_.weights[i];
            if (values_[i].is_finite()) continue;
            const int pixel = static_cast<int>(i / block.count);
            report({window.x + pixel % window.width, window.y + pixel / window.width, samples_.ids[i].index});
        }
        film.add(tile, block.count, values_, splats_);
        renderer_.rays_ += rays;
    }

private:
    /// Paths in one batch: enough to fill packets after several bounces, and few enough to stay in the L2 cache.
    static constexpr size_t batch_size = 1024;

    void report(InvalidSample sample) const {
        constexpr size_t most_listed = 5;
        const std::scoped_lock lock(renderer_.mutex_);
        renderer_.invalid_.insert(sample);
        if (renderer_.invalid_.size() > most_listed) renderer_.invalid_.erase(std::prev(renderer_.invalid_.end()));
    }

    Renderer& renderer_;
    std::unique_ptr<Integrator::Worker> worker_;
    CameraSamples samples_;
    std::vector<Spectrum> values_;
    std::vector<Splat> splats_;
};

bool Renderer::render(Film& film, Budget budget) {
    const Shard& shard = identity_.shard;
    if (budget.samples || shard.count > 1) budget.samples = shard.share_of(budget.samples.value_or(~0u));
    // The shards' errors average out.
    if (budget.noise) *budget.noise *= std::sqrt(shard.count);
    if (session_->splats()) film.expect_splats();
    const auto start_pass = [&](uint32_t sample, const std::function<bool()>& is_stopped) {
        RoundStart start{sample, film, is_stopped};
        session_->prepare(start);
        rays_ += start.rays_traced;
        return session_->end_of_round(sample);
    };
    tbb::enumerable_thread_specific<Thread> threads([&] { return Thread(*this); });
    return render_in_passes(film, budget, control_, start_pass,
                            [&](size_t tile, SampleBlock block) { threads.local().render(tile, block, film); });
}

std::set<InvalidSample> Renderer::invalid_samples() const {
    const std::scoped_lock lock(mutex_);
    return invalid_;
}

FilmState render(const Scene& scene, const Integrator& integrator, const Budget& budget) {
    Film film{FilmState(scene.camera().film().layout())};
    Renderer(scene, integrator).render(film, budget);
    return film.at_rest();
}

}  // namespace nacre
