#include "integrators/renderer.h"

#include <tbb/enumerable_thread_specific.h>

#include <numeric>

#include "integrators/camera_samples.h"

namespace nacre {

/// One thread's way from a block of a tile to the film.
class Renderer::Thread {
public:
    explicit Thread(Renderer& renderer) : renderer_(renderer), worker_(renderer.session_->make_worker()) {}

    void render(size_t tile, SampleBlock block, Film& film) {
        list_pixels(film.layout(), tile, block);
        splats_.clear();
        values_.resize(pixels_.size() * block.count);
        rays_ = 0;
        for (size_t first = 0, last = 0; first < pixels_.size(); first = last) {
            for (size_t paths = 0; last < pixels_.size() && paths < batch_size; ++last)
                paths += pixels_[last].block.count;
            if (renderer_.control_.stop) return;
            trace(std::span(pixels_).subspan(first, last - first));
            std::span<const Spectrum> paths = paths_;
            for (size_t i = first; i < last; ++i) {
                gather(film.layout(), pixels_[i], paths.first(pixels_[i].block.count), block,
                       std::span(values_).subspan(i * block.count, block.count));
                paths = paths.subspan(pixels_[i].block.count);
            }
        }
        film.add(tile, block.count, values_, splats_);
        renderer_.rays_ += rays_;
    }

private:
    /// Paths in one batch: enough to fill packets after several bounces, and few enough to stay in the L2 cache.
    static constexpr size_t batch_size = 1024;

    /// The first path of a sample that is counted from the start of the round.
    static uint32_t path_of(uint32_t sample, int doublings) {
        return doublings >= 0 ? sample << doublings : sample >> -doublings;
    }

    void list_pixels(const FilmLayout& layout, size_t tile, SampleBlock block) {
        const RenderIdentity& identity = renderer_.identity_;
        const Allotment* allotment = renderer_.session_->allotment();
        const Window window = layout.tile(tile);
        pixels_.clear();
        for (int y = window.y; y < window.y + window.height; ++y) {
            for (int x = window.x; x < window.x + window.width; ++x) {
                const uint32_t key = identity.salted(renderer_.scene_.camera().sampler().key_of_pixel(x, y));
                if (allotment == nullptr) {
                    pixels_.push_back(
                        {x, y, key, {static_cast<uint32_t>(identity.shard.sample_index(block.first)), block.count}});
                    continue;
                }
                const int doublings = allotment->doublings[layout.crop.index_of(x, y)];
                const uint32_t first = block.first - allotment->first_sample;
                const uint32_t count = path_of(first + block.count - 1, doublings) - path_of(first, doublings) +
                                       (1u << std::max(doublings, 0));
                pixels_.push_back({x, y, combine_keys(key, allotment->key), {path_of(first, doublings), count}});
            }
        }
    }

    void trace(std::span<const PixelSamples> pixels) {
        samples_.generate(renderer_.scene_, pixels, renderer_.session_->instant());
        paths_.assign(samples_.ids.size(), 0);
        CameraBatch batch{renderer_.scene_.camera().sampler(), samples_.ids, samples_.rays, paths_, splats_};
        worker_->trace(batch);
        rays_ += batch.rays_traced;
        for (size_t i = 0; i < paths_.size(); ++i) paths_[i] *= samples_.weights[i];
    }

    /// From a pixel's paths to its samples.
    void gather(const FilmLayout& layout, const PixelSamples& pixel, std::span<const Spectrum> paths, SampleBlock block,
                std::span<Spectrum> values) const {
        const Allotment* allotment = renderer_.session_->allotment();
        if (allotment == nullptr) std::ranges::copy(paths, values.begin());
        for (uint32_t i = 0; i < block.count; ++i) {
            if (allotment != nullptr) {
                const int doublings = allotment->doublings[layout.crop.index_of(pixel.x, pixel.y)];
                const auto own =
                    paths.subspan(path_of(block.first - allotment->first_sample + i, doublings) - pixel.block.first,
                                  1u << std::max(doublings, 0));
                values[i] = std::accumulate(own.begin(), own.end(), Spectrum()) / static_cast<float>(own.size());
            }
            if (!values[i].is_finite())
                report({pixel.x, pixel.y, (allotment == nullptr ? pixel.block.first : block.first) + i});
        }
    }

    void report(InvalidSample sample) const {
        constexpr size_t most_listed = 5;
        const std::scoped_lock lock(renderer_.mutex_);
        renderer_.invalid_.insert(sample);
        if (renderer_.invalid_.size() > most_listed) renderer_.invalid_.erase(std::prev(renderer_.invalid_.end()));
    }

    Renderer& renderer_;
    std::unique_ptr<Integrator::Worker> worker_;
    CameraSamples samples_;
    std::vector<PixelSamples> pixels_;
    std::vector<Spectrum> paths_;
    uint64_t rays_ = 0;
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
