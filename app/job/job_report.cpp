#include "app/job/job_report.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <sys/resource.h>

#include "app/job/command_line.h"
#include "core/text/words.h"

namespace nacre {

int64_t peak_memory_bytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return int64_t{usage.ru_maxrss} * 1024;
}

bool report_invalid_samples(const RenderJob& job, const RunningRender& render, Console& console) {
    const std::set<InvalidSample> samples = render.renderer().invalid_samples();
    if (samples.empty()) return false;
    std::vector<std::string> examples;
    examples.reserve(samples.size());
    for (const auto& [x, y, index] : samples) examples.push_back(fmt::format("sample {} of pixel {} {}", index, x, y));
    std::vector<std::string> source =
        job.keeps_checkpoint ? scene_arguments({job.checkpoint}) : scene_arguments(job.scene);
    if (!job.keeps_checkpoint && job.scene.strata > 0) source.push_back(fmt::format("--spp={}", job.scene.strata));
    const auto& [x, y, index] = *samples.begin();
    console.warn(fmt::format("NaN or infinite: {}. To replay the first: nacre probe {} {} {} --sample {}",
                             fmt::join(examples, ", "), shell_words(source), x, y, index));
    for (const std::filesystem::path& plugin : job.scene.plugins)
        console.warn(
            fmt::format("the scene uses the plugin {}; nacre bsdf check finds where a BSDF is NaN", plugin.string()));
    return true;
}

void report_render(const RenderJob& job, const RunningRender& render, const RunFacts& facts, Console& console) {
    const FilmState& film = render.film().at_rest();
    const Progress progress = render.progress();
    const bool finished = render.header().finished;
    const uint64_t invalid = film.invalid_samples();
    if (invalid > 0) console.warn(fmt::format("{} samples were NaN or infinite, and are left out", invalid));
    report_invalid_samples(job, render, console);
    if (!job.stats.empty()) {
        const nlohmann::ordered_json stats{
            {"spp", progress.samples},
            {"width", film.layout.crop.width},
            {"height", film.layout.crop.height},
            {"threads", facts.threads},
            {"load_seconds", facts.load_seconds},
            {"render_seconds", progress.seconds},
            {"rays", progress.rays},
            {"invalid_samples", invalid},
            {"peak_memory_bytes", peak_memory_bytes()},
            {"noise", progress.noise ? nlohmann::ordered_json(*progress.noise) : nullptr},
            {"finished", finished}};
        write_file(job.stats, stats.dump(2) + "\n");
    }
    std::vector<std::string> names;
    names.reserve(job.output.files.size());
    for (const auto& file : job.output.files) names.push_back(file.string());
    // A program that receives the picture reports in its own way.
    if (names.empty()) return;
    console.note(fmt::format("{}: {}, {:.1f} M rays a second", fmt::join(names, ", "), progress.text(),
                             static_cast<double>(progress.rays) / progress.seconds / 1e6));
    if (!finished && job.keeps_checkpoint)
        console.announce("stopped; to go on: nacre resume " + shell_word(job.checkpoint.string()));
}

}  // namespace nacre
