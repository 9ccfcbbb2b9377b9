#include "app/job/named_images.h"

#include <fmt/format.h>

#include <set>

#include "app/job/loaded_scene.h"
#include "io/scene_file.h"

namespace nacre {

std::vector<RenderJob> jobs_for_named_images(const RenderJob& job) {
    namespace fs = std::filesystem;
    if (!job.output.files.empty() || job.output.receiver || job.shard.count > 1 ||
        !names_its_images(job.scene.file, job.scene.format))
        return {job};
    // Each job reads the scene again, and warns then.
    Diagnostics quiet([](const std::string&) {});
    const SceneDescription scene = read_description(job.scene, quiet);
    if (scene.images.empty()) return {job};

    const std::vector<NodePtr> sensors = scene.root->children_of_kind("sensor");
    std::vector<RenderJob> jobs;
    std::set<fs::path> stems;
    for (size_t camera = 0; camera < scene.images.size(); ++camera) {
        if (!job.scene.camera.empty() && camera != position_of_sensor(sensors, job.scene.camera)) continue;
        RenderJob& one = jobs.emplace_back(job);
        one.scene.camera = fmt::format("@{}", camera);
        const bool repeats = !stems.insert(fs::path(scene.images[camera][0]).stem()).second;
        for (fs::path file : scene.images[camera]) {
            // A scene may name a folder under the current one, if that is there, and nothing outside it.
            std::error_code ignored;
            if (file.is_absolute() || std::ranges::count(file, "..") > 0 ||
                !fs::is_directory(file.parent_path(), ignored))
                file = file.filename();
            if (repeats)
                file.replace_filename(fmt::format("{}-{}{}", file.stem().string(), camera, file.extension().string()));
            one.output.files.push_back(file);
        }
    }
    if (jobs.size() > 1 && (!job.checkpoint.empty() || !job.stats.empty())) {
        throw InputError(fmt::format(
            "the scene has {} cameras, and --checkpoint and --stats are for one: pick it with --camera", jobs.size()));
    }
    return jobs;
}

}  // namespace nacre
