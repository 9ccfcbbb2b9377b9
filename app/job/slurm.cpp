#include "app/job/slurm.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>

#include "app/job/command_line.h"
#include "app/job/outputs.h"
#include "app/job/resume.h"
#include "app/job/sequence.h"
#include "app/job/signals.h"
#include "app/version.h"
#include "core/text/words.h"
#include "io/checkpoint/checkpoint_store.h"
#include "io/file_guard.h"

namespace nacre {
namespace {

namespace fs = std::filesystem;

// Slurm requeues a pre-empted job by itself, but not one that reaches its time limit. It signals the shell, and kills
// what is left once the shell ends, so the shell waits for the last save. The SLURM_JOB_ID of one task is that of the
// whole array, so a task names itself by its index.
constexpr std::string_view render_script = R"(#!/bin/bash
#SBATCH --job-name=nacre-render
#SBATCH --array=0-{last}
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@60
cd {here} || exit
{prelude}

{render} \
    --shard "$SLURM_ARRAY_TASK_ID/{count}" --threads {threads} \
    {results} &
render=$!
trap 'kill -TERM $render' TERM INT
trap 'out_of_time=yes; kill -TERM $render' USR1
while kill -0 $render 2>/dev/null; do wait $render; done
wait $render
status=$?

if [ $status = {stopped} ] && [ -n "$out_of_time" ]; then
    scontrol requeue "$SLURM_ARRAY_JOB_ID"_"$SLURM_ARRAY_TASK_ID"
fi
exit $status
)";

constexpr std::string_view merge_script = R"(#!/bin/bash
#SBATCH --job-name=nacre-merge
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --kill-on-invalid-dep=yes
cd {here} || exit
exec {program} merge {folder}/{{0..{last}}}-of-{count}.checkpoint.exr {outputs}
)";

/// Bad input, and shards that are left from another render.
void check_now(const Submission& submission, const RenderJob& job, const fs::path& folder, Console& console) {
    for (const std::string& option : submission.sbatch_options) {
        if (option.starts_with("-a") || option.starts_with("--array"))
            throw InputError({option}, "--shards decides the array");
    }
    if (job.adds_time)
        throw InputError({"--time"}, "give each shard's total, since a requeued task repeats its command");
    const FileGuard guard;
    Diagnostics diagnostics(console.warnings(), job.strict);
    if (!job.frames.empty()) {
        const RenderJob first = sequence::jobs_for_frames(job, console).front();
        const LoadedScene loaded(first.scene, diagnostics);
        return require_outputs(Outputs(first.output).files());
    }
    const Outputs outputs(job.output);
    SceneOptions scene = job.scene;
    scene.strata = job.budget.samples.value_or(0);
    const auto earlier =
        find_checkpoint(folder / fmt::format("0-of-{}.checkpoint.exr", submission.shards), console.warnings());
    if (earlier) {
        const SceneOptions stored = restore_job(earlier->checkpoint.header.job, folder / "any").scene;
        scene.strata = stored.strata;
        scene.revision = stored.revision;
    }
    const LoadedScene loaded(scene, diagnostics);
    require_outputs(outputs.files());
    if (!earlier) return;
    blame({folder.string()}, "its shards cannot go on, so remove it or name another output",
          [&] { require_same_scene(earlier->checkpoint.header, loaded); });
}

/// What a command prints. It is empty if the command fails.
std::string output_of(const std::string& command) {
    FILE* pipe = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor): every word is quoted
    if (pipe == nullptr) return "";
    std::string output;
    for (int letter = 0; (letter = std::fgetc(pipe)) != EOF;) output += static_cast<char>(letter);
    return pclose(pipe) == 0 ? output : "";
}

/// Of an array that is too long, sbatch says only that its specification is invalid.
void require_room_in_array(uint32_t shards) {
    const std::string settings = output_of("scontrol show config 2>/dev/null");
    const std::vector<std::string_view> words = split(settings, " =\n");
    const auto name = std::ranges::find(words, "MaxArraySize");
    const auto most = words.end() - name > 1 ? to_number(name[1]) : std::nullopt;
    if (most && shards > *most)
        throw InputError({"--shards"}, fmt::format("{} is more than this cluster's MaxArraySize of {}", shards, *most));
}

/// Returns the job's id.
std::string sbatch(std::vector<std::string> arguments, const fs::path& script) {
    arguments.insert(arguments.begin(), {"sbatch", "--parsable"});
    arguments.push_back(script.string());
    const std::string reply = output_of(shell_words(arguments));
    // The reply is the id, and the cluster's name after a semicolon.
    const std::vector<std::string_view> words = split(reply, "; \n");
    if (words.empty()) throw std::runtime_error("sbatch did not take " + script.string());
    return std::string(words[0]);
}

}  // namespace

BatchScripts write_scripts(const Submission& submission, Console& console) {
    RenderJob job = submission.job;
    job.gather_bands();
    if (job.output.files.empty()) job.output.files.emplace_back(job.scene.file.stem().string() + ".exr");
    const bool is_sequence = !job.frames.empty();
    const fs::path folder = fs::absolute(job.output.files[0]).replace_extension(".shards").lexically_normal();
    check_now(submission, job, folder, console);
    if (!is_portable_build()) {
        console.warn(
            "this build is tuned for this machine's processor, and an older node will refuse it; for mixed nodes, "
            "submit with the portable build: NACRE_PRESET=portable ./dev run submit ...");
    }

    const std::string program = shell_word(submission.program.string());
    const std::string outputs = shell_words(output_arguments(job.output));
    const std::string prelude = is_sequence ? "# The tasks take the frames in turn."
                                            : fmt::format("shard={}/$SLURM_ARRAY_TASK_ID-of-{}",
                                                          shell_word(folder.string()), submission.shards);
    const std::string results = is_sequence ? shell_word("--frames=" + job.frames) + " " + outputs
                                            : R"(--output "$shard.exr" --checkpoint "$shard.checkpoint.exr" --resume)";
    const auto fill = [&](std::string_view script) {
        return fmt::format(
            fmt::runtime(script), fmt::arg("last", submission.shards - 1), fmt::arg("count", submission.shards),
            fmt::arg("here", shell_word(fs::current_path().string())), fmt::arg("folder", shell_word(folder.string())),
            fmt::arg("program", program), fmt::arg("stopped", signals::stopped_status),
            fmt::arg("render", fmt::format("{} render {} {}", program, shell_words(scene_arguments(job.scene)),
                                           shell_words(run_arguments(job)))),
            fmt::arg("threads", job.threads > 0 ? std::to_string(job.threads) : "\"$SLURM_CPUS_ON_NODE\""),
            fmt::arg("outputs", outputs), fmt::arg("prelude", prelude), fmt::arg("results", results));
    };
    return {folder, fill(render_script), is_sequence ? "" : fill(merge_script), submission.shards};
}

FiledJobs file_jobs(const BatchScripts& scripts, const std::vector<std::string>& sbatch_options) {
    require_room_in_array(scripts.shards);
    fs::create_directories(scripts.folder);
    write_file(scripts.folder / "render.sh", scripts.render);
    if (!scripts.merge.empty()) write_file(scripts.folder / "merge.sh", scripts.merge);

    const std::string render = sbatch(sbatch_options, scripts.folder / "render.sh");
    if (scripts.merge.empty()) return {render, ""};
    std::vector<std::string> options = sbatch_options;
    options.push_back("--dependency=afterok:" + render);
    try {
        return {render, sbatch(options, scripts.folder / "merge.sh")};
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(
            fmt::format("{}; the shards are filed as job {}, so run that script once they end", error.what(), render));
    }
}

}  // namespace nacre
