#include "app/job/merge.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/job/job_record.h"
#include "app/job/outputs.h"
#include "app/job/plugin_parts.h"
#include "app/job/resume.h"
#include "io/checkpoint/checkpoint_store.h"
#include "io/file_guard.h"

namespace nacre {
namespace {

namespace fs = std::filesystem;

/// A shard, less its film: thousands of those would not fit in memory together.
struct Part {
    fs::path file;
    CheckpointHeader header;
    RenderJob job;
};

/// Writes them as in "1, 4 to 7".
std::string list_of(const std::vector<uint32_t>& numbers) {
    std::vector<std::string> runs;
    for (size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
        while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
        runs.push_back(first == last ? std::to_string(numbers[first])
                                     : fmt::format("{} to {}", numbers[first], numbers[last]));
    }
    return fmt::format("{}", fmt::join(runs, ", "));
}

void require_sibling(const Part& part, const Part& first, bool accepts_changed_plugins, Diagnostics& diagnostics) {
    const auto refuse = [&](const std::string& reason) {
        throw InputError({part.file.string()},
                         fmt::format("it is not of the same render as {}: {}", first.file.string(), reason));
    };
    if (part.job.shard.count != first.job.shard.count)
        refuse(fmt::format("it is one of {} shards, not of {}", part.job.shard.count, first.job.shard.count));
    Fingerprint own = part.header.fingerprint;
    own[shard_part] = first.header.fingerprint.at(shard_part);
    for (const std::string& warning : accept_rebuilt_plugins(own, first.header.fingerprint, accepts_changed_plugins))
        diagnostics.warn({part.file.string()}, warning);
    if (const auto change = describe_change(first.header.fingerprint, own)) refuse(*change);
}

std::map<uint32_t, Part> read_parts(const MergeJob& job, Diagnostics& diagnostics, Console& console) {
    std::map<uint32_t, Part> parts;
    for (const fs::path& file : job.checkpoints) {
        CheckpointHeader header =
            require_checkpoint(file, [&](const std::string& text) { diagnostics.warn({}, text); }).header;
        RenderJob own = restore_job(header.job, file);
        if (own.shard.index > 0) header.guides.reset();
        const Part part{file, header, std::move(own)};
        if (!parts.empty()) require_sibling(part, parts.begin()->second, job.accepts_changed_plugins, diagnostics);
        if (!parts.empty() && header.build != parts.begin()->second.header.build &&
            std::min(part.job.scene.revision, parts.begin()->second.job.scene.revision) == 0)
            console.diagnostics().warn({}, std::string(first_release_warning));
        const auto [known, is_new] = parts.emplace(part.job.shard.index, part);
        if (is_new) continue;
        throw InputError({file.string()}, fmt::format("it is shard {}, and so is {}: its samples would count twice",
                                                      part.job.shard.text(), known->second.file.string()));
    }
    if (parts.empty()) throw InputError("there are no checkpoints to merge");
    return parts;
}

/// Returns the missing shards.
std::string report_gaps(const std::map<uint32_t, Part>& parts, Diagnostics& diagnostics) {
    const Part& first = parts.begin()->second;
    std::vector<uint32_t> missing;
    std::vector<uint32_t> unfinished;
    for (uint32_t index = 0; index < first.job.shard.count; ++index) {
        const auto part = parts.find(index);
        if (part == parts.end()) {
            missing.push_back(index);
        } else if (!part->second.header.finished) {
            unfinished.push_back(index);
        }
    }
    for (const auto& [gaps, state] : {std::pair(missing, "missing"), std::pair(unfinished, "unfinished")}) {
        if (gaps.empty()) continue;
        diagnostics.warn({}, fmt::format("{} of {} shards {} {}, so the picture is noisier: {}", gaps.size(),
                                         first.job.shard.count, gaps.size() == 1 ? "is" : "are", state, list_of(gaps)));
    }
    return list_of(missing);
}

/// The shards could not go on without the scene's files, although a merge seldom reads them.
void note_scene_files(const Part& part, const fs::path& moved_scene) {
    SceneOptions options = part.job.scene;
    if (!moved_scene.empty()) options.file = moved_scene;
    // A merge runs no plugin's code unless it must.
    options.plugins.clear();
    std::vector<std::string> folders{options.file.parent_path().string()};
    try {
        Diagnostics quiet([](const std::string&) {});
        folders = read_description(options, quiet).folders;
    } catch (const InputError&) {
        note_input(options.file);
    }
    for (const std::string& name : FileAssets::names_in(part.header.fingerprint)) {
        for (const std::string& folder : folders) note_input(fs::path(folder) / name);
    }
}

}  // namespace

void merge_shards(const MergeJob& job, Console& console) {
    const FileGuard guard;
    Outputs outputs(job.output);
    Diagnostics diagnostics(console.warnings(), job.strict);
    const std::map<uint32_t, Part> parts = read_parts(job, diagnostics, console);
    const std::string missing = report_gaps(parts, diagnostics);
    const Part& first = parts.begin()->second;

    RenderJob whole = first.job;
    whole.shard = {};
    outputs.suggest_tone_map(first.job.output.tone_map);
    outputs.adopt(first.header.guides);
    if (outputs.needs_scene()) {
        CheckpointHeader header = first.header;
        if (job.accepts_changed_plugins) forget_plugin_files(header.fingerprint);
        outputs.prepare(*load_scene_of(header, first.file, job.scene, console));
    }
    note_scene_files(first, job.scene);
    require_outputs(outputs.files());

    std::optional<FilmState> film;
    double seconds = 0;
    for (const auto& [index, part] : parts) {
        Checkpoint checkpoint = require_checkpoint(part.file, [](const std::string&) {});
        if (checkpoint.header.fingerprint != part.header.fingerprint)
            throw InputError({part.file.string()}, "it was replaced during the merge");
        if (film) {
            film->merge(checkpoint.film);
        } else {
            film = std::move(checkpoint.film);
        }
        seconds += checkpoint.header.seconds;
        if (part.job.budget.noise) whole.budget.noise = part.job.budget.noise;
        if (part.job.earlier_noise) whole.earlier_noise = part.job.earlier_noise;
        for (const fs::path& file : job.output.files) {
            std::error_code ignored;
            if (parts.size() > 1 && fs::equivalent(file, part.job.output.files.at(0), ignored))
                console.diagnostics().warn({file.string()}, "resuming a shard will write its own picture here again");
        }
    }

    if (film->total_samples() == 0) throw InputError("these shards hold no samples");
    Metadata metadata = describe_render(whole, first.header.fingerprint, *film, seconds);
    if (!missing.empty()) metadata["nacre:missing_shards"] = missing;
    if (film->invalid_samples() > 0)
        console.warn(fmt::format("{} samples were NaN or infinite, and are left out", film->invalid_samples()));
    outputs.write(*film, metadata, true);
    console.note(
        fmt::format("merged {} of {} shards: {:.10g} spp", parts.size(), first.job.shard.count, film->mean_samples()));
}

}  // namespace nacre
