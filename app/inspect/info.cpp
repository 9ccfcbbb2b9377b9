#include "app/inspect/info.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/job/command_line.h"
#include "app/job/job_report.h"
#include "app/job/outputs.h"
#include "app/job/resume.h"
#include "core/film/noise.h"
#include "core/geometry/triangle_mesh.h"
#include "io/checkpoint/checkpoint_store.h"

namespace nacre {
namespace {

using json = nlohmann::ordered_json;

json checkpoint_facts(const std::filesystem::path& path, Console& console) {
    const auto [header, film] = require_checkpoint(path, console.warnings());
    const RenderJob job = restore_job(header.job, path);
    const std::optional<double> noise = noise_of(film.layout, film.tiles);
    return {{"kind", "checkpoint"},
            {"finished", header.finished},
            {"spp", film.mean_samples()},
            {"width", film.layout.crop.width},
            {"height", film.layout.crop.height},
            {"noise", noise ? json(*noise) : nullptr},
            {"light_tracing", !film.splats.empty()},
            {"render_seconds", header.seconds},
            {"rays", header.rays},
            {"invalid_samples", film.invalid_samples()},
            {"shard", job.shard.text()},
            {"scene", shell_words(scene_arguments(job.scene))},
            {"budget", shell_words(run_arguments(job))},
            {"images", shell_words(output_arguments(job.output))},
            {"build", header.build},
            {"processor", header.processor}};
}

json scene_facts(const SceneOptions& options, Console& console) {
    LoadedScene loaded(options, console.diagnostics());
    const Scene& scene = loaded.scene();
    size_t triangles = 0;
    std::map<std::string, std::map<std::string, int>> plugins;
    for (const NodePtr& node : descendants(*loaded.description().root)) {
        ++plugins[node->kind][node->type];
        if (const auto* mesh = dynamic_cast<const TriangleMesh*>(&loaded.builder().build_object(*node)))
            triangles += mesh->data().triangles.size();
    }
    const Window& crop = scene.camera().film().layout().crop;
    const Bounds& bounds = scene.geometry().bounds();
    json facts{{"kind", "scene"},
               {"spp", scene.camera().sampler().settings().sample_count},
               {"width", crop.width},
               {"height", crop.height},
               {"spectral", scene.is_spectral()},
               {"triangles", triangles},
               {"lights", scene.lights().source_count()},
               {"materials", scene.material_count()},
               {"lower_bound", bounds.empty() ? json() : json{bounds.lower.x, bounds.lower.y, bounds.lower.z}},
               {"upper_bound", bounds.empty() ? json() : json{bounds.upper.x, bounds.upper.y, bounds.upper.z}},
               {"memory_bytes", peak_memory_bytes()}};
    for (const auto& [kind, counts] : plugins) facts[kind] = counts;
    return facts;
}

std::string text_of(const json& fact) {
    if (fact.is_string()) return fact.get<std::string>();
    if (fact.is_null()) return "-";
    if (fact.is_number_float()) return fmt::format("{:.6g}", fact.get<double>());
    if (fact.is_array()) return fmt::format("{}, {}, {}", text_of(fact[0]), text_of(fact[1]), text_of(fact[2]));
    if (!fact.is_object()) return fact.dump();
    std::string counts;
    for (const auto& entry : fact.items())
        counts += fmt::format("{}{} {}", counts.empty() ? "" : ", ", entry.value().dump(), entry.key());
    return counts;
}

}  // namespace

std::string file_info(const SceneOptions& options, bool as_json, Console& console) {
    const json facts =
        names_checkpoint(options) ? checkpoint_facts(options.file, console) : scene_facts(options, console);
    if (as_json) return facts.dump(2, ' ', false, json::error_handler_t::replace) + "\n";
    std::string lines;
    for (const auto& fact : facts.items()) lines += fmt::format("{:16} {}\n", fact.key(), text_of(fact.value()));
    return lines;
}

}  // namespace nacre
