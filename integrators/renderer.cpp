#include "integrators/renderer.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <bit>

#include "core/schedule/flush_denormals.h"
#include "integrators/pixel_paths.h"

namespace nacre {

namespace {

/// What a batch gives the film beside its samples' colours.
struct Extras {
    std::vector<Splat> splats;
    spectral::BandSamples bands;

    void clear() {
        splats.clear();
        bands.of_pixels.clear();
        bands.of_splats.clear();
    }

    void append(const Extras& other) {
        const auto join = [](auto& own, const auto& more) { own.insert(own.end(), more.begin(), more.end()); };
        join(splats, other.splats);
        join(bands.of_pixels, other.bands.of_pixels);
        join(bands.of_splats, other.bands.of_splats);
    }
};

}  // namespace

/// One thread's way from some pixels to the values of their samples.
class Renderer::Thread {
public:
    Thread(Renderer& renderer, const spectral::Bands& bands)
        : renderer_(renderer), bands_(bands), worker_(renderer.session_->make_worker()) {}

    /// `values` holds one pixel's samples after another's. Returns the rays that it took.
    uint64_t render(std::span<const PixelPaths> pixels, SampleBlock block, std::span<Spectrum> values, Extras& extras) {
        [[maybe_unused]] const FlushDenormals flush;
        pixels_.clear();
        for (const PixelPaths& pixel : pixels) pixels_.push_back(pixel.all());
        samples_.generate(renderer_.scene_, pixels_, renderer_.session_->instant());
        if (renderer_.is_spectral_)
            samples_.draw_wavelengths(renderer_.scene_, renderer_.session_->wavelength_number());
        paths_.assign(samples_.ids.size(), 0);
        CameraBatch batch{renderer_.scene_.camera().sampler(), samples_.ids, samples_.rays, paths_, extras.splats};
        batch.wavelengths = samples_.wavelengths;
        worker_->trace(batch);
        if (renderer_.is_spectral_) convert_splats(batch, extras.bands);

        size_t first = 0;
        auto value = values.begin();
        for (const PixelPaths& pixel : pixels) {
            for (uint32_t i = 0; i < block.count; ++i, ++value) {
                const SampleBlock own = pixel.of_sample(i);
                Spectrum sum;
                for (size_t path = first + own.first; path < first + own.first + own.count; ++path)
                    sum += samples_.to_rgb(path, paths_[path]) * samples_.weights[path];
                *value = own.count == 1 ? sum : sum / static_cast<float>(own.count);
                if (!value->is_finite()) {
                    report({pixel.all().x, pixel.all().y,
                            static_cast<uint32_t>(renderer_.identity_.shard.sample_index(block.first + i))});
                    continue;
                }
                if (!has_bands()) continue;
                for (size_t path = first + own.first; path < first + own.first + own.count; ++path) {
                    add_to_bands({pixel.all().x, pixel.all().y,
                                  paths_[path] * (samples_.weights[path] / static_cast<float>(own.count))},
                                 path, extras.bands.of_pixels);
                }
            }
            first += pixel.all().block.count;
        }
        return batch.rays_traced;
    }

private:
    bool has_bands() const { return renderer_.is_spectral_ && bands_.count > 0; }

    void add_to_bands(const Splat& light, size_t path, std::vector<spectral::BandSamples::Sample>& samples) const {
        const Spectrum shares = light.value * samples_.wavelength_weights[path].widths / bands_.width();
        for (int channel = 0; channel < Spectrum::channels; ++channel) {
            const auto band = bands_.band_of(samples_.wavelengths[path].lengths[channel]);
            if (band && shares[channel] != 0 && std::isfinite(shares[channel]))
                samples.push_back({light.x, light.y, *band, shares[channel]});
        }
    }

    void convert_splats(CameraBatch& batch, spectral::BandSamples& band_samples) const {
        if (batch.splat_slots.size() != batch.splats.size())
            throw InputError("in a spectral render, an integrator must give the slot of each splat");
        for (size_t i = 0; i < batch.splats.size(); ++i) {
            if (has_bands()) add_to_bands(batch.splats[i], batch.splat_slots[i], band_samples.of_splats);
            batch.splats[i].value = samples_.to_rgb(batch.splat_slots[i], batch.splats[i].value);
        }
    }

