#include "integrators/replay.h"

#include "core/schedule/flush_denormals.h"
#include "integrators/pixel_paths.h"

namespace nacre {
namespace {

void trace(const Scene& scene, Integrator::Worker& worker, const PixelSamples& pixel, const Session* session,
           bool is_spectral, uint32_t sample, std::vector<ReplayedPath>& paths) {
    [[maybe_unused]] const FlushDenormals flush;
    CameraSamples camera;
    camera.generate(scene, {&pixel, 1}, session != nullptr ? session->instant() : std::nullopt);
    if (is_spectral) camera.draw_wavelengths(scene, session != nullptr ? session->wavelength_number() : std::nullopt);
    std::vector<Spectrum> values(pixel.block.count);
    std::vector<Splat> splats;
    PathLog log;
    CameraBatch batch{scene.camera().sampler(), camera.ids, camera.rays, values, splats, 0, &log, camera.wavelengths};
    worker.trace(batch);
    const size_t first = paths.size();
    for (size_t slot = 0; slot < values.size(); ++slot)
        paths.push_back(
            {sample, camera.to_rgb(slot, values[slot]) * camera.weights[slot], {}, batch.wavelengths_of(slot)});
    for (const LoggedVertex& vertex : log) paths[first + vertex.slot].vertices.push_back(vertex);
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
            trace(scene, *worker, {x, y, camera.sampler().key_of_pixel(x, y), {samples.first + i, 1}}, nullptr,
                  is_spectral, samples.first + i, paths);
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
        const PixelPaths pixel(camera, identity, session->allotment(), x, y, {start.sample, 1});
        trace(scene, *session->make_worker(), pixel.all(), session.get(), is_spectral, samples.first + i, paths);
    }
    return paths;
}

}  // namespace nacre
