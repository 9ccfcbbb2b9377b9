#include "integrators/replay.h"

#include <algorithm>

#include "core/schedule/flush_denormals.h"
#include "integrators/pixel_paths.h"

namespace nacre {
namespace {

/// Traces a group of pixels, which have equal blocks, and keeps the paths of the one at `own`.
void trace(const Scene& scene, Integrator::Worker& worker, std::span<const PixelSamples> group, size_t own,
           const Session* session, bool is_spectral, uint32_t sample, std::vector<ReplayedPath>& paths) {
    [[maybe_unused]] const FlushDenormals flush;
    CameraSamples camera;
    camera.generate(scene, group, session != nullptr ? session->instant() : std::nullopt);
    if (is_spectral) camera.draw_wavelengths(scene, session != nullptr ? session->wavelength_number() : std::nullopt);
    std::vector<Spectrum> values(camera.ids.size());
    std::vector<Splat> splats;
    PathLog log;
    CameraBatch batch{scene.camera().sampler(), camera.ids, camera.rays, values, splats, 0, &log, camera.wavelengths};
    batch.group_places = camera.group_places;
    worker.trace(batch);
    const size_t first = paths.size();
    const size_t count = group[own].block.count;
    for (size_t slot = own * count; slot < (own + 1) * count; ++slot)
        paths.push_back(
            {sample, camera.to_rgb(slot, values[slot]) * camera.weights[slot], {}, batch.wavelengths_of(slot)});
    for (const LoggedVertex& vertex : log) {
        if (vertex.slot / count == own) paths[first + vertex.slot % count].vertices.push_back(vertex);
    }
}

/// Gives the pixels that share paths with the one at x, y, and its own place among them.
std::pair<std::vector<PixelSamples>, size_t> group_of(const Camera& camera, const RenderIdentity& identity,
                                                      const Session& session, int x, int y, uint32_t sample) {
    const FilmLayout& layout = camera.film().layout();
    const size_t tile = (y - layout.crop.y) / FilmLayout::tile_size * layout.tiles_across() +
                        (x - layout.crop.x) / FilmLayout::tile_size;
    std::vector<PixelPaths> pixels;
    list_pixel_paths(camera, identity, session, layout.tile(tile), {sample, 1}, pixels);
    const auto own =
        std::ranges::find_if(pixels, [&](const PixelPaths& pixel) { return pixel.all().x == x && pixel.all().y == y; });
    const uint32_t place = own->all().place_in_group.value_or(0);
    std::vector<PixelSamples> group;
    for (auto pixel = own - place; pixel != pixels.end() && pixel->all().place_in_group.value_or(0) == group.size();
         ++pixel)
        group.push_back(pixel->all());
    return {group, place};
}

Shard shard_of(uint32_t sample, uint32_t shards) {
    Shard shard{0, shards};
    while (shard.sample_index(shard.share_of(sample)) != sample) ++shard.index;
    return shard;
}

}  // namespace

std::vector<ReplayedPath> replay(const Scene& scene, const Integrator& integrator, int x, int y, SampleBlock samples,
                                 uint32_t shards, const std::string& learned) {
    const Camera& camera = scene.camera();
    const bool is_spectral = integrator.require_supported_colour(scene, "this integrator");
    std::vector<ReplayedPath> paths;
    if (!integrator.facts().needs_session) {
        const auto worker = integrator.make_worker(scene);
        for (uint32_t i = 0; i < samples.count; ++i)
            trace(scene, *worker,
                  std::array{PixelSamples{x, y, camera.sampler().key_of_pixel(x, y), {samples.first + i, 1}}}, 0,
                  nullptr, is_spectral, samples.first + i, paths);
        return paths;
    }

    if (!camera.film().layout().crop.contains(x, y))
        throw InputError("this integrator can trace only the pixels of its crop");
    Film film{FilmState(camera.film().layout())};
    RenderIdentity identity;
    std::unique_ptr<Session> session;
    for (uint32_t i = 0; i < samples.count; ++i) {
        const Shard shard = shard_of(samples.first + i, shards);
        if (session == nullptr || shard != identity.shard) {
            identity.shard = shard;
            session = integrator.start(scene, identity);
            // Each shard learns on its own, and only the caller knows whose this is.
            film.keep_learned(shards == 1 ? learned : "");
        }
        RoundStart start{shard.share_of(samples.first + i), film, [] { return false; }};
        session->prepare(start);
        const auto [group, own] = group_of(camera, identity, *session, x, y, start.sample);
        trace(scene, *session->make_worker(), group, own, session.get(), is_spectral, samples.first + i, paths);
    }
    return paths;
}

}  // namespace nacre
