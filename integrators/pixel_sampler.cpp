#include "integrators/pixel_sampler.h"

#include "core/schedule/flush_denormals.h"

namespace nacre {

void FilmExtras::clear() {
    splats.clear();
    layers.of_pixels.clear();
    layers.of_splats.clear();
    layers.of_mattes.clear();
}

void FilmExtras::append(const FilmExtras& other) {
    const auto join = [](auto& own, const auto& more) { own.insert(own.end(), more.begin(), more.end()); };
    join(splats, other.splats);
    join(layers.of_pixels, other.layers.of_pixels);
    join(layers.of_splats, other.layers.of_splats);
    join(layers.of_mattes, other.layers.of_mattes);
}

uint64_t PixelSampler::render(std::span<const PixelPaths> pixels, uint32_t count, std::span<Spectrum> values,
                              FilmExtras& extras) {
    [[maybe_unused]] const FlushDenormals flush;
    std::fill_n(values.begin(), pixels.size() * count, Spectrum());
    const uint64_t light_rays = trace_from_lights(pixels, values, extras);
    pixels_.clear();
    for (const PixelPaths& pixel : pixels) pixels_.push_back(pixel.all());
    CameraBatch batch = trace(*worker_, extras);
    if ((layers_.alpha && !scene_.shows_sky()) || !layers_.mattes.empty()) coverage_.trace(batch);
    if (clamp_ > 0) clamp_paths();
    const bool has_layers = bands_.count > 0 || layers_ != compositing::Layers{};
    size_t first = 0;
    auto value = values.begin();
    for (const PixelPaths& pixel : pixels) {
        for (uint32_t i = 0; i < count; ++i, ++value) {
            const SampleBlock own = pixel.of_sample(i);
            Spectrum sum;
            for (size_t path = first + own.first; path < first + own.first + own.count; ++path)
                sum += samples_.to_rgb(path, paths_[path]) * samples_.weights[path];
            *value += own.count == 1 ? sum : sum / static_cast<float>(own.count);
            if (!has_layers || !value->is_finite()) continue;
            for (size_t path = first + own.first; path < first + own.first + own.count; ++path)
                add_to_layers(pixel.all().x, pixel.all().y, path,
                              samples_.weights[path] / static_cast<float>(own.count), extras.layers);
        }
        first += pixel.all().block.count;
    }
    return batch.rays_traced + light_rays;
}

uint64_t PixelSampler::trace_from_lights(std::span<const PixelPaths> pixels, std::span<Spectrum> values,
                                         FilmExtras& extras) {
    if (light_tracer_ == nullptr) return 0;
    pixels_.clear();
    for (const PixelPaths& pixel : pixels) pixels_.push_back(pixel.unallotted());
    const uint64_t rays = trace(*light_tracer_, extras).rays_traced;
    std::ranges::copy(paths_, values.begin());
    return rays;
}

CameraBatch PixelSampler::trace(Integrator::Worker& worker, FilmExtras& extras) {
    samples_.generate(scene_, pixels_, session_.instant());
    if (is_spectral_) samples_.draw_wavelengths(scene_, session_.wavelength_number());
    paths_.assign(samples_.ids.size(), 0);
    layered_.assign(paths_.size() * layers_.lights.size(), 0);
    CameraBatch batch{scene_.camera().sampler(), samples_.ids, samples_.rays, paths_, extras.splats};
    batch.wavelengths = samples_.wavelengths;
    batch.group_places = samples_.group_places;
    batch.layered = layered_;
    batch.layer_count = static_cast<uint32_t>(layers_.lights.size());
    const size_t earlier = extras.splats.size();
    worker.trace(batch);
    convert_splats(batch, std::span(extras.splats).subspan(earlier), extras.layers.of_splats);
    return batch;
}

void PixelSampler::clamp_paths() {
    const size_t count = layers_.lights.size();
    for (size_t path = 0; path < paths_.size(); ++path) {
        const float share = share_under_clamp(samples_.to_rgb(path, paths_[path]));
        paths_[path] *= share;
        for (Spectrum& layer : std::span(layered_).subspan(path * count, count)) layer *= share;
    }
}

void PixelSampler::convert_splats(const CameraBatch& batch, std::span<Splat> splats, Sums& sums) const {
    if (!is_spectral_ && clamp_ == 0 && batch.layer_count == 0) return;
    if (is_spectral_ && batch.splat_slots.size() != splats.size())
        throw InputError("in a spectral render, an integrator must give the slot of each splat");
    if (batch.layer_count > 0 && batch.splat_layers.size() != splats.size())
        throw InputError("an integrator that keeps light layers must give the layer of each splat");
    // A crop has fewer light paths than the whole picture, so each of its splats counts for more.
    const FilmLayout& layout = scene_.camera().film().layout();
    const float crop_gain =
        static_cast<float>(layout.width) * static_cast<float>(layout.height) / static_cast<float>(layout.crop.pixels());
    for (size_t i = 0; i < splats.size(); ++i) {
        Splat& splat = splats[i];
        const size_t path = is_spectral_ ? batch.splat_slots[i] : 0;
        splat.value *= share_under_clamp(samples_.to_rgb(path, splat.value) * crop_gain);
        add_to_bands(splat, path, sums);
        splat.value = samples_.to_rgb(path, splat.value);
        if (batch.layer_count > 0 && splat.value.is_finite()) add_to_light_layer(splat, batch.splat_layers[i], sums);
    }
}

void PixelSampler::add_to_layers(int x, int y, size_t path, float weight, spectral::BandSamples& samples) const {
    add_to_bands({x, y, paths_[path] * weight}, path, samples.of_pixels);
    if (layers_.alpha)
        samples.of_pixels.push_back({x, y, bands_.count, scene_.shows_sky() ? weight : weight * coverage_.alpha(path)});
    for (size_t layer = 0; layer < layers_.lights.size(); ++layer) {
        const Spectrum light = layered_[path * layers_.lights.size() + layer];
        if (!light.is_black())
            add_to_light_layer({x, y, samples_.to_rgb(path, light) * weight}, layer, samples.of_pixels);
    }
    for (uint32_t matte = 0; matte < layers_.mattes.size(); ++matte) {
        for (const auto& [shape, placement, share] : coverage_.covers(path))
            samples.of_mattes.push_back({x, y, matte, scene_.layers().id_of(matte, shape, placement), weight * share});
    }
}

void PixelSampler::add_to_bands(const Splat& light, size_t path, Sums& sums) const {
    if (!is_spectral_ || bands_.count == 0) return;
    const Spectrum shares = light.value * samples_.wavelength_weights[path].widths / bands_.width();
    for (int channel = 0; channel < Spectrum::channels; ++channel) {
        const auto band = bands_.band_of(samples_.wavelengths[path].lengths[channel]);
        if (band && shares[channel] != 0 && std::isfinite(shares[channel]))
            sums.push_back({light.x, light.y, *band, shares[channel]});
    }
}

void PixelSampler::add_to_light_layer(const Splat& light, size_t layer, Sums& sums) const {
    for (int channel = 0; channel < Spectrum::channels; ++channel)
        sums.push_back(
            {light.x, light.y, bands_.count + layers_.first_sum_of_light(layer) + channel, light.value[channel]});
}

}  // namespace nacre
