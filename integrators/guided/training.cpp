#include "integrators/guided/training.h"

#include <tbb/parallel_for.h>

#include <atomic>
#include <numeric>

#include "core/schedule/flush_denormals.h"
#include "integrators/camera_samples.h"
#include "integrators/guided/cell_fit.h"
#include "integrators/guided/guided_step.h"

namespace nacre {
namespace {

constexpr uint32_t paths_in_batch = 512;

/// For each path. Beyond it the deepest vertices go unrecorded, which caps the memory.
constexpr uint32_t most_records = 12;

/// Four paths through one pixel keep the camera rays somewhat coherent.
std::vector<Record> trace_batch(const Scene& scene, const Integrator::Settings& settings, const Guide& guide,
                                SampleId name, uint64_t& rays) {
    [[maybe_unused]] const FlushDenormals flush;
    const Window& crop = scene.camera().film().layout().crop;
    const Sampler& sampler = scene.camera().sampler();
    std::vector<PixelSamples> pixels;
    for (uint32_t i = 0; i < paths_in_batch; i += 4) {
        const uint32_t patch = (name.index * paths_in_batch + i) / 4;
        // Roberts's R2 sequence covers the picture evenly whatever the sampler.
        const auto along = [&](double step, int start, int length) {
            return start + static_cast<int>(std::fmod(patch * step + bits_to_unit(name.key), 1) * length);
        };
        pixels.push_back({along(0.7548776662466927, crop.x, crop.width),
                          along(0.5698402909980532, crop.y, crop.height),
                          combine_keys(name.key, patch),
                          {0, 4}});
    }
    CameraSamples samples;
    samples.generate(scene, pixels);
    Recorder recorder(paths_in_batch, size_t{paths_in_batch} * most_records);
    std::vector<Splat> no_splats;
    CameraBatch batch{sampler, samples.ids, samples.rays, recorder.radiance(), no_splats};
    GuidedStep(settings, scene, guide, &recorder).make_worker(scene)->trace(batch);
    rays = batch.rays_traced;
    return std::move(recorder).finish();
}

/// Cuts at the mean of the axis along which the sites vary most, until they are few.
void grow(Guide& guide, uint16_t node, std::span<Site> sites, size_t leaf_size, uint32_t depth) {
    constexpr uint32_t deepest = 24;
    std::array<double, 6> means{};
    std::array<double, 6> variances{};
    for (const Site& site : sites) {
        for (size_t axis = 0; axis < site.size(); ++axis) {
            const double offset = site[axis] - sites[0][axis];
            means[axis] += offset / static_cast<double>(sites.size());
            variances[axis] += sqr(offset) / static_cast<double>(sites.size());
        }
    }
    for (size_t axis = 0; axis < means.size(); ++axis) variances[axis] -= sqr(means[axis]);
    // Normals that spread by about 20 degrees count as much as the cell's size.
    const double size = std::max({variances[0], variances[1], variances[2], 1e-30});
    for (size_t axis = 3; axis < means.size(); ++axis) variances[axis] *= 12 * size;
    const auto axis = static_cast<uint16_t>(std::ranges::max_element(variances) - variances.begin());
    const float threshold = sites.empty() ? 0 : static_cast<float>(sites[0][axis] + means[axis]);
    const size_t lower =
        std::partition(sites.begin(), sites.end(), [&](const Site& site) { return site[axis] <= threshold; }) -
        sites.begin();

    if (sites.size() <= leaf_size || lower == 0 || lower == sites.size() || depth == deepest ||
        guide.nodes.size() + 2 >= size_t{2} << Guide::cell_bits) {
        guide.nodes[node] = {.child = node};
        guide.cell_of_node[node] = static_cast<uint16_t>(guide.cells.size());
        guide.cells.emplace_back();
        guide.depth = std::max(guide.depth, depth);
        return;
    }
    const auto child = static_cast<uint16_t>(guide.nodes.size());
    guide.nodes.resize(child + 2);
    guide.cell_of_node.resize(child + 2);
    guide.nodes[node] = {threshold, axis, child};
    grow(guide, child, sites.first(lower), leaf_size, depth + 1);
    grow(guide, child + 1, sites.subspan(lower), leaf_size, depth + 1);
}

Guide empty_cells_for(std::span<const std::vector<Record>> batches) {
    constexpr size_t stride = 37;
    constexpr size_t records_in_cell = 2000;
    std::vector<Site> sites;
    size_t next = 0;
    for (const std::vector<Record>& batch : batches) {
        for (; next < batch.size(); next += stride) sites.push_back(batch[next].site);
        next -= batch.size();
    }
    Guide guide;
    grow(guide, 0, sites, std::max(records_in_cell / stride, sites.size() >> (Guide::cell_bits - 1)), 0);
    return guide;
}

/// The records of each cell, in the order of the batches.
std::vector<std::vector<const Record*>> sort_into_cells(const Guide& guide,
                                                        std::span<const std::vector<Record>> batches) {
    std::vector<std::vector<uint16_t>> cells(batches.size());
    tbb::parallel_for(size_t{0}, batches.size(), [&](size_t batch) {
        std::vector<Site> sites;
        sites.reserve(batches[batch].size());
        for (const Record& record : batches[batch]) sites.push_back(record.site);
        cells[batch].resize(sites.size());
        guide.locate(sites, cells[batch]);
    });
    std::vector<std::vector<const Record*>> members(guide.cells.size());
    for (size_t batch = 0; batch < batches.size(); ++batch) {
        for (size_t i = 0; i < cells[batch].size(); ++i) members[cells[batch][i]].push_back(&batches[batch][i]);
    }
    return members;
}

}  // namespace

std::optional<Guide> train(const Scene& scene, const Integrator::Settings& settings, const Guide& guide, uint32_t paths,
                           uint32_t key, RoundStart& round) {
    std::vector<std::vector<Record>> batches((paths + paths_in_batch - 1) / paths_in_batch);
    std::vector<uint64_t> rays(batches.size());
    tbb::parallel_for(uint32_t{0}, static_cast<uint32_t>(batches.size()), [&](uint32_t batch) {
        if (!round.is_stopped()) batches[batch] = trace_batch(scene, settings, guide, {key, batch}, rays[batch]);
    });
    round.rays_traced += std::accumulate(rays.begin(), rays.end(), uint64_t{0});
    if (round.is_stopped()) return std::nullopt;

    Guide next = empty_cells_for(batches);
    const std::vector<std::vector<const Record*>> members = sort_into_cells(next, batches);
    tbb::parallel_for(size_t{0}, members.size(), [&](size_t cell) {
        [[maybe_unused]] const FlushDenormals flush;
        std::vector<Record> records;
        records.reserve(members[cell].size());
        for (const Record* record : members[cell]) records.push_back(*record);
        next.cells[cell] = fit_cell(records, scene.lights().group_shares());
    });
    return next;
}

}  // namespace nacre
