// Each function adds commands to the program. A command parses, calls the library and prints.
#pragma once

#include <CLI/CLI.hpp>

#include "app/job/render_job.h"

namespace nacre {
struct CheckOptions;
struct Comparison;
struct FitRequest;
struct ReportRequest;
}  // namespace nacre

namespace nacre::cli {

/// Ends the program with this status, and no further message.
struct Exit {
    int status;
};

void add_render_commands(CLI::App& app);
void add_shard_commands(CLI::App& app);
void add_compare_commands(CLI::App& app);
void add_inspect_commands(CLI::App& app);
void add_file_commands(CLI::App& app);
void add_image_commands(CLI::App& app);
void add_completion_commands(CLI::App& app);
void add_bsdf_commands(CLI::App& app);
void add_workbench_commands(CLI::App& bsdf);

// These add one command's options, which Python's keywords are too. Once those are parsed, the result gives the job.
std::function<RenderJob()> add_render_options(CLI::App& command);
std::function<Comparison()> add_compare_options(CLI::App& command);
std::function<FitRequest()> add_fit_options(CLI::App& command);
std::function<CheckOptions()> add_check_options(CLI::App& command);
std::function<ReportRequest()> add_report_options(CLI::App& command);

inline constexpr const char* spec_help =
    "TYPE[:KEY=VALUE...], measured data, an XML file with one <bsdf>, or SCENE.xml#ID";

/// It loads its files as it is parsed, and lists them in `files`.
void add_plugin_option(CLI::App& command, std::vector<std::filesystem::path>* files = nullptr);

/// The scene, and the options that its reader takes.
void add_scene_file(CLI::App& command, SceneOptions& scene);
void add_tone_map_option(CLI::App& command, std::string& tone_map);
void add_define_option(CLI::App& command, SceneOptions& scene);
void add_scene_edits(CLI::App& command, SceneOptions& scene);
void add_threads_option(CLI::App& command, int& threads);

/// --spp and --time, under this heading.
void add_fixed_budget_options(CLI::App& command, Budget& budget, const std::string& group);

/// The scene, and the options that edit it.
void add_scene_options(CLI::App& command, SceneOptions& scene);
/// Those that a render takes wherever it runs: its budget, its images and its plugins.
void add_job_options(CLI::App& command, RenderJob& job);
void add_moved_scene_option(CLI::App& command, std::filesystem::path& scene);
void add_frames_option(CLI::App& command, std::string& frames);
/// These are the files, and how they are stored.
void add_file_options(CLI::App& command, OutputOptions& output);
/// These are the same, with the AOVs and denoising.
void add_output_options(CLI::App& command, OutputOptions& output);
}  // namespace nacre::cli
