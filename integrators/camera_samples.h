#pragma once

#include "core/camera/camera.h"
#include "core/colour/wavelength_sampler.h"
#include "core/schedule/shard.h"
#include "integrators/scene.h"

namespace nacre {

/// Some of one pixel's camera rays.
struct PixelSamples {
    int x;
    int y;
    uint32_t key;
    SampleBlock block;
    /// Pixels that share paths are listed together, with these places from 0, and have equal blocks.
    std::optional<uint32_t> place_in_group;
};

/// The camera's rays for some pixels. A pixel's rays lie together, so that a packet of them takes almost one way
/// through the tree.
struct CameraSamples {
    std::vector<SampleId> ids;
    std::vector<Ray> rays;
    /// The pixel filter's.
    std::vector<float> weights;
    /// These are for the CameraBatch, and are empty unless the pixels are in groups.
    std::vector<uint32_t> group_places;

    /// `instant` is the time of all the rays, if they share one.
    void generate(const Scene& scene, std::span<const PixelSamples> pixels, std::optional<float> instant = {});

    /// These stay empty until they are drawn.
    std::vector<spectral::Wavelengths> wavelengths;
    std::vector<spectral::WavelengthSampler::Weights> wavelength_weights;

    /// Follows `generate` in a spectral render. All rays draw from `shared`, if there is one.
    void draw_wavelengths(const Scene& scene, std::optional<float> shared = {});

    /// Turns a value of the path that has this ray into linear sRGB.
    Spectrum to_rgb(size_t ray, Spectrum value) const {
        return wavelengths.empty() ? value : wavelength_weights[ray].to_rgb(value);
    }

private:
    void form_groups(std::span<const PixelSamples> pixels);
    /// Draws the time and the wavelengths, which a group takes from its first pixel.
    void draw_shared(const Sampler& sampler) { sampler.draw(group_places.empty() ? ids : first_ids_, 1, numbers_); }

    std::vector<Sample4> numbers_;
    std::vector<SampleId> first_ids_;
};

}  // namespace nacre
