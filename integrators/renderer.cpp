#include "integrators/renderer.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <bit>
#include <utility>

#include "integrators/pixel_sampler.h"

namespace nacre {

/// Takes blocks of tiles to the film. It cuts each into batches of pixels, which idle threads share.
class Renderer::Tiles {
public:
    Tiles(Renderer& renderer, Film& film)
        : renderer_(renderer), film_(film), threads_([&] {
              return PixelSampler(renderer.scene_, *renderer.session_, film, renderer.is_spectral_, renderer.clamp_);
          }) {}

    void render(size_t tile, SampleBlock block) {
        Buffers& own = buffers_.local();
        const Window window = film_.layout().tile(tile);
        list_batches(window, block, own);
        const size_t batches = own.batch_starts.size() - 1;
        own.values.resize(own.pixels.size() * block.count);
        own.extras.resize(std::max(own.extras.size(), batches));
        std::atomic<size_t> finished = 0;
        std::atomic<uint64_t> rays = 0;
        const auto render_batch = [&](size_t batch) {
            if (renderer_.control_.stop) return;
            const size_t first = own.batch_starts[batch];
            own.extras[batch].clear();
            rays += threads_.local().render(std::span(own.pixels).subspan(first, own.batch_starts[batch + 1] - first),
                                            block.count, std::span(own.values).subspan(first * block.count),
                                            own.extras[batch]);
            ++finished;
        };
        // While this thread waits for its batches it must not start another tile, which would take its buffers.
        tbb::this_task_arena::isolate(
            [&] { tbb::parallel_for(size_t{0}, batches, render_batch, tbb::simple_partitioner()); });
        if (finished < batches) return;
        report_invalid(own, block);
        FilmExtras& all = own.extras[0];
        for (size_t batch = 1; batch < batches; ++batch) all.append(own.extras[batch]);
        own.in_rows.resize(own.values.size());
        for (size_t i = 0; i < own.pixels.size(); ++i) {
            const PixelSamples& pixel = own.pixels[i].all();
            std::copy_n(&own.values[i * block.count], block.count,
                        &own.in_rows[window.index_of(pixel.x, pixel.y) * block.count]);
        }
        film_.add(tile, block.count, own.in_rows, all.splats, all.layers);
        renderer_.rays_ += rays;
    }

private:
    struct Buffers {
        std::vector<PixelPaths> pixels;
        /// These count pixels, and end with their total.
        std::vector<size_t> batch_starts;
        /// These follow `pixels`, and the film takes them row by row.
        std::vector<Spectrum> values;
        std::vector<Spectrum> in_rows;
        std::vector<FilmExtras> extras;
    };

    void report_invalid(const Buffers& buffers, SampleBlock block) const {
        constexpr size_t most_listed = 5;
        for (size_t i = 0; i < buffers.values.size(); ++i) {
            if (buffers.values[i].is_finite()) continue;
            const PixelSamples& pixel = buffers.pixels[i / block.count].all();
            const uint64_t index =
                renderer_.identity_.shard.sample_index(block.first + static_cast<uint32_t>(i % block.count));
            const std::scoped_lock lock(renderer_.mutex_);
            renderer_.invalid_.insert({pixel.x, pixel.y, static_cast<uint32_t>(index)});
            if (renderer_.invalid_.size() > most_listed) renderer_.invalid_.erase(std::prev(renderer_.invalid_.end()));
        }
    }

    void list_batches(const Window& window, SampleBlock block, Buffers& buffers) const {
        list_pixel_paths(renderer_.scene_.camera(), renderer_.identity_, *renderer_.session_, window, block,
                         buffers.pixels);
        size_t paths = 0;
        for (const PixelPaths& pixel : buffers.pixels) paths += pixel.all().block.count;
        // A large batch keeps the wavefront full for longer, but a small picture needs a few batches for each thread.
        const size_t wanted =
            3 * static_cast<size_t>(tbb::this_task_arena::max_concurrency()) / film_.layout().tile_count() + 1;
        const size_t batch_size = std::clamp<size_t>(paths / wanted, 64, 4096);
        buffers.batch_starts.clear();
        for (size_t pixel = 0; pixel < buffers.pixels.size();) {
            buffers.batch_starts.push_back(pixel);
            for (size_t size = 0; pixel < buffers.pixels.size() &&
                                  (size < batch_size || buffers.pixels[pixel].all().place_in_group.value_or(0) > 0);
                 ++pixel)
                size += buffers.pixels[pixel].all().block.count;
        }
        buffers.batch_starts.push_back(buffers.pixels.size());
    }

    Renderer& renderer_;
    Film& film_;
    tbb::enumerable_thread_specific<PixelSampler> threads_;
    tbb::enumerable_thread_specific<Buffers> buffers_;
};

bool Renderer::render(Film& film, Budget budget) {
    const Shard& shard = identity_.shard;
    if (budget.samples || shard.count > 1) budget.samples = shard.share_of(budget.samples.value_or(~0u));
    // The shards' errors average out.
    if (budget.noise) *budget.noise *= std::sqrt(shard.count);
    bool expects_splats = false;
    const auto start_pass = [&](uint32_t sample, const std::function<bool()>& is_stopped) {
        RoundStart start{sample, film, is_stopped};
        session_->prepare(start);
        rays_ += start.rays_traced;
        if (session_->splats() && !std::exchange(expects_splats, true)) film.expect_splats();
        // The film pools the noise of splats at each power of two, which no tile may pass before the others.
        const bool pools_noise = session_->splats() && sample < (1u << 31);
        return std::min(session_->end_of_round(sample), pools_noise ? std::bit_ceil(sample + 1) : ~0u);
    };
    Tiles tiles(*this, film);
    return render_in_passes(film, budget, control_, start_pass,
                            [&](size_t tile, SampleBlock block) { tiles.render(tile, block); });
}

std::set<InvalidSample> Renderer::invalid_samples() const {
    const std::scoped_lock lock(mutex_);
    return invalid_;
}

FilmState empty_film(const Scene& scene, const Integrator& integrator) {
    const FilmFormat& format = scene.camera().film();
    compositing::Layers layers = scene.layers().layers();
    if (!integrator.facts().keeps_light_layers) layers.lights.clear();
    return FilmState(format.layout(), integrator.facts().is_view ? spectral::Bands{} : format.bands(), layers);
}

FilmState render(const Scene& scene, const Integrator& integrator, const Budget& budget) {
    Film film{empty_film(scene, integrator)};
    Renderer(scene, integrator).render(film, budget);
    return film.at_rest();
}

}  // namespace nacre