    void report(InvalidSample sample) const {
        constexpr size_t most_listed = 5;
        const std::scoped_lock lock(renderer_.mutex_);
        renderer_.invalid_.insert(sample);
        if (renderer_.invalid_.size() > most_listed) renderer_.invalid_.erase(std::prev(renderer_.invalid_.end()));
    }

    Renderer& renderer_;
    spectral::Bands bands_;
    std::unique_ptr<Integrator::Worker> worker_;
    CameraSamples samples_;
    std::vector<PixelSamples> pixels_;
    std::vector<Spectrum> paths_;
};

/// Takes blocks of tiles to the film. It cuts each into batches of pixels, which idle threads share.
class Renderer::Tiles {
public:
    Tiles(Renderer& renderer, Film& film)
        : renderer_(renderer), film_(film), threads_([&] { return Thread(renderer, film.spectral_bands()); }) {}

    void render(size_t tile, SampleBlock block) {
        Buffers& own = buffers_.local();
        list_batches(film_.layout().tile(tile), block, own);
        const size_t batches = own.batch_starts.size() - 1;
        own.values.resize(own.pixels.size() * block.count);
        own.extras.resize(std::max(own.extras.size(), batches));
        std::atomic<size_t> finished = 0;
        std::atomic<uint64_t> rays = 0;
        const auto render_batch = [&](size_t batch) {
            if (renderer_.control_.stop) return;
            const size_t first = own.batch_starts[batch];
            own.extras[batch].clear();
            rays +=
                threads_.local().render(std::span(own.pixels).subspan(first, own.batch_starts[batch + 1] - first),
                                        block, std::span(own.values).subspan(first * block.count), own.extras[batch]);
            ++finished;
        };
        // While this thread waits for its batches it must not start another tile, which would take its buffers.
        tbb::this_task_arena::isolate(
            [&] { tbb::parallel_for(size_t{0}, batches, render_batch, tbb::simple_partitioner()); });
        if (finished < batches) return;
        Extras& all = own.extras[0];
        for (size_t batch = 1; batch < batches; ++batch) all.append(own.extras[batch]);
        film_.add(tile, block.count, own.values, all.splats, all.bands);
        renderer_.rays_ += rays;
    }

private:
    struct Buffers {
        std::vector<PixelPaths> pixels;
        /// These count pixels, and end with their total.
        std::vector<size_t> batch_starts;
        std::vector<Spectrum> values;
        std::vector<Extras> extras;
    };

    void list_batches(const Window& window, SampleBlock block, Buffers& buffers) const {
        buffers.pixels.clear();
        size_t paths = 0;
        for (int y = window.y; y < window.y + window.height; ++y) {
            for (int x = window.x; x < window.x + window.width; ++x) {
                paths += buffers.pixels
                             .emplace_back(renderer_.scene_.camera(), renderer_.identity_,
                                           renderer_.session_->allotment(), x, y, block)
                             .all()
                             .block.count;
            }
        }
        // A large batch keeps the wavefront full for longer, but a small picture needs a few batches for each thread.
        const size_t wanted =
            3 * static_cast<size_t>(tbb::this_task_arena::max_concurrency()) / film_.layout().tile_count() + 1;
        const size_t batch_size = std::clamp<size_t>(paths / wanted, 64, 4096);
        buffers.batch_starts.clear();
        for (size_t pixel = 0; pixel < buffers.pixels.size();) {
            buffers.batch_starts.push_back(pixel);
            for (size_t size = 0; pixel < buffers.pixels.size() && size < batch_size; ++pixel)
                size += buffers.pixels[pixel].all().block.count;
        }
        buffers.batch_starts.push_back(buffers.pixels.size());
    }

    Renderer& renderer_;
    Film& film_;
    tbb::enumerable_thread_specific<Thread> threads_;
    tbb::enumerable_thread_specific<Buffers> buffers_;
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
    return FilmState(format.layout(), integrator.facts().is_view ? spectral::Bands{} : format.bands());
}

FilmState render(const Scene& scene, const Integrator& integrator, const Budget& budget) {
    Film film{empty_film(scene, integrator)};
    Renderer(scene, integrator).render(film, budget);
    return film.at_rest();
}

}  // namespace nacre
