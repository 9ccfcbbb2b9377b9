#pragma once

#include "integrators/coverage.h"
#include "integrators/pixel_paths.h"

namespace nacre {

/// What a batch gives the film beside its samples' colours.
struct FilmExtras {
    std::vector<Splat> splats;
    spectral::BandSamples layers;

    void clear();
    void append(const FilmExtras& other);
};

/// One thread's way from some pixels to the values of their samples.
class PixelSampler {
public:
    PixelSampler(const Scene& scene, const Session& session, const Film& film, bool is_spectral, float clamp)
        : scene_(scene),
          session_(session),
          layers_(film.layers()),
          bands_(film.spectral_bands()),
          is_spectral_(is_spectral),
          clamp_(clamp),
          worker_(session.make_worker()),
          light_tracer_(session.make_light_tracer()),
          coverage_(scene) {}

    /// `values` holds one pixel's `count` samples after another's. Returns the rays that it took.
    uint64_t render(std::span<const PixelPaths> pixels, uint32_t count, std::span<Spectrum> values, FilmExtras& extras);

private:
    using Sums = std::vector<spectral::BandSamples::Sample>;

    /// Traces `pixels_`.
    CameraBatch trace(Integrator::Worker& worker, FilmExtras& extras);
    /// Adds the light tracer's splats, and returns its rays. The value of a sample whose light path was broken becomes
    /// NaN.
    uint64_t trace_from_lights(std::span<const PixelPaths> pixels, std::span<Spectrum> values, FilmExtras& extras);
    float share_under_clamp(Spectrum colour) const {
        return clamp_ > 0 && colour.largest() > clamp_ ? clamp_ / colour.largest() : 1;
    }
    void clamp_paths();
    void convert_splats(const CameraBatch& batch, std::span<Splat> splats, Sums& sums) const;
    void add_to_layers(int x, int y, size_t path, float weight, spectral::BandSamples& samples) const;
    void add_to_bands(const Splat& light, size_t path, Sums& sums) const;
    void add_to_light_layer(const Splat& light, size_t layer, Sums& sums) const;

    const Scene& scene_;
    const Session& session_;
    const compositing::Layers& layers_;
    spectral::Bands bands_;
    bool is_spectral_;
    float clamp_;
    std::unique_ptr<Integrator::Worker> worker_;
    std::unique_ptr<Integrator::Worker> light_tracer_;
    compositing::CoverageTracer coverage_;
    CameraSamples samples_;
    std::vector<PixelSamples> pixels_;
    std::vector<Spectrum> paths_;
    std::vector<Spectrum> layered_;
};

}  // namespace nacre
