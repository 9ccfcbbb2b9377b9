#include "app/job/job_report.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <sys/resource.h>

#include "core/text/words.h"

namespace nacre {
namespace {

int64_t peak_memory_bytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return int64_t{usage.ru_maxrss} * 1024;
}

void report_invalid_samples(const RunningRender& render, uint64_t count, Console& console) {
    std::string examples;
    for (const auto& [x, y, index] : render.renderer().invalid_samples()) {
        examples += fmt::format("{} sample {} of pixel {} {}", examples.empty() ? ", such as" : ",", index, x, y);
    }
    console.warn(fmt::format("{} samples were NaN or infinite, and are left out{}", count, examples));
}

}  // namespace

void report_render(const RenderJob& job, const RunningRender& render, const RunFacts& facts, Console& console) {
    const FilmState& film = render.film().at_rest();
    const Progress progress = render.progress();
    const bool finished = render.header().finished;
    const uint64_t invalid = film.invalid_samples();
    if (invalid > 0) report_invalid_samples(render, invalid, console);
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
    console.note(fmt::format("{}: {}, {:.1f} M rays a second", fmt::join(names, ", "), progress.text(),
                             static_cast<double>(progress.rays) / progress.seconds / 1e6));
    if (!finished && job.keeps_checkpoint)
        console.announce("stopped; to go on: nacre resume " + shell_word(job.checkpoint.string()));
}

}  // namespace nacre
